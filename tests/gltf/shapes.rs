//! Accessors, nodes, skins and morphs put vertices in the right place.

use glam::Affine3A;
use serde_json::json;

use crate::assert_near;
use crate::file::{File, TRIANGLE};

#[test]
fn interleaved_normalised_shorts_are_scaled_by_their_node() {
    let mut file = File::triangle();
    let shorts: [i16; 12] = [-32768, 0, 0, 999, 32767, 0, 0, 999, 0, 16384, 0, 999];
    let positions = file.accessor("VEC3", 5122, 3, bytemuck::cast_slice(&shorts));
    file.json["accessors"][positions]["normalized"] = json!(true);
    file.json["bufferViews"][positions]["byteStride"] = json!(8);
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    file.primitive()["attributes"]["POSITION"] = json!(positions);
    assert_near(file.rest_bounds().min, [-2.0, 0.0, 0.0]);
    assert_near(file.rest_bounds().max, [2.0, 1.0, 0.0]);
}

#[test]
fn sparse_values_replace_those_beneath() {
    let mut file = File::triangle();
    let (indices, values) = (file.view(&[2]), file.view(bytemuck::cast_slice(&[0f32, 5.0, 1.0])));
    file.json["accessors"][0]["sparse"] = json!({
        "count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values},
    });
    assert_near(file.rest_bounds().max, [1.0, 5.0, 1.0]);
}

#[test]
fn only_the_default_scene_and_its_triangles_count() {
    let mut file = File::triangle();
    file.attribute("POSITION", "VEC3", &[&TRIANGLE[..], &[9.0; 3]].concat());
    file.primitive()["indices"] = json!(file.accessor("SCALAR", 5121, 3, &[0, 1, 2]));
    file.push("nodes", json!({"mesh": 0, "translation": [0, 0, -3]}));
    file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1]}, {}]);
    file.json["scene"] = json!(1);
    assert_near(file.rest_bounds().max, [1.0, 1.0, -3.0]);
}

#[test]
fn default_morph_weights_are_baked_and_the_node_overrides_the_mesh() {
    let mut file = File::triangle();
    file.primitive()["targets"] = json!([{"POSITION": 0}]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    assert_near(file.rest_bounds().max, [1.5, 1.5, 0.0]);
    file.json["nodes"][0]["weights"] = json!([2]);
    assert_near(file.rest_bounds().max, [3.0, 3.0, 0.0]);
}

#[test]
fn stored_positions_are_in_world_units_whatever_the_armature_scale() {
    let mut file = File::arm();
    file.json["nodes"][1]["scale"] = json!([0.01, 0.01, 0.01]);
    // A skinned mesh ignores its own node's transform.
    file.json["nodes"][0]["translation"] = json!([7, 7, 7]);
    assert_near(file.rest_bounds().max, [0.01, 0.01, 0.0]);
    assert_near(file.load().bounds(&[Affine3A::IDENTITY; 2]).unwrap().max, [0.01, 0.01, 0.0]);
}

#[test]
fn a_shared_skin_comes_once_in_its_own_order_then_rigid_parts() {
    let mut file = File::arm();
    file.push("nodes", json!({"mesh": 0, "name": "hat"}));
    file.push("nodes", json!({"mesh": 0, "skin": 0}));
    file.json["scenes"][0]["nodes"] = json!([3, 0, 4]);
    let model = file.load();
    let joints: Vec<_> =
        model.skeleton().joints().map(|joint| (joint.name, joint.inverse_bind.translation.x)).collect();
    assert_eq!(joints, [("elbow", -1.0), ("shoulder", 0.0), ("hat", 0.0)]);
}

#[test]
fn a_part_at_zero_scale_keeps_its_shape_for_the_clip_that_shows_it() {
    let mut file = File::triangle();
    file.json["nodes"][0]["scale"] = json!([0, 0, 0]);
    file.animate(0, "scale", "STEP", &[2.0; 6]);
    let model = file.load();
    assert_near(model.bounds(&model.skeleton().sample(&model.clips()[0], 0.0)).unwrap().max, [2.0, 2.0, 0.0]);
}

#[test]
fn stored_positions_are_the_same_metres_whatever_the_files_units() {
    // Strands are spaced on stored positions, which an identity palette shows.
    for (stored, scale) in [(1.0, 1.0), (500.0, 1.0), (16384.0, 1e-4)] {
        let mut file = File::arm();
        file.attribute("POSITION", "VEC3", &TRIANGLE.map(|number| number * stored));
        file.json["nodes"][1]["scale"] = json!(([scale; 3]));
        let model = file.load().with_height(0.6).unwrap();
        assert_near(model.bounds(&[Affine3A::IDENTITY; 2]).unwrap().max, [0.6, 0.6, 0.0]);
    }
}

#[test]
fn byte_weights_in_a_second_set_deform() {
    let mut file = File::arm();
    for (set, joint, weight) in [(0, 0, 51), (1, 1, 204)] {
        let [joints, weights] =
            [joint, weight].map(|first| file.accessor("VEC4", 5121, 3, &[first, 0, 0, 0].repeat(3)));
        file.json["accessors"][weights]["normalized"] = json!(true);
        file.primitive()["attributes"][format!("JOINTS_{set}")] = json!(joints);
        file.primitive()["attributes"][format!("WEIGHTS_{set}")] = json!(weights);
    }
    file.json["nodes"][2]["translation"] = json!([1, 0, 10]);
    assert_near(file.rest_bounds().max, [1.0, 1.0, 2.0]);
}

#[test]
fn joints_past_256_deform() {
    let mut file = File::arm();
    let joints: Vec<_> = (0..300).map(|z| file.push("nodes", json!({"translation": [0, 0, z]}))).collect();
    file.json["skins"][0] = json!({"joints": joints});
    let joints = file.accessor("VEC4", 5123, 3, bytemuck::cast_slice(&[299_u16, 0, 0, 0].repeat(3)));
    file.primitive()["attributes"]["JOINTS_0"] = json!(joints);
    assert_near(file.rest_bounds().max, [1.0, 1.0, 299.0]);
}

#[test]
fn joints_without_a_skin_and_a_skin_without_joints_follow_their_node() {
    for (object, key) in [("/nodes/0", "skin"), ("/meshes/0/primitives/0/attributes", "JOINTS_0")] {
        let mut file = File::arm();
        file.json.pointer_mut(object).unwrap().as_object_mut().unwrap().remove(key);
        file.json["nodes"][0]["translation"] = json!([0, 0, 7]);
        assert_near(file.rest_bounds().max, [1.0, 1.0, 7.0]);
    }
}

#[test]
fn model_from_file_says_where_with_height_put_the_file() {
    let fox = pelage::samples::fox();
    let tall = fox.clone().with_height(3.0).unwrap();
    let [before, after] = [&fox, &tall].map(|model| model.bounds(&model.skeleton().rest()).unwrap());
    let moved = before.transformed(tall.skeleton().model_from_file());
    assert!(
        moved.min.abs_diff_eq(after.min, 1e-4)
            && moved.max.abs_diff_eq(after.max, 1e-4)
            && after.max.y > 2.99
    );
}
