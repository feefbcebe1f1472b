//! For the test alone. A browser's WGSL compiler is stricter than naga, and the page does not use every shader.

use pelage::{Crowd, Hooks, Lighting, Matrices, Renderer, Target};
use wasm_bindgen::prelude::*;

use crate::Demo;

const GBUFFER: &str = "
struct GBuffer { @location(0) albedo: vec4f }
fn gbuffer(surface: Surface) -> GBuffer { return GBuffer(vec4f(surface.albedo, 1.0)); }";

#[wasm_bindgen]
impl Demo {
    /// Any fault shows in the browser's console.
    pub fn compile_other_shaders(&self) -> Result<(), JsError> {
        let (device, queue, target) = (&self.screen.device, &self.screen.queue, self.screen.target());
        let motion = Some(wgpu::TextureFormat::Rg16Float);
        Renderer::new(device, queue, Target { samples: 4, motion, ..target })?;
        Renderer::new(device, queue, Target::shadow(target.depth))?;
        Renderer::with_hooks(
            device,
            queue,
            target,
            Hooks { lighting: Some(Lighting::GBuffer(GBUFFER)), ..Hooks::default() },
        )?;

        let usage = wgpu::BufferUsages::STORAGE;
        let matrix = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 64,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        Crowd::new(device, queue)
            .import_palettes(&mut encoder, Matrices { current: matrix, previous: matrix })?;
        queue.submit([encoder.finish()]);
        Ok(())
    }
}
