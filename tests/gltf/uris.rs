//! Buffers outside the file.

use std::fs;
use std::net::TcpListener;
use std::path::Path;

use base64::prelude::*;
use pelage::{LoadOptions, Model};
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
    #[cfg(unix)]
    {
        fs::remove_file(inner.join("link.bin")).ok();
        std::os::unix::fs::symlink(&absolute, inner.join("link.bin")).unwrap();
        assert_refused(load("link.bin"), "inside the model's folder");
    }
}

#[test]
fn the_caller_can_allow_other_folders_but_never_the_network() {
    let outer = Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside");
    let model = outer.join("model/cat.gltf");
    fs::create_dir_all(outer.join("model")).unwrap();
    fs::write(outer.join("outer.bin"), File::triangle().binary).unwrap();
    let load = |uri: &str| {
        fs::write(&model, naming(uri)).unwrap();
        Model::load_with(&model, &LoadOptions { outside_files: true, ..LoadOptions::default() })
    };
    let absolute = outer.join("outer.bin").display().to_string();
    for uri in ["../outer.bin", r"..\outer.bin", &absolute] {
        let model = load(uri).unwrap();
        assert_eq!(model.bounds(&model.skeleton().rest()).unwrap(), File::triangle().rest_bounds());
    }

    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    assert_refused(load(&format!("http://{}/outer.bin", server.local_addr().unwrap())), "never read");
    assert!(server.accept().is_err());
    #[cfg(unix)]
    assert_refused(load(&format!("/{absolute}")), "never read");
}

#[test]
fn a_vast_file_is_refused_before_it_is_read() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    fs::File::create(folder.join("vast.bin")).unwrap().set_len(257 << 20).unwrap();
    fs::write(folder.join("vast.gltf"), naming("vast.bin")).unwrap();
    let result = Model::load(folder.join("vast.gltf"));
    fs::remove_file(folder.join("vast.bin")).unwrap();
    assert_refused(result, r#"buffer 0: "vast.bin": too many bytes"#);
}
