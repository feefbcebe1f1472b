//! The project's own creatures, embedded, for trying things out.

use crate::Model;

/// A red fox, 0.6 m tall and facing +Z, with the clips `Walk` (0.45 m/s), `Run` (1.5 m/s) and `Idle`.
pub fn fox() -> Model {
    Model::from_gltf(include_bytes!("../examples/assets/fox.glb")).expect("the embedded fox is tested")
}
