//! The project's own creatures, embedded, for trying things out. All face +Z.

use crate::Model;

/// Each creature's name and its `.glb` file.
pub const FILES: [(&str, &[u8]); 3] = [
    ("fox", include_bytes!("../examples/assets/fox.glb")),
    ("sheep", include_bytes!("../examples/assets/sheep.glb")),
    ("yak", include_bytes!("../examples/assets/yak.glb")),
];

/// A red fox, 0.6 m tall, with the clips `Walk` (0.45 m/s), `Run` (1.5 m/s) and `Idle`.
pub fn fox() -> Model {
    load(0)
}

/// A dark-faced sheep, 0.95 m tall, with the clips `Walk` (0.6 m/s), `Run` (1.8 m/s) and `Idle`.
pub fn sheep() -> Model {
    load(1)
}

/// A yak, 1.5 m tall, with the clips `Walk` (0.7 m/s), `Run` (2.1 m/s) and `Idle`.
pub fn yak() -> Model {
    load(2)
}

fn load(index: usize) -> Model {
    Model::from_gltf(FILES[index].1).expect("the embedded creatures are tested")
}
