//! Damaged files give an error that says where, and never a panic.

use pelage::Model;
use serde_json::{Value, json};

use crate::file::File;
use crate::{assert_faulty, assert_refused};

fn animated_arm() -> File {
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

#[test]
fn mutated_files_never_panic() {
    const NUMBERS: [i64; 12] = [-1, 0, 1, 2, 3, 5, 255, 5120, 5125, 65536, u32::MAX as i64, i64::MAX];
    let original = animated_arm();
    let mut random = fastrand::Rng::with_seed(1);
    let mut loaded = 0;
    for round in 0..3000 {
        let mut file = original.clone();
        if round % 2 == 0 {
            *any_leaf(&mut file.json, &mut random) = json!(random.choice(NUMBERS));
        }
        let mut bytes = file.glb();
        if round % 2 == 1 {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        let Ok(model) = Model::from_gltf(&bytes) else { continue };
        loaded += 1;
        for clip in model.clips() {
            model.bounds(&model.skeleton().sample(clip, random.f32() * 3.0)).unwrap();
        }
    }
    assert!(loaded > 100, "only {loaded} mutants got as far as being posed");
}

fn any_leaf<'a>(value: &'a mut Value, random: &mut fastrand::Rng) -> &'a mut Value {
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        leaf => return leaf,
    };
    any_leaf(random.choice(children).unwrap(), random)
}
