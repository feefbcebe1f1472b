//! Morph targets, and the clips that weigh them.

use glam::Vec3;
use pelage::Model;
use serde_json::json;

use crate::file::File;
use crate::{assert_near, assert_refused};

/// The arm with five targets. The last is sparse, and lifts the corner on the elbow along z.
pub fn blinking_arm() -> File {
    let mut file = File::arm();
    let (indices, values) = (file.view(&[1]), file.view(bytemuck::cast_slice(&[0f32, 0.0, 4.0])));
    let sparse = json!({
        "count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values},
    });
    let lift =
        file.push("accessors", json!({"type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse}));
    file.primitive()["targets"] = json!([{"POSITION": 0}, {}, {}, {}, {"POSITION": lift}]);
    file.json["meshes"][0]["weights"] = json!([0, 0, 0, 0, 0.25]);
    file.json["meshes"][0]["extras"] = json!({"targetNames": ["grow"]});
    file
}

/// Rows of five weights, with `last` for the last target and its negative for the second.
fn rows(last: &[f32]) -> Vec<f32> {
    last.iter().flat_map(|&weight| [0.0, -weight, 0.0, 0.0, weight]).collect()
}

fn top(model: &Model, weights: &[f32]) -> Vec3 {
    model.morphed_bounds(&model.skeleton().rest(), weights).unwrap().max
}

#[test]
fn weights_follow_each_interpolation() {
    for (interpolation, keys, weight) in [
        ("STEP", &[3.0, 1.0][..], 3.0),
        ("LINEAR", &[0.0, 1.0], 0.25),
        ("CUBICSPLINE", &[99.0, 0.0, 1.0, 13.0, 10.0, 99.0], 0.625),
    ] {
        let mut file = blinking_arm();
        file.animate(0, "weights", interpolation, &rows(keys));
        let model = file.load();
        let weights = model.morphs().sample(&model.clips()[0], 2.5);
        assert_eq!(weights, rows(&[weight]), "{interpolation}");
        assert_near(top(&model, &weights), [1.0, 1.0, 4.0 * weight]);
    }
}

#[test]
fn morphs_come_before_skinning_and_follow_a_new_height() {
    let mut file = blinking_arm();
    file.json["nodes"][2]["scale"] = json!([1, 1, 2]);
    let model = file.load().with_height(3.0).unwrap();
    assert_near(top(&model, model.morphs().rest()), [3.0, 3.0, 6.0]);
    assert_near(top(&model, &[1.0, 0.0, 0.0, 0.0, 1.0]), [6.0, 6.0, 24.0]);
}

#[test]
fn each_node_has_weights_of_its_own_and_a_fade_goes_towards_rest() {
    let mut file = blinking_arm();
    let twin = file.push("nodes", json!({"mesh": 0}));
    file.json["scenes"][0]["nodes"] = json!([0, twin]);
    file.animate(twin, "weights", "STEP", &rows(&[1.0, 1.0]));
    file.animate(2, "scale", "STEP", &[1.0; 6]);
    let model = file.load();
    assert_eq!(model.morphs().names(), ["grow", "", "", "", "", "grow", "", "", "", ""]);
    let weights = model.morphs().cross_fade((&model.clips()[0], 0.0), (&model.clips()[1], 0.0), 0.5);
    assert_eq!((weights[4], weights[9]), (0.25, 0.625));
    assert_near(top(&model, &weights), [1.0, 1.0, 2.5]);
    let single = blinking_arm().load();
    assert_eq!(single.morphs().sample(&model.clips()[0], 0.0), single.morphs().rest());
}

#[test]
fn weights_that_do_not_fit_are_refused() {
    let model = blinking_arm().load();
    let palette = model.skeleton().rest();
    assert_refused(model.morphed_bounds(&palette, &[0.0]), "5 morph targets");
    assert_refused(model.morphed_bounds(&palette, &[f32::NAN; 5]), "not finite");
    assert_refused(model.morphed_bounds(&[], &[0.0; 5]), "2 joints");
}
