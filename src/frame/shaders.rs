//! The shader modules, each joined from files in `shaders/` under the constants that Rust also needs.

use super::debug::RAMP;
use super::pipelines::Output;
use super::{Method, gpu};
use crate::coat::pattern;
use crate::crowd::MAX_COATS;
use crate::model::MAX_VERTICES;

/// The `@binding` of each resource. Where the draw reads what the cull wrote, both use the same number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot {
    View,
    Coats,
    Creatures,
    Joints,
    Vertices,
    Entries,
    Poses,
    Models,
    Levels,
    Indices,
    Picks,
    Batches,
    Tally,
    Near,
    Masks,
    Offsets,
    Stream,
    Steering,
    Survey,
    CountedModel,
    Pattern,
}

macro_rules! join {
    ($($name:literal),+) => {
        constants() + concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),+)
    };
}

pub(super) fn cull() -> String {
    join!("types", "tuft", "work", "hull", "cull", "batch", "graze", "survey", "steer")
}

pub(super) fn draw() -> String {
    join!("types", "tuft", "shell", "strands", "ray", "light", "fill", "distant", "plain", "output", "legend")
}

pub(super) fn overdraw() -> String {
    join!("legend", "overdraw")
}

fn constants() -> String {
    let counts = [
        ("MAX_COATS", MAX_COATS),
        ("MAX_VERTICES", MAX_VERTICES),
        ("MAX_NEAR", gpu::MAX_NEAR),
        ("MAX_SHELLS", gpu::MAX_SHELLS),
        ("MAX_CHUNKS", gpu::MAX_CHUNKS),
        ("PRIORITIES", gpu::PRIORITIES),
        ("MAX_PLAIN_SHELLS", gpu::MAX_PLAIN_SHELLS),
        ("MESH_STEPS", gpu::MESH_STEPS),
        ("PROBE_SIDE", gpu::PROBE_SIDE),
        ("MAX_HITS", gpu::MAX_HITS),
        ("GROUP_SIZE", gpu::GROUP_SIZE as usize),
    ];
    // Untyped, so that they serve as floats too.
    let numbers = [
        ("SUPERSAMPLING", Method::SUPERSAMPLING as i32),
        ("PATTERN_SIDE", pattern::SIDE as i32),
        ("TEXELS_PER_CELL", pattern::TEXELS_PER_CELL),
        ("STEPS_PER_CELL", pattern::STEPS_PER_CELL),
    ];
    let methods =
        Method::ALL.map(|method| format!("const {} = {}u;\n", method.name().to_uppercase(), method as u32));
    let outputs = Output::ALL
        .map(|output| format!("const {} = {}u;\n", format!("{output:?}").to_uppercase(), output as u32));
    let ramp = RAMP.map(|[r, g, b]| format!("vec3f({r:?}, {g:?}, {b:?})"));
    counts.map(|(name, value)| format!("const {name} = {value}u;\n")).concat()
        + &numbers.map(|(name, value)| format!("const {name} = {value};\n")).concat()
        + &methods.concat()
        + &outputs.concat()
        + &format!("const RAMP = array({});\n", ramp.join(", "))
}
