//! Small files that ask for vast amounts are refused, with the limit and the place.

use image::ImageFormat;
use pelage::{Error, Model};
use serde_json::{Value, json};

use crate::assert_faulty;
use crate::file::{File, picture};

#[track_caller]
fn assert_over_limit(file: &File, at: &str, counted: &str) {
    let error = Model::from_gltf(&file.glb()).expect_err(counted);
    let Error::File { place, fault } = &error else { panic!("{error:?}") };
    assert!(
        place.contains(at) && matches!(**fault, Error::Limit { what, .. } if what.contains(counted)),
        "{error}"
    );
}

fn zeros(file: &mut File, kind: &str, count: usize) -> usize {
    file.push("accessors", json!({"type": kind, "componentType": 5126, "count": count}))
}

fn repeat(value: &Value, count: usize) -> Value {
    json!(vec![value; count])
}

#[test]
fn counts_in_a_mesh() {
    let mut file = File::triangle();
    file.primitive()["indices"] = json!(zeros(&mut file, "SCALAR", 7_000_000));
    assert_over_limit(&file, "mesh 0, primitive 0", "indices");

    let mut file = File::triangle();
    file.primitive()["targets"] = repeat(&json!({}), 4097);
    assert_over_limit(&file, "node 0", "morph targets");

    let mut file = File::triangle();
    file.json["meshes"][0]["primitives"] = repeat(&json!({"attributes": {}}), 65_537);
    assert_over_limit(&file, "node 0", "parts");
}

#[test]
fn a_mesh_collapsed_to_a_point() {
    let mut file = File::triangle();
    file.primitive()["attributes"]["POSITION"] = json!(zeros(&mut file, "VEC3", 300_000));
    assert_over_limit(&file, "node 0", "triangles that share a point");

    let mut file = File::triangle();
    file.primitive()["indices"] = json!(zeros(&mut file, "SCALAR", 300_000));
    assert_faulty(&file, "the scene has no triangles");
}

#[test]
fn joints() {
    let mut file = File::arm();
    file.json["skins"][0] = json!({"joints": repeat(&json!(1), 65_537)});
    assert_over_limit(&file, "skin 0", "joints");
}

#[test]
fn one_morph_target_named_again_and_again() {
    let mut file = File::triangle();
    file.attribute("POSITION", "VEC3", &[1.0; 9000]);
    file.primitive()["targets"] = repeat(&json!({"POSITION": 1}), 1500);
    assert_over_limit(&file, "morph target 1398", "morph deltas");
}

#[test]
fn one_curve_named_again_and_again() {
    let mut file = File::triangle();
    file.animate(0, "scale", "STEP", &[1.0; 6]);
    let (input, output) = (zeros(&mut file, "SCALAR", 1 << 20), zeros(&mut file, "VEC3", 1 << 20));
    let animation = &mut file.json["animations"][0];
    animation["samplers"][0] = json!({"input": input, "output": output});
    animation["channels"] = repeat(&animation["channels"][0], 9);
    assert_over_limit(&file, "animation 0: channel 7", "keys");
}

#[test]
fn one_accessor_named_again_and_again() {
    let mut file = File::triangle();
    file.primitive()["attributes"]["POSITION"] = json!(zeros(&mut file, "VEC3", 1_000_000));
    file.primitive()["mode"] = json!(0);
    file.json["meshes"][0]["primitives"] = repeat(&file.primitive().clone(), 1000);
    assert_faulty(&file, "primitive 5: POSITION: accessor 1: the file unpacks to far more data");
}

#[test]
fn json_of_countless_empty_things() {
    let mut file = File::triangle();
    file.json["materials"] = repeat(&json!({}), 1 << 19);
    assert_over_limit(&file, "JSON", "objects and arrays");
}

#[test]
fn image_sizes() {
    for (side, counted) in [(60_000_u16, "pixels along a side"), (16_000, "bytes in a decoded image")] {
        // A JPEG has no checksum, so the size in its frame header can simply be overwritten.
        let mut jpeg = picture(&[[9; 4]], ImageFormat::Jpeg);
        let header = jpeg.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
        jpeg[header + 5..][..4].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
        let mut file = File::triangle();
        file.texture(&jpeg);
        assert_over_limit(&file, r#"image 0 "hide""#, counted);
    }
}
