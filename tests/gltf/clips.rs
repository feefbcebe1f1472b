//! Sampling, looping and blending.

use glam::{Affine3A, Quat, Vec3};
use serde_json::json;

use crate::file::File;
use crate::{assert_near, assert_refused};

const SLIDE: [f32; 6] = [0.0, 0.0, 0.0, 4.0, 0.0, 0.0];

/// Where a rigid triangle's origin is along x.
fn slide(interpolation: &str, values: &[f32], time: f32) -> f32 {
    let mut file = File::triangle();
    file.animate(0, "translation", interpolation, values);
    let model = file.load();
    model.bounds(&model.skeleton().sample(&model.clips()[0], time)).unwrap().min.x
}

/// An arm whose shoulder turns 120° about z. The last key is negated, which must not send it the long way.
fn swinging_arm() -> File {
    let mut file = File::arm();
    let keys = [Quat::IDENTITY, -Quat::from_rotation_z(120f32.to_radians())].map(|key| key.to_array());
    file.animate(1, "rotation", "LINEAR", keys.as_flattened());
    file
}

#[track_caller]
fn assert_elbow_at(palette: &[Affine3A], degrees: f32) {
    let (sin, cos) = degrees.to_radians().sin_cos();
    assert_near(palette[0].transform_point3(Vec3::X), [cos, sin, 0.0]);
}

#[test]
fn each_interpolation_follows_its_formula() {
    assert_eq!(slide("STEP", &SLIDE, 1.9), 0.0);
    assert_eq!(slide("LINEAR", &SLIDE, 0.5), 1.0);
    // x = t³ + t, so the slopes are 1 and 13.
    let cubic = [99.0, 0.0, 1.0, 13.0, 10.0, 99.0].map(|x| [x, 0.0, 0.0]);
    assert_eq!(slide("CUBICSPLINE", cubic.as_flattened(), 0.5), 0.625);
}

#[test]
fn time_loops_both_ways_and_need_not_be_finite() {
    for (time, x) in [(4.5, 1.0), (-0.5, 3.0), (f32::NAN, 0.0), (f32::INFINITY, 0.0)] {
        assert_eq!(slide("LINEAR", &SLIDE, time), x, "at {time}");
    }
}

#[test]
fn a_child_follows_its_parent_the_short_way_at_an_even_pace() {
    let model = swinging_arm().load();
    assert_elbow_at(&model.skeleton().sample(&model.clips()[0], 0.5), 30.0);
}

#[test]
fn a_cross_fade_swings_towards_rest_where_the_other_clip_is_silent() {
    let mut file = swinging_arm();
    file.animate(2, "scale", "STEP", &[1.0; 6]);
    let model = file.load();
    let (swing, still) = ((&model.clips()[0], 1.5), (&model.clips()[1], 0.0));
    for (amount, degrees) in [(0.0, 90.0), (0.5, 45.0), (7.0, 0.0), (f32::NAN, 90.0)] {
        assert_elbow_at(&model.skeleton().cross_fade(swing, still, amount), degrees);
    }
}

#[test]
fn a_clip_of_another_model_gives_a_whole_palette() {
    let mut arm = File::arm();
    arm.animate(2, "translation", "LINEAR", &SLIDE);
    assert_eq!(File::triangle().load().skeleton().sample(&arm.load().clips()[0], 1.0).len(), 1);
}

#[test]
fn clips_are_found_by_name_then_by_index() {
    let mut file = swinging_arm();
    file.animate(2, "scale", "STEP", &[1.0; 6]);
    file.json["animations"][0]["name"] = json!("1");
    let model = file.load();
    assert_eq!(["1", "0", "scale"].map(|key| model.clip(key).unwrap().name()), ["1", "1", "scale"]);
    assert_eq!(model.clips()[0].duration(), 2.0);
    assert_refused(model.clip("run"), r#"0 "1", 1 "scale""#);
}

#[test]
fn channels_without_a_node_or_without_targets_are_ignored() {
    let mut file = File::triangle();
    file.animate(0, "weights", "LINEAR", &SLIDE);
    file.animate(0, "translation", "LINEAR", &SLIDE);
    file.json["animations"][1]["channels"][0]["target"] = json!({"path": "pointer"});
    let model = file.load();
    assert!(model.morphs().sample(&model.clips()[0], 1.0).is_empty());
    assert_eq!(model.skeleton().sample(&model.clips()[1], 1.0), model.skeleton().rest());
}

#[test]
fn a_clip_that_starts_late_holds_its_first_key_until_then() {
    let mut file = File::triangle();
    file.animate(0, "translation", "LINEAR", &SLIDE);
    file.json["animations"][0]["samplers"][0]["input"] = json!(file.floats("SCALAR", &[3.0, 5.0]));
    let model = file.load();
    let x = |time| model.bounds(&model.skeleton().sample(&model.clips()[0], time)).unwrap().min.x;
    assert_eq!([1.0, 3.5].map(x), [0.0, 1.0]);
}
