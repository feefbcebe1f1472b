//! What glTF files hold beyond a plain mesh must reach the picture: textures, holes, morphs and many joints.

#[path = "../gltf/file.rs"]
#[allow(dead_code, reason = "the loader's own tests use the rest")]
mod file;

use file::{File, picture};
use image::ImageFormat::Png;
use pelage::glam::{Affine3A, Vec2, Vec3};
use pelage::{Camera, Coat, Creature, Environment, Hooks, LoadOptions, Method, Model, PoseId};
use serde_json::json;

use crate::host::Host;
use crate::motion::{MOVING, assert_moved};
use crate::pictures::{assert_alike, centroid, covered, linear, mean};
use crate::rig::{Rig, orthographic};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BALD: Coat = Coat { length: 0.0, ..Coat::PLUSH };

/// The triangle's corner at the origin is at pixel (60, 220), and a metre is 200 pixels.
fn front() -> Camera {
    orthographic(Vec3::new(0.5, 0.5, 0.0), 1.2)
}

/// U runs from 0 to `span` along X.
fn textured(texels: &[[u8; 4]], span: f32) -> File {
    let mut file = File::triangle();
    file.texture(&picture(texels, Png));
    file.attribute("TEXCOORD_0", "VEC2", &[0.0, 0.0, span, 0.0, 0.0, -1.0]);
    file
}

fn lit(file: &File, coat: Coat) -> (Rig, Model, PoseId) {
    let options =
        LoadOptions { fur_lengths: Vec::new(), bald: vec!["shell".into()], ..LoadOptions::default() };
    let model = Model::from_gltf_with(&file.glb(), &options).unwrap();
    let (mut rig, id) = Rig::with(&model, coat);
    let creature = rig.crowd.creature(id).unwrap();
    let pose = rig.crowd.add_pose(creature.model, &model.skeleton().rest()).unwrap();
    rig.crowd.set_creature(id, Creature { pose: Some(pose), ..creature }).unwrap();
    rig.light_evenly();
    (rig, model, pose)
}

#[test]
fn a_texture_shows_between_the_vertices_on_skin_and_fur_in_every_method() {
    let file = textured(&[RED, RED, GREEN, GREEN, RED, RED], 1.0);
    for (coat, method) in
        Method::ALL.map(|method| (Coat::PLUSH, method)).into_iter().chain([(Coat::WOOL, Method::Adaptive)])
    {
        let picture = lit(&file, coat).0.draw_as(method, &front());
        let [left, middle] = [90, 160].map(|x| linear(&picture[(x, 200)]));
        assert!(left.x > 0.1 && left.y < 0.01 && middle.y > 0.1 && middle.x < 0.01, "{method:?}");
    }
}

#[test]
fn a_texture_repeats_clamps_or_mirrors() {
    // These are a quarter and three quarters of the way through the second span.
    for (mode, greens) in [(10497, [false, true]), (33071, [true, true]), (33648, [true, false])] {
        let mut file = textured(&[RED, RED, GREEN, GREEN], 2.0);
        file.json["textures"][0]["sampler"] = json!(file.push("samplers", json!({"wrapS": mode})));
        let picture = lit(&file, BALD).0.draw(&front());
        assert_eq!([185, 235].map(|x| picture[(x, 215)][1] > 128), greens, "mode {mode}");
    }
}

#[test]
fn a_palette_takes_no_texture_and_a_removed_model_gives_its_own_back() {
    let (mut rig, ..) = lit(&textured(&[RED, RED], 1.0), BALD);
    assert!(linear(&rig.draw(&front())[(90, 200)]).abs_diff_eq(Vec3::X * 0.8, 0.01));
    assert!(rig.crowd.gpu_bytes() < 1 << 20);
    let model = Model::from_gltf(&textured(&[RED, GREEN, RED], 1.0).glb()).unwrap();
    for _ in 0..300 {
        rig.crowd.add_model(&model).and_then(|id| rig.crowd.remove_model(id)).unwrap();
    }
    rig.count(&front());
    assert!(rig.crowd.gpu_bytes() < 7 << 20);
}

#[test]
fn a_mask_cuts_holes_in_the_picture_and_in_depth() {
    let mut file = textured(&[RED, RED, [255, 0, 0, 60], [255, 0, 0, 60], RED, RED], 1.0);
    file.json["materials"][0]["alphaMode"] = json!("MASK");
    let (mut rig, ..) = lit(&file, BALD);
    let picture = rig.draw(&front());
    assert_eq!([90, 160, 235].map(|x| picture[(x, 215)][0] > 0), [true, false, true]);
    let motion = Host::new(&mut rig, MOVING, Hooks::default()).motion(&mut rig, &front());
    assert_eq!([90, 160].map(|x| crate::host::at(&motion, x, 215).w > 0.0), [true, false]);

    file.json["materials"][0]["alphaCutoff"] = json!(0.2);
    assert!(lit(&file, BALD).0.draw(&front())[(160, 215)][0] > 0);
}

#[test]
fn a_sparse_mask_keeps_its_bulk_in_the_distance_and_a_small_hole_is_cut_too() {
    let masked = |texels: &[[u8; 4]]| {
        let mut file = textured(texels, 1.0);
        file.json["materials"][0]["alphaMode"] = json!("MASK");
        covered(&lit(&file, BALD).0.draw(&front())).count() as f32 / 20_000.0
    };
    let sparse = masked(&[RED, [255, 0, 0, 0], [255, 0, 0, 0], [255, 0, 0, 0]].repeat(256));
    assert!((sparse - 0.25).abs() < 0.04, "{sparse}");
    let notched = masked(&[vec![RED; 10], vec![[255, 0, 0, 0]], vec![RED; 9]].concat());
    assert!((0.93..0.97).contains(&notched), "{notched}");
}

#[test]
fn a_clear_cornea_does_not_hide_what_is_behind_it() {
    let mut file = File::triangle();
    let clear = json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.05]}});
    let material = file.push("materials", clear);
    file.add_box("", Vec3::new(0.3, 0.3, 0.3), Vec3::splat(0.1), 1)["material"] = json!(material);
    file.attribute("COLOR_0", "VEC3", &[1.0, 0.0, 0.0].repeat(3));
    assert_alike(
        &lit(&file, BALD).0.draw(&orthographic(Vec3::new(0.3, 0.3, 0.0), 0.05)),
        &lit(&textured(&[RED], 1.0), BALD).0.draw(&orthographic(Vec3::new(0.3, 0.3, 0.0), 0.05)),
        0.0,
    );
}

#[test]
fn a_normal_map_tilts_bald_skin_along_u_and_up_the_image_mirrored_or_not() {
    for (texel, tilt) in
        [([204, 128, 230, 255], Vec3::new(0.6, 0.0, 0.8)), ([128, 204, 230, 255], Vec3::new(0.0, 0.6, 0.8))]
    {
        let mut file = textured(&[texel], 1.0);
        file.json["materials"][0] = json!({"name": "shell", "normalTexture": {"index": 0}});
        for mirror in [1.0, -1.0] {
            let scale = Vec3::new(mirror, 1.0, 1.0);
            file.json["nodes"][0]["scale"] = json!(scale.to_array());
            let (mut rig, ..) = lit(&file, BALD);
            let normal = Vec3::AXES.map(|axis| {
                let (to_sun, sun) = (axis * scale, Vec3::ONE);
                rig.view.environment = Environment {
                    to_sun,
                    sun,
                    sky: Vec3::ZERO,
                    ground: Vec3::ZERO,
                    ..Environment::default()
                };
                linear(&rig.draw(&orthographic(Vec3::new(0.3, 0.3, 0.0) * scale, 0.1))[(160, 120)]).x
            });
            assert!(
                Vec3::from(normal).abs_diff_eq(tilt, 0.03),
                "{normal:?} for {tilt} with a scale of {mirror}"
            );
        }
    }
}

/// A fine box, whose last of 14 targets moves it a metre along X.
fn sliding_box() -> File {
    let mut file = File::triangle();
    file.json["scenes"][0]["nodes"] = json!([]);
    let count = 6 * 6 * 8 * 8;
    let [still, slide] =
        [0.0, 1.0].map(|x| json!({"POSITION": file.floats("VEC3", &[x, 0.0, 0.0].repeat(count))}));
    let targets = [vec![still; 13], vec![slide]].concat();
    file.add_box("body", Vec3::ZERO, Vec3::splat(0.2), 8)["targets"] = json!(targets);
    file
}

fn slid(metres: f32) -> Vec<f32> {
    [vec![0.0; 13], vec![metres]].concat()
}

#[test]
fn roots_stay_on_a_morphed_skin_at_every_weight_and_level_and_it_is_never_culled() {
    let (mut rig, model, pose) = lit(&sliding_box(), Coat::PLUSH);
    assert!(model.levels().len() > 2);
    for (mesh_error, metres) in [(0.0, 0.5), (2.0, -3.0), (1e3, 7.0)] {
        rig.view.settings.mesh_error = mesh_error;
        let [rest, morphed] = [0.0, metres].map(|x| {
            rig.crowd.set_pose_weights(pose, &slid(x)).unwrap();
            rig.draw(&orthographic(Vec3::X * x, 0.4))
        });
        assert_alike(&morphed, &rest, 0.02);
    }
    assert!(rig.crowd.set_pose_weights(pose, &[1.0]).unwrap_err().to_string().contains("14 morph targets"));
    assert!(rig.crowd.set_pose_weights(pose, &slid(f32::NAN)).is_err());
}

#[test]
fn a_morph_has_motion_vectors() {
    let (mut rig, _, pose) = lit(&sliding_box(), BALD);
    let host = Host::new(&mut rig, MOVING, Hooks::default());
    assert_moved(&host, &mut rig, &crate::motion::front(), Vec2::ZERO);
    rig.crowd.set_pose_weights(pose, &slid(0.01)).unwrap();
    assert_moved(&host, &mut rig, &crate::motion::front(), 4.0 * Vec2::X);
    assert_moved(&host, &mut rig, &crate::motion::front(), Vec2::ZERO);
}

#[test]
fn a_morphed_normal_turns_the_fur() {
    let mut file = File::triangle();
    file.attribute("NORMAL", "VEC3", &[0.0, 0.0, 1.0].repeat(3));
    file.primitive()["targets"] = json!([{"NORMAL": file.floats("VEC3", &[0.6, 0.0, -0.2].repeat(3))}]);
    let (mut rig, _, pose) = lit(&file, Coat { length: 0.1, density: 100.0, droop: 0.0, ..Coat::PLUSH });
    let [upright, leaning] = [0.0, 1.0].map(|weight| {
        rig.crowd.set_pose_weights(pose, &[weight]).unwrap();
        centroid(&rig.draw_as(Method::Reference, &front()))
    });
    assert!(leaning.x > upright.x + 1.5 && (leaning.y - upright.y).abs() < 1.5, "{upright} and {leaning}");
}

#[test]
fn eight_weights_among_300_joints_all_count() {
    let mut file = File::triangle();
    let joints: Vec<_> = (0..300).map(|_| file.push("nodes", json!({}))).collect();
    file.json["nodes"][0]["skin"] = json!(file.push("skins", json!({"joints": joints})));
    for (set, first, weight) in [(0, 10_u16, 0.15), (1, 296, 0.1)] {
        let joints =
            file.accessor("VEC4", 5123, 3, bytemuck::cast_slice(&[0, 1, 2, 3].map(|i| first + i).repeat(3)));
        file.primitive()["attributes"][format!("JOINTS_{set}")] = json!(joints);
        file.attribute(&format!("WEIGHTS_{set}"), "VEC4", &[weight; 12]);
    }
    let (mut rig, model, pose) = lit(&file, BALD);
    let middle = |rig: &mut Rig| mean(covered(&rig.draw(&front())).map(|(x, _)| x as f32));
    let rest = middle(&mut rig);
    // The lightest four move half a metre, and weigh 0.4 between them.
    let mut palette = model.skeleton().rest();
    let moved = palette.len() - 4;
    palette[moved..].fill(Affine3A::from_translation(Vec3::X * 0.5));
    rig.crowd.set_pose(pose, &palette).unwrap();
    assert!((middle(&mut rig) - rest - 40.0).abs() < 0.6);
}
