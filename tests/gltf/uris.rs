//! Buffers outside the file.

use std::fs;
use std::path::Path;

use base64::prelude::*;
use pelage::Model;
use serde_json::json;

use crate::assert_refused;
use crate::file::File;

fn naming(uri: &str) -> Vec<u8> {
    let mut file = File::triangle();
    file.json["buffers"][0]["uri"] = json!(uri);
    file.json.to_string().into_bytes()
}

#[test]
fn from_memory_only_data_uris_load() {
    let data = BASE64_STANDARD.encode(File::triangle().binary);
    Model::from_gltf(&naming(&format!("data:application/octet-stream;base64,{data}"))).unwrap();
    assert_refused(Model::from_gltf(&naming("skin.bin")), "Model::load");
}

#[test]
fn files_are_read_from_the_models_folder_and_nowhere_else() {
    let outer = Path::new(env!("CARGO_TARGET_TMPDIR")).join("uris");
    let inner = outer.join("model");
    fs::create_dir_all(&inner).unwrap();
    for path in [outer.join("outer.bin"), inner.join("my skin.bin")] {
        fs::write(path, File::triangle().binary).unwrap();
    }
    let load = |uri: &str| {
        fs::write(inner.join("cat.gltf"), naming(uri)).unwrap();
        Model::load(inner.join("cat.gltf"))
    };
    load("my%20skin.bin").unwrap();
    assert_refused(load("lost.bin"), r#"cat.gltf: buffer 0: "lost.bin""#);
    let absolute = outer.join("outer.bin").display().to_string();
    for uri in ["../outer.bin", "%2E%2E%2Fouter.bin", &absolute, &format!("file://{absolute}")] {
        assert_refused(load(uri), "inside the model's folder");
    }
}
