//! The lengths that each source gives the vertices.

use super::*;

/// A body, a leg and an ear: parts 0 to 2.
fn beast(cuts: u16) -> File {
    let mut file = File::triangle();
    file.json["scenes"][0]["nodes"] = json!([]);
    file.add_box("Trunk", Vec3::ZERO, Vec3::new(0.5, 0.5, 1.0), cuts);
    file.add_box("Leg", Vec3::new(0.0, -0.55, 0.3), Vec3::new(0.1, 0.6, 0.1), cuts);
    file.add_box("Ear", Vec3::new(0.0, 0.4, 0.3), Vec3::new(0.2, 0.3, 0.01), cuts);
    file
}

/// The share of the coat that shows, at the vertex nearest to a point of the rest pose.
fn length_at(scene: &Scene, point: Vec3) -> f32 {
    let vertices = scene.parts.iter().flat_map(|part| &part.vertices);
    vertices.min_by(|a, b| a.rest.distance(point).total_cmp(&b.rest.distance(point))).unwrap().fur.powi(2)
}

const FLANK: Vec3 = Vec3::new(0.25, 0.0, 0.0);
const SHIN: Vec3 = Vec3::new(0.05, -0.55, 0.3);
const EAR: Vec3 = Vec3::new(0.0, 0.55, 0.305);

#[test]
fn automatic_fur_is_short_on_thin_parts_whatever_the_units_turn_or_tessellation() {
    for (cuts, scale, turn) in [(2, 1.0, 0.0), (16, 1.0, 0.0), (2, 500.0, 0.0), (4, 0.001, 0.7)] {
        let (mut file, turn) = (beast(cuts), glam::Quat::from_scaled_axis(Vec3::new(turn, turn / 2.0, 0.0)));
        let root = json!({"children": [1, 2, 3], "scale": ([scale; 3]), "rotation": turn.to_array()});
        file.json["scenes"][0]["nodes"] = json!([file.push("nodes", root)]);
        let scene = scene(&file);
        let [flank, shin, ear] = [FLANK, SHIN, EAR].map(|point| length_at(&scene, turn * point * scale));
        assert!(
            flank > 0.95 && (0.22..0.45).contains(&shin) && ear < 0.25,
            "{flank} {shin} {ear} at {scale}"
        );
    }
}

#[test]
fn automatic_fur_is_smooth_and_equal_across_seams() {
    let scene = scene(&beast(8));
    let vertices: Vec<_> = scene.parts.iter().flat_map(|part| &part.vertices).collect();
    for (a, b) in vertices.iter().step_by(7).flat_map(|a| vertices.iter().map(move |b| (a, b))) {
        assert!((a.fur - b.fur).abs() <= 20.0 * a.rest.distance(b.rest), "{} and {}", a.rest, b.rest);
    }
}

#[test]
fn thickness_is_measured_on_the_skinned_rest_pose() {
    // Both boxes are thick as stored. The second's joint squeezes it into a leg.
    let mut file = beast(2);
    file.json["scenes"][0]["nodes"] = json!([1]);
    file.add_box("Leg", Vec3::ZERO, Vec3::ONE, 2);
    let body = file.push("nodes", json!({}));
    let leg = file.push("nodes", json!({"translation": [0, -0.55, 0.3], "scale": [0.1, 0.6, 0.1]}));
    file.push("skins", json!({"joints": [leg, body]}));
    for (node, joint) in [(1, 1.0), (4, 0.0)] {
        file.json["nodes"][node]["skin"] = json!(0);
        let [joints, weights] =
            [joint, 1.0].map(|first| file.floats("VEC4", &[first, 0.0, 0.0, 0.0].repeat(144)));
        let attributes = &mut file.json["meshes"][node]["primitives"][0]["attributes"];
        (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (json!(joints), json!(weights));
    }
    let scene = scene(&file);
    assert!(length_at(&scene, FLANK) > 0.95 && length_at(&scene, SHIN) < 0.45);
}

#[test]
fn automatic_fur_is_cropped_around_an_eye() {
    let mut file = beast(2);
    file.add_box("Eye", FLANK + Vec3::X * 0.01, Vec3::splat(0.08), 1);
    let scene = scene(&file);
    assert!(length_at(&scene, FLANK) < 0.4 && length_at(&scene, -FLANK) > 0.95);
}

#[test]
fn an_attribute_gives_lengths_up_to_one() {
    let mut file = File::triangle();
    file.attribute("_FUR_LENGTH", "SCALAR", &[-1.0, 0.5, 3.0]);
    let scene = scene(&file);
    assert_eq!(scene.parts[0].vertices.iter().map(|vertex| vertex.fur).collect::<Vec<_>>(), [0.0, 0.5, 1.0]);
    assert!(scene.warnings[0].contains("over 1"));
}

#[test]
fn a_map_is_linear_and_one_named_for_the_material_comes_first() {
    let mut file = File::triangle();
    file.texture(&picture(&[[255; 4]], ImageFormat::Png))["name"] = json!("Pelt");
    file.push("materials", json!({"name": "Tail"}));
    let mut add_map = |name: &str, red: u8| {
        let view = file.view(&picture(&[[red, 0, 0, 255]], ImageFormat::Png));
        file.push("images", json!({"name": name, "bufferView": view}));
        (scene(&file).fur_length_source, (fur_of_each_part(&file)[0] * 255.0).round())
    };
    assert_eq!(add_map("Tail fur length", 0).0, FurLengthSource::Automatic);
    assert_eq!(add_map("fur_length", 102), (FurLengthSource::Texture, 102.0));
    assert_eq!(add_map("PeltFurLength", 153), (FurLengthSource::Texture, 153.0));
}

#[test]
fn a_small_loose_piece_with_no_name_is_bald() {
    let mut file = beast(2);
    let eye = Vec3::new(0.1, 0.1, 0.55);
    file.add_box("", eye, Vec3::splat(0.05), 1);
    let scene = scene(&file);
    assert!(length_at(&scene, eye) == 0.0 && length_at(&scene, EAR) > 0.0 && length_at(&scene, FLANK) > 0.9);
}
