//! Randomly damaged files load or give the loader's error, and never panic.

use image::ImageFormat;
use pelage::{Error, Model};
use serde_json::{Value, json};

use crate::file::{File, picture};

const NUMBERS: [i64; 12] = [-1, 0, 1, 2, 3, 5, 255, 5120, 5125, 65536, u32::MAX as i64, i64::MAX];
const FLOATS: [f32; 6] = [f32::NAN, f32::INFINITY, f32::MAX, -1e8, 1e-40, 0.0];

/// Damages the JSON, the binary data and the whole file in turn.
fn mutate(original: &File, rounds: usize) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut loaded = 0;
    for round in 0..rounds {
        let mut file = original.clone();
        let at = random.usize(..file.binary.len());
        match round % 5 {
            0 => *any_leaf(&mut file.json, &mut random) = json!(random.choice(NUMBERS)),
            1 => *any_leaf(&mut file.json, &mut random) = json!(random.choice([1e39, 1e30, -1e-30, 0.5])),
            2 => {
                file.binary[at / 4 * 4..][..4].copy_from_slice(&random.choice(FLOATS).unwrap().to_le_bytes())
            }
            3 => file.binary[at] = random.u8(..),
            _ => {}
        }
        let mut bytes = file.glb();
        if round % 5 == 4 {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        match Model::from_gltf(&bytes) {
            Ok(model) => {
                loaded += 1;
                pose(&model, random.f32() * 3.0);
            }
            Err(error) => assert!(matches!(error, Error::File { .. }), "round {round}: {error:?}"),
        }
    }
    assert!((rounds / 20..rounds).contains(&loaded), "{loaded} of {rounds} mutants loaded");
}

fn pose(model: &Model, time: f32) {
    let (skeleton, morphs) = (model.skeleton(), model.morphs());
    assert!(model.morphed_bounds(&skeleton.rest(), morphs.rest()).unwrap().size().is_finite());
    for clip in model.clips() {
        model.morphed_bounds(&skeleton.sample(clip, time), &morphs.sample(clip, time)).unwrap();
    }
}

fn any_leaf<'a>(value: &'a mut Value, random: &mut fastrand::Rng) -> &'a mut Value {
    let count = value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len()));
    let Some(count @ 1..) = count else { return value };
    let child = match value {
        Value::Array(items) => items.get_mut(random.usize(..count)),
        object => object.as_object_mut().unwrap().values_mut().nth(random.usize(..count)),
    };
    any_leaf(child.unwrap(), random)
}

#[test]
fn a_skinned_and_animated_file() {
    mutate(&crate::bad_input::animated_arm(), 5000);
}

#[test]
fn a_morphing_file_with_automatic_fur() {
    let mut file = crate::morphs::blinking_arm();
    file.animate(0, "weights", "CUBICSPLINE", &[0.5; 30]);
    mutate(&file, 600);
}

#[test]
fn textured_files() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let mut file = File::triangle();
        if format.reading_enabled() {
            file.texture(&picture(&[[200, 100, 0, 255], [0; 4]], format))["alphaMode"] = json!("MASK");
            file.json["images"][0]["name"] = json!("fur length");
            mutate(&file, 600);
        }
    }
}

#[test]
#[cfg(all(feature = "draco", feature = "meshopt"))]
fn packed_files() {
    use crate::codecs::{draco_file, meshopt_file};

    for file in
        [meshopt_file("TRIANGLES"), meshopt_file("INDICES"), draco_file(0), draco_file(5), draco_file(10)]
    {
        mutate(&file, 1500);
    }
}
