//! The host's own WGSL, and errors that point into it.

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::{Error, Result};

/// Small WGSL functions that replace parts of the shader. Any other name that they declare at module scope
/// should start with `host_`, which pelage never uses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hooks<'a> {
    /// Replaces the built-in light and fog, which it can still call as `daylight`.
    pub lighting: Option<Lighting<'a>>,
    /// Defines `fn deform(vertex: RestVertex, parameters: vec4f) -> mat4x4f`: a transform for each vertex,
    /// applied before its joints. Give a shadow renderer the same one.
    pub deformation: Option<&'a str>,
    /// The farthest that `deformation` moves a vertex or a strand's tip, in the model's metres. The cull adds it.
    pub deformation_margin: f32,
    /// Defines `fn water(position: vec3f, time: f32, still: Water) -> Water`: your waves, and any other wetness.
    pub water: Option<&'a str>,
    /// Of `@group(1)`, which all hooks share. Each view is given [its bind group](crate::View::hook_bindings).
    /// Lighting and water need its entries visible to the fragment stage, and deformation to the vertex and
    /// compute stages.
    pub layout: Option<&'a wgpu::BindGroupLayout>,
}

/// The two kinds of lighting hook.
#[derive(Clone, Copy, Debug)]
pub enum Lighting<'a> {
    /// Defines `fn lighting(surface: Surface) -> vec3f`, in linear light.
    Color(&'a str),
    /// Defines `struct GBuffer`, with a `@location` for each colour attachment, and
    /// `fn gbuffer(surface: Surface) -> GBuffer`.
    GBuffer(&'a str),
}

/// One hook's text.
#[derive(Clone)]
pub(super) struct Hook {
    name: &'static str,
    signature: &'static str,
    pub text: String,
}

impl Hooks<'_> {
    pub(super) fn lighting_hook(&self) -> Option<Hook> {
        let (signature, text) = match self.lighting? {
            Lighting::Color(text) => ("fn lighting(surface: Surface) -> vec3f", text),
            Lighting::GBuffer(text) => ("fn gbuffer(surface: Surface) -> GBuffer", text),
        };
        Some(Hook::new("lighting", signature, text))
    }

    pub(super) fn water_hook(&self) -> Option<Hook> {
        Some(Hook::new("water", "fn water(position: vec3f, time: f32, still: Water) -> Water", self.water?))
    }

    pub(super) fn deformation_hook(&self) -> Option<Hook> {
        Some(Hook::new(
            "deformation",
            "fn deform(vertex: RestVertex, parameters: vec4f) -> mat4x4f",
            self.deformation?,
        ))
    }
}

impl Hook {
    fn new(name: &'static str, signature: &'static str, text: &str) -> Self {
        Self { name, signature, text: format!("{}\n", text.trim_start_matches('\u{feff}')) }
    }

    /// Checks a shader that ends with this hook and is sound without it.
    pub fn check(&self, source: &str) -> Result<()> {
        let (message, spans) = match naga::front::wgsl::parse_str(source) {
            Err(error) => {
                (error.message().to_owned(), error.labels().map(|(span, _)| span).collect::<Vec<_>>())
            }
            Ok(module) => match Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)
            {
                Ok(_) => return Ok(()),
                Err(error) => (root_cause(error.as_inner()), error.spans().map(|&(span, _)| span).collect()),
            },
        };
        let start = source.len() - self.text.len();
        // The last span is the most exact.
        let offset = spans.iter().rev().find_map(|span| span.to_range()?.start.checked_sub(start));
        let Self { name, signature, text } = self;
        Err(Error::Invalid(match offset.and_then(|offset| text.get(..offset.min(text.len() - 1))) {
            Some(before) => {
                let line = before.matches('\n').count();
                format!(
                    "{name} hook, line {}: {message}\n{}",
                    line + 1,
                    text.lines().nth(line).unwrap_or_default()
                )
            }
            None => format!("{name} hook: it must define `{signature}`: {message}"),
        }))
    }
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
