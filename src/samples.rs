//! The project's own creatures, embedded, for trying things out. All face +Z.

use crate::Model;

/// A red fox, 0.6 m tall, with the clips `Walk` (0.45 m/s), `Run` (1.5 m/s) and `Idle`.
pub fn fox() -> Model {
    Model::from_gltf(include_bytes!("../examples/assets/fox.glb")).expect("the embedded fox is tested")
}

/// A dark-faced sheep, 0.95 m tall, with the clips `Walk` (0.6 m/s), `Run` (1.8 m/s) and `Idle`.
pub fn sheep() -> Model {
    Model::from_gltf(include_bytes!("../examples/assets/sheep.glb")).expect("the embedded sheep is tested")
}

/// A yak, 1.5 m tall, with the clips `Walk` (0.7 m/s), `Run` (2.1 m/s) and `Idle`.
pub fn yak() -> Model {
    Model::from_gltf(include_bytes!("../examples/assets/yak.glb")).expect("the embedded yak is tested")
}
