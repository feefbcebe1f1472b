//! The shader modules, each joined from files in `shaders/` under the constants that Rust also needs.

use super::debug::RAMP;
use super::hooks::Hook;
use super::pipelines::Output;
use super::{Method, gpu};
use crate::coat::{Kind, pattern};
use crate::crowd::MAX_COATS;
use crate::model::{MAX_VERTICES, Material};
use crate::{Map, Pattern};

macro_rules! join {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),+)
    };
}

/// What a fragment stage returns: see `shaders/fragment/`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fragment {
    Color,
    Masked,
    GBuffer,
}

/// The hooks that a renderer was given. They go last in a shader, so that an error in one is found in it.
#[derive(Clone, Default)]
pub(super) struct Sources {
    pub lighting: Option<Hook>,
    pub gbuffer: bool,
    pub deformation: Option<Hook>,
    pub water: Option<Hook>,
    /// Whether the host's depth is.
    pub multisampled: bool,
}

impl Sources {
    /// For what shows no light, and so must not need the lighting hook's bindings.
    pub fn unlit(&self) -> Self {
        Self { deformation: self.deformation.clone(), water: self.water.clone(), ..Self::default() }
    }

    pub fn cull(&self) -> String {
        let stages = join!(
            "work", "hull", "measure", "cull", "list", "pyramid", "occlude", "batch", "graze", "emit",
            "survey", "steer"
        );
        let (depth, samples) = if self.multisampled { ("multisampled_2d", 4) } else { ("2d", 1) };
        self.with_deformation(&format!(
            "alias Depth = texture_depth_{depth};\nconst DEPTH_SAMPLES = {samples};\n{stages}"
        ))
    }

    pub fn draw(&self, fragment: Fragment) -> String {
        let stages = join!(
            "shell", "ray", "strands", "clumps", "average", "textures", "noise", "stone", "wet", "surface",
            "fill", "distant", "plain", "output", "legend"
        );
        let fragment = match fragment {
            Fragment::Color => join!("fragment/color"),
            Fragment::Masked => join!("fragment/masked"),
            Fragment::GBuffer => join!("fragment/gbuffer"),
        };
        let default = if self.lighting.is_none() || self.gbuffer { join!("hooks/lighting") } else { "" };
        let still = if self.water.is_none() { join!("hooks/water") } else { "" };
        self.with_deformation(&[stages, fragment, default, still].concat())
            + self.water.as_ref().map_or("", |hook| &hook.text)
            + self.lighting.as_ref().map_or("", |hook| &hook.text)
    }

    fn with_deformation(&self, stages: &str) -> String {
        let common = join!(
            "crowd",
            "types",
            "root",
            "bend",
            "tuft",
            "stack",
            "pattern",
            "maps",
            "expect",
            "hooks/interface",
            "hooks/daylight"
        );
        let hook = self.deformation.as_ref().map_or(join!("hooks/deform"), |hook| &hook.text);
        format!("const DEFORMS = {};\n{}{common}{stages}{hook}", self.deformation.is_some(), constants())
    }
}

pub(super) fn overdraw() -> String {
    constants() + join!("legend", "overdraw")
}

fn constants() -> String {
    let counts = [
        ("MAX_COATS", MAX_COATS),
        ("MAX_VERTICES", MAX_VERTICES),
        ("MAX_NEAR", gpu::MAX_NEAR),
        ("MAX_SHELLS", gpu::MAX_SHELLS),
        ("CHUNK", gpu::CHUNK),
        ("MAX_CHUNKS", gpu::MAX_CHUNKS),
        ("FINS_ACROSS", gpu::FINS_ACROSS),
        ("TEXTURE_SIDE", Material::SIDE as usize),
        ("MAP_SIDE", Map::SIDE as usize),
        ("PRIORITIES", gpu::PRIORITIES),
        ("MAX_PLAIN_SHELLS", gpu::MAX_PLAIN_SHELLS),
        ("MESH_STEPS", gpu::MESH_STEPS),
        ("PROBE_SIDE", gpu::PROBE_SIDE),
        ("MAX_HITS", gpu::MAX_HITS),
        ("TILE", gpu::TILE as usize),
        ("GROUP_SIZE", gpu::GROUP_SIZE as usize),
    ];
    // Untyped, so that they serve as floats too.
    let numbers = [
        ("SUPERSAMPLING", Method::SUPERSAMPLING as i32),
        ("PATTERN_SIDE", pattern::SIDE as i32),
        ("TEXELS_PER_CELL", pattern::TEXELS_PER_CELL),
        ("STEPS_PER_CELL", pattern::STEPS_PER_CELL),
    ];
    let cases = (Method::ALL.map(|method| (method.name().into(), method as u32)).into_iter())
        .chain(Output::ALL.map(|output| (format!("{output:?}"), output as u32)))
        .chain(Kind::ALL.map(|kind| (format!("{kind:?}"), kind as u32)))
        .chain(Pattern::ALL.map(|pattern| (pattern.name().into(), pattern as u32)));
    let cases: String =
        cases.map(|(name, value)| format!("const {} = {value}u;\n", name.to_uppercase())).collect();
    let ramp = RAMP.map(|[r, g, b]| format!("vec3f({r:?}, {g:?}, {b:?})"));
    counts.map(|(name, value)| format!("const {name} = {value}u;\n")).concat()
        + &numbers.map(|(name, value)| format!("const {name} = {value};\n")).concat()
        + &cases
        + &format!("const RAMP = array({});\n", ramp.join(", "))
}
