//! The pipelines and the strand pattern: all that views have in common.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wgpu::util::DeviceExt;

use super::pipelines::{self, DRAW_SLOTS, Output, State, draw_binding};
use super::stages::{Purpose, STAGES};
use super::{Target, shaders};
use crate::Result;
use crate::coat::pattern;
use crate::error::ensure;

/// Pipelines for one kind of [`Target`]. Make one at start-up, and [views](crate::View) from it.
#[derive(Clone)]
pub struct Renderer(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub target: Target,
    pub pattern: wgpu::TextureView,
    pub draw_layout: wgpu::BindGroupLayout,
    cull_module: wgpu::ShaderModule,
    draw_module: wgpu::ShaderModule,
    stages: [OnceLock<wgpu::ComputePipeline>; STAGES.len()],
    states: Mutex<HashMap<(State, Output), wgpu::RenderPipeline>>,
}

impl Renderer {
    /// Compiles the shaders. The device needs no optional feature, and no limit above the defaults.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: Target) -> Result<Self> {
        let color = target.color.guaranteed_format_features(device.features());
        let blendable = color.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
            && color.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            && target.color.has_color_aspect();
        ensure!(blendable, "{:?} is not a colour format that can be drawn to with blending", target.color);
        ensure!(target.depth.has_depth_aspect(), "{:?} is not a depth format", target.depth);

        let shared = Shared {
            device: device.clone(),
            queue: queue.clone(),
            target,
            pattern: pattern_texture(device, queue),
            draw_layout: device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("pelage draw"),
                entries: &DRAW_SLOTS.map(draw_binding),
            }),
            cull_module: module(device, "pelage cull", shaders::cull()),
            draw_module: module(device, "pelage draw", shaders::draw()),
            stages: Default::default(),
            states: Mutex::default(),
        };
        // Default settings must not stall the first frame. The rest is compiled if it is used.
        for state in [State::InnerShell, State::DistantShell, State::OuterShells] {
            shared.pipeline(state, Output::Picture);
        }
        for (index, _) in STAGES.iter().enumerate().filter(|(_, stage)| stage.purpose != Purpose::Budget) {
            shared.stage(index);
        }
        Ok(Self(Arc::new(shared)))
    }
}

impl Shared {
    pub fn stage(&self, index: usize) -> &wgpu::ComputePipeline {
        self.stages[index]
            .get_or_init(|| compute_pipeline(&self.device, &self.cull_module, STAGES[index].entry_point))
    }

    pub fn pipeline(&self, state: State, output: Output) -> wgpu::RenderPipeline {
        let compile = |&key: &_| {
            pipelines::compile(&self.device, &self.draw_module, &self.draw_layout, self.target, key)
        };
        self.states
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry((state, output))
            .or_insert_with_key(compile)
            .clone()
    }
}

pub(super) fn module(device: &wgpu::Device, label: &str, source: String) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

pub(super) fn compute_pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    entry_point: &str,
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(&format!("pelage {entry_point}")),
        layout: None,
        module,
        entry_point: Some(entry_point),
        compilation_options: Default::default(),
        cache: None,
    })
}

fn pattern_texture(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("pelage pattern"),
        size: wgpu::Extent3d {
            width: pattern::SIDE,
            height: pattern::SIDE,
            depth_or_array_layers: pattern::SIDE,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D3,
        format: wgpu::TextureFormat::R32Uint,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = device.create_texture_with_data(
        queue,
        &descriptor,
        Default::default(),
        pattern::bake().as_flattened(),
    );
    texture.create_view(&Default::default())
}
