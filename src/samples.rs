//! The project's own creatures and stones, embedded, for trying things out. The creatures face +Z.

use crate::{LoadOptions, Model, Result};

macro_rules! files {
    ($($name:literal),+) => {
        [$(($name, include_bytes!(concat!("../examples/assets/", $name, ".glb")))),+]
    };
}

/// Each creature's name and its `.glb` file.
pub const CREATURES: [(&str, &[u8]); 3] = files!["fox", "sheep", "yak"];
/// The same for each stone. Their moss is [inverted](LoadOptions::invert_fur), and the fence runs 2 m along +X.
pub const STONES: [(&str, &[u8]); 5] = files!["boulder", "split_boulder", "stepping_stone", "cliff", "fence"];

/// The creature or stone of that name, if there is one.
pub fn load(name: &str, options: &LoadOptions) -> Option<Result<Model>> {
    let file = CREATURES.iter().chain(&STONES).find(|file| file.0 == name)?;
    let invert_fur = options.invert_fur || STONES.iter().any(|stone| stone.0 == name);
    Some(Model::from_gltf_with(file.1, &LoadOptions { invert_fur, ..options.clone() }))
}

/// A red fox, 0.6 m tall, with the clips `Walk` (0.45 m/s), `Run` (1.5 m/s) and `Idle`.
pub fn fox() -> Model {
    creature(0)
}

/// A dark-faced sheep, 0.95 m tall, with the clips `Walk` (0.6 m/s), `Run` (1.8 m/s) and `Idle`.
pub fn sheep() -> Model {
    creature(1)
}

/// A yak, 1.5 m tall, with the clips `Walk` (0.7 m/s), `Run` (2.1 m/s) and `Idle`.
pub fn yak() -> Model {
    creature(2)
}

fn creature(index: usize) -> Model {
    Model::from_gltf(CREATURES[index].1).expect("the embedded creatures are tested")
}
