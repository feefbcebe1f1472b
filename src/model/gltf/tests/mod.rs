//! What the public API does not show: each vertex's colour, fur length and weights, and the winding.

#[expect(dead_code, reason = "the rest serves the tests of the public API")]
#[path = "../../../../tests/gltf/file.rs"]
mod file;

use file::{File, TRIANGLE, picture};
use glam::Vec3;
use image::ImageFormat;
use serde_json::json;

use super::*;

mod lengths;

fn scene(file: &File) -> Scene {
    Scene::read(&file.glb(), Resolver::new(None, false), &LoadOptions::default()).unwrap()
}

fn fur_of_each_part(file: &File) -> Vec<f32> {
    scene(file).parts.iter().map(|part| part.vertices[0].fur).collect()
}

fn textured(image: &[u8]) -> File {
    let mut file = File::triangle();
    let colour = &mut file.texture(image)["pbrMetallicRoughness"];
    colour["baseColorFactor"] = json!([1, 0.5, 1, 1]);
    colour["baseColorTexture"]["extensions"] = json!({"KHR_texture_transform": {"scale": [0.25, 1]}});
    file.attribute("TEXCOORD_0", "VEC2", &[1.0, 0.5, 2.0, 0.5, 7.0, 0.5]);
    file
}

#[test]
fn albedo_is_vertex_colour_times_factor_times_linear_texture() {
    let mut file = textured(&picture(&[[255; 4], [128; 4]], ImageFormat::Png));
    file.attribute("COLOR_0", "VEC3", &[1.0, 1.0, 0.25].repeat(3));
    for (vertex, texel) in scene(&file).parts[0].vertices.iter().zip([1.0, 0.608, 0.216]) {
        assert!(vertex.albedo.abs_diff_eq(Vec3::new(1.0, 0.5, 0.25) * texel, 1e-3), "{}", vertex.albedo);
    }
}

#[test]
fn an_undecodable_texture_is_a_named_warning() {
    let scene = scene(&textured(b"not a picture"));
    assert!(scene.warnings.iter().any(|warning| warning.contains(r#"image 0 "hide""#)));
    assert_eq!(scene.parts[0].vertices[0].albedo, Vec3::new(1.0, 0.5, 1.0));
}

#[test]
fn beside_painted_alpha_unpainted_parts_are_bald() {
    let mut file = File::triangle();
    file.attribute("COLOR_0", "VEC4", &[0.5; 12]);
    file.add_box("Sphere", Vec3::ZERO, Vec3::ONE, 1);
    assert_eq!(fur_of_each_part(&file), [0.5, 0.0]);
    assert_eq!(scene(&file).fur_length_source, FurLengthSource::Color0Alpha);
    assert!(scene(&file).warnings.is_empty());
}

#[test]
fn paint_is_found_behind_a_white_placeholder() {
    let mut file = File::triangle();
    file.attribute("COLOR_0", "VEC4", &[1.0; 12]);
    file.attribute("COLOR_1", "VEC4", &[0.25; 12]);
    let scene = scene(&file);
    let vertex = scene.parts[0].vertices[0];
    assert_eq!((vertex.albedo, vertex.fur), (Vec3::ONE, 0.25));
    assert_eq!(scene.fur_length_source, FurLengthSource::Color1Alpha);
}

#[test]
fn strips_and_fans_face_one_way_and_a_mirror_keeps_them_outward() {
    let strip = [&TRIANGLE[..], &[1.0, 1.0, 0.0]].concat();
    let fan = [&TRIANGLE[..], &[-1.0, 0.0, 0.0]].concat();
    for (mode, positions, mirror) in [(5, &strip, 1), (6, &fan, 1), (5, &strip, -1)] {
        let mut file = File::triangle();
        file.attribute("POSITION", "VEC3", positions);
        file.primitive()["mode"] = json!(mode);
        file.json["nodes"][0]["scale"] = json!([mirror, 1, 1]);
        let part = &scene(&file).parts[0];
        let facing = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| part.vertices[corner as usize].position);
            (b - a).cross(c - a)
        };
        assert_eq!(part.triangles.iter().map(facing).collect::<Vec<_>>(), [Vec3::Z; 2]);
    }
}

#[test]
fn the_heaviest_eight_weights_of_all_sets_are_kept() {
    let mut file = File::arm();
    file.attribute("WEIGHTS_0", "VEC4", &[2.0, 0.5, 3.0, 4.0].repeat(3));
    file.attribute("JOINTS_1", "VEC4", &[1.0, 99.0, 0.0, 1.0].repeat(3));
    file.attribute("WEIGHTS_1", "VEC4", &[36.0, 0.0, 1.0, 5.0].repeat(3));
    file.attribute("JOINTS_2", "VEC4", &[0.0; 12]);
    file.attribute("WEIGHTS_2", "VEC4", &[6.0, 7.0, 0.25, 0.0].repeat(3));
    let scene = scene(&file);
    let kept = scene.parts[0].vertices[0].influences.0.map(|(joint, weight)| (joint, weight * 64.0));
    assert_eq!(kept, [(1, 36.0), (0, 7.0), (0, 6.0), (1, 5.0), (0, 4.0), (0, 3.0), (1, 2.0), (0, 1.0)]);
}

#[test]
fn furry_vertices_at_one_point_share_their_normal_deltas() {
    let mut file = File::triangle();
    file.attribute(
        "POSITION",
        "VEC3",
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
    );
    file.attribute("NORMAL", "VEC3", &[[0.0, 0.0, 1.0].repeat(3), [1.0, 0.0, 0.0].repeat(3)].concat());
    let turns = file.floats("VEC3", &[[0.0, 0.1, 0.0].repeat(3), [0.0; 3].repeat(3)].concat());
    file.primitive()["targets"] = json!([{"NORMAL": turns}]);
    let deltas = scene(&file).into_model().unwrap().morphs.deltas;
    assert!(deltas.iter().map(|delta| (delta.vertex, delta.normal.y)).eq([
        (0, 0.05),
        (1, 0.1),
        (2, 0.05),
        (3, 0.05),
        (4, 0.05)
    ]));
}

#[test]
fn deltas_are_kept_for_moved_vertices_only_and_turn_with_their_node() {
    let mut file = File::triangle();
    file.attribute("NORMAL", "VEC3", &[0.0, 0.0, 1.0].repeat(3));
    let offsets = file.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    file.primitive()["targets"] = json!([{}, {"POSITION": offsets, "NORMAL": offsets}]);
    file.json["nodes"][0] = json!({"mesh": 0, "rotation": [0, 0, 1, 1], "scale": [2, 2, 2]});
    let [delta] = scene(&file).into_model().unwrap().morphs.deltas[..] else { panic!("not one delta") };
    assert_eq!((delta.vertex, delta.target), (2, 1));
    assert!(delta.position.abs_diff_eq(Vec3::Y * 2.0, 1e-5) && delta.normal.abs_diff_eq(Vec3::Y, 1e-5));
}

#[test]
fn uvs_follow_the_texture_transform_and_combs_turn_with_the_node() {
    let mut file = textured(b"");
    file.attribute("_FUR_COMB", "VEC3", &[0.5, 0.0, 0.0].repeat(3));
    file.json["nodes"][0] = json!({"mesh": 0, "rotation": [0, 0, 1, 1], "scale": [9, 9, 9]});
    let vertex = file_vertices(&file)[0];
    assert_eq!(vertex.uv.to_array(), [0.25, 0.5]);
    assert!(vertex.comb.unwrap().abs_diff_eq(Vec3::Y * 0.5, 1e-5), "{:?}", vertex.comb);
}

fn file_vertices(file: &File) -> Vec<crate::model::Vertex> {
    let mut vertices = Model::from_gltf(&file.glb()).unwrap().levels[0].vertices.clone();
    vertices.sort_by(|a, b| a.uv.x.total_cmp(&b.uv.x));
    vertices
}

#[test]
fn bald_parts_take_gloss_from_a_clear_coat_then_roughness_then_their_name() {
    let rough = |roughness: f32| json!({"pbrMetallicRoughness": {"roughnessFactor": roughness}});
    let mut coated = rough(0.0);
    coated["extensions"] = json!({"KHR_materials_clearcoat": {"clearcoatFactor": 0.25}});
    for (name, material, gloss) in [
        ("Nose", coated.clone(), 0.25),
        ("Nose", rough(0.35), 0.5),
        ("Nose", rough(0.1), 1.0),
        ("Nose", rough(0.5), 0.0),
        ("Eye", json!({}), 1.0),
        ("Body", coated, 0.0),
    ] {
        let mut file = File::triangle();
        file.json["meshes"][0]["name"] = json!(name);
        file.add_box("Trunk", Vec3::ZERO, Vec3::ONE, 1);
        file.primitive()["material"] = json!(file.push("materials", material));
        assert!((scene(&file).parts[0].gloss - gloss).abs() < 1e-5, "{name} {gloss}");
    }
}

#[test]
#[cfg(feature = "webp")]
fn a_webp_texture_colours_the_vertices() {
    let mut file = File::triangle();
    file.texture(&picture(&[[255, 0, 0, 255]], ImageFormat::WebP));
    file.json["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
    file.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    assert_eq!(scene(&file).parts[0].vertices[0].albedo, Vec3::X);
}

#[test]
fn a_negatively_scaled_skin_is_the_mirror_image() {
    let mut file = File::arm();
    file.attribute("NORMAL", "VEC3", &[0.6, 0.0, 0.8].repeat(3));
    let original = scene(&file).parts.remove(0);
    file.json["nodes"][1]["scale"] = json!([-1, 1, 1]);
    let mirrored = scene(&file).parts.remove(0);
    let flip = Vec3::new(-1.0, 1.0, 1.0);
    for (a, b) in original.vertices.iter().zip(&mirrored.vertices) {
        assert_eq!((a.rest * flip, a.normal * flip), (b.rest, b.normal));
    }
    assert_eq!((original.triangles[0], mirrored.triangles[0]), ([0, 1, 2], [0, 2, 1]));
}
