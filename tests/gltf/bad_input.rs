//! Damaged files give an error that says where, and never a panic.

use pelage::Model;
use serde_json::json;

use crate::file::File;
use crate::{assert_faulty, assert_refused};

pub fn animated_arm() -> File {
    let mut file = File::arm();
    file.primitive()["indices"] = json!(file.accessor("SCALAR", 5121, 3, &[0, 1, 2]));
    file.attribute("COLOR_0", "VEC4", &[0.5; 12]);
    file.animate(1, "rotation", "CUBICSPLINE", &[0.5; 24]);
    file.animate(2, "translation", "LINEAR", &[0.5; 6]);
    file
}

#[test]
fn each_fault_is_named() {
    let zeros = |count: u64| json!({"type": "VEC3", "componentType": 5126, "count": count});
    let faults = [
        ("/asset/version", json!("1.0"), "needs glTF 1.0"),
        ("/extensionsRequired", json!(["KHR_texture_basisu"]), "KHR_texture_basisu"),
        ("/nodes/0/mesh", json!(9), "node 0: there is no mesh 9"),
        ("/nodes/1/children", json!([1]), "cycle"),
        ("/nodes/1/children", json!([2, 2]), "more than one parent"),
        ("/nodes/2/translation/0", json!(1e39), "node 2 is not finite"),
        ("/nodes/2/translation/0", json!(1e30), "node 0: a vertex lies beyond"),
        ("/scenes/0/nodes/0", json!(9), "scene 0: there is no node 9"),
        ("/skins/0/joints/0", json!(9), "skin 0: there is no node 9"),
        ("/accessors/0/bufferView", json!(99), "accessor 0: there is no buffer view 99"),
        ("/animations/1/channels/0/target/node", json!(9), "animation 1: channel 0: there is no node 9"),
        ("/skins/0/joints", json!([2]), "joint 1 is out of range"),
        ("/accessors/0/count", json!(4), "mesh 0, primitive 0: POSITION: accessor 0: it has 4 elements"),
        ("/accessors/0/count", json!(2), "vertex 2 is out of range"),
        ("/accessors/0", zeros(u64::MAX), "too many elements"),
        ("/accessors/0", zeros(16_000_000), "too many elements"),
        ("/accessors/0", zeros(5_000_000), "too many vertices"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "past the end"),
        ("/animations/0/samplers/0/interpolation", json!("LINEAR"), "animation 0: channel 0"),
    ];
    for (pointer, value, words) in faults {
        let mut file = animated_arm();
        file.json["extensionsRequired"] = json!([]);
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_faulty(&file, words);
    }
}

#[test]
fn faults_in_materials_and_morphs_are_named() {
    let faults = [
        ("/meshes/0/primitives/0/material", json!(9), "primitive 0: there is no material 9"),
        ("/textures/0/source", json!(9), "base colour: there is no image 9"),
        ("/images/0/bufferView", json!(99), "image 0: there is no buffer view 99"),
        ("/meshes/0/weights/0", json!(1e39), "node 0: a morph weight is not finite"),
        ("/meshes/0/primitives/0/targets/0/POSITION", json!(1), "morph target 0: accessor 1 has 16"),
        ("/accessors/4/sparse/count", json!(4), "accessor 4: sparse data: it has more values"),
        (
            "/accessors/4/sparse/indices",
            json!({"bufferView": 0, "byteOffset": 14, "componentType": 5121}),
            "element 128 is out of range",
        ),
    ];
    for (pointer, value, words) in faults {
        let mut file = crate::morphs::blinking_arm();
        file.texture(b"");
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_faulty(&file, words);
    }
}

#[test]
fn a_nan_is_traced_to_its_element() {
    let mut file = File::triangle();
    file.binary[12..16].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(Model::from_gltf(&file.glb()), "accessor 0: element 1 is not finite");
}

#[test]
fn every_truncation_is_refused() {
    let mut bytes = animated_arm().glb();
    assert!((0..bytes.len()).all(|length| Model::from_gltf(&bytes[..length]).is_err()));
    bytes[8..12].fill(0);
    assert_refused(Model::from_gltf(&bytes), "shorter than its own header");
}
