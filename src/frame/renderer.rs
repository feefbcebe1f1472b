//! The pipelines and the strand pattern: all that views have in common.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::task::{Context, Poll, Waker};

use wgpu::util::DeviceExt;

use super::pipelines::{Output, State, Variant};
use super::pyramid::Pyramid;
use super::shaders::{Fragment, Sources};
use super::slots::{DRAW_SLOTS, Slot};
use super::stages::{Purpose, STAGES};
use super::{Edges, Hooks, Lighting, Target};
use crate::coat::{Kind, pattern};
use crate::crowd::Features;
use crate::error::ensure;
use crate::plumbing::{compute_pipeline, module, texture};
use crate::{Error, Result};

/// Pipelines for one kind of [`Target`]. Make one at start-up, and [views](crate::View) from it.
#[derive(Clone)]
pub struct Renderer(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub target: Target,
    pub edges: Edges,
    pub sources: Sources,
    pub deform_margin: f32,
    pub hook_layout: Option<wgpu::BindGroupLayout>,
    pub pattern: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    pub draw_layout: wgpu::BindGroupLayout,
    pub depth_layout: wgpu::BindGroupLayout,
    cull_module: OnceLock<wgpu::ShaderModule>,
    draw_modules: [[OnceLock<wgpu::ShaderModule>; 2]; 3],
    stages: [[OnceLock<wgpu::ComputePipeline>; 2]; STAGES.len()],
    states: Mutex<HashMap<(Variant, Output, bool), wgpu::RenderPipeline>>,
}

impl Renderer {
    /// Checks the target. Pipelines are compiled when a frame first needs them. The device needs no optional feature, and no limit above the defaults.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: Target) -> Result<Self> {
        Self::with_hooks(device, queue, target, Hooks::default())
    }

    /// Like `new`, with WGSL of your own.
    pub fn with_hooks(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        target: Target,
        hooks: Hooks,
    ) -> Result<Self> {
        let gbuffer = matches!(hooks.lighting, Some(Lighting::GBuffer(_)));
        let edges = target.check(device, gbuffer)?;
        let margin = hooks.deformation_margin;
        ensure!(margin >= 0.0 && margin.is_finite(), "deformation_margin must be 0 or more, not {margin}");
        let sources = Sources {
            lighting: hooks.lighting_hook(),
            gbuffer,
            deformation: hooks.deformation_hook(),
            water: hooks.water_hook(),
            multisampled: target.samples > 1,
        };
        if let Some(hook) = &sources.deformation {
            hook.check(&sources.cull())?;
            hook.check(&Sources { water: None, ..sources.unlit() }.draw(Fragment::Color))?;
        }
        if let Some(hook) = &sources.water {
            hook.check(&sources.unlit().draw(Fragment::Color))?;
        }
        if let Some(hook) = &sources.lighting {
            hook.check(&sources.draw(if gbuffer { Fragment::GBuffer } else { Fragment::Color }))?;
        }

        let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let shared = Shared {
            device: device.clone(),
            queue: queue.clone(),
            target,
            edges,
            sources,
            deform_margin: margin,
            hook_layout: hooks.layout.cloned(),
            pattern: pattern_texture(device, queue),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
            draw_layout: group_layout(device, &DRAW_SLOTS.map(Slot::for_draw)),
            depth_layout: group_layout(device, &Pyramid::layout(target)),
            cull_module: OnceLock::new(),
            draw_modules: Default::default(),
            stages: Default::default(),
            states: Mutex::default(),
        };
        shared.compile_samples();
        // Natively the answer is ready at once. A browser reports through its own console instead.
        match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(error)) => {
                Err(Error::Invalid(format!("the device refused the target or the hooks: {error}")))
            }
            _ => Ok(Self(Arc::new(shared))),
        }
    }
}

impl Shared {
    /// Just enough to learn now whether the device takes the target and the hooks. The rest waits until it is used.
    fn compile_samples(&self) {
        let plain = |state| {
            Variant::new(
                state,
                Kind::Plain,
                Features { wet: self.sources.water.is_some(), ..Default::default() },
            )
        };
        if self.target.is_shadow() {
            self.pipeline(plain(State::Skin), Output::Depth, false);
        } else {
            for state in [State::InnerShell, State::OuterShells] {
                self.pipeline(plain(state), Output::Picture, false);
                self.target
                    .motion
                    .iter()
                    .for_each(|_| _ = self.pipeline(plain(state), Output::Motion, false));
            }
        }
        (0..STAGES.len())
            .filter(|&index| self.binds_hooks(index))
            .for_each(|index| _ = self.stage(index, true));
    }

    /// Whether a compute stage runs the deformation hook, and so needs the host's bind group.
    pub fn binds_hooks(&self, stage: usize) -> bool {
        self.sources.deformation.is_some()
            && self.hook_layout.is_some()
            && STAGES[stage].slots.contains(&Slot::Vertices)
    }

    /// A stage that grows fur has a cheaper form, for when every coat is `plain`, no mesh has riders,
    /// and nothing is sheared.
    pub fn stage(&self, index: usize, plain: bool) -> &wgpu::ComputePipeline {
        let plain = plain && STAGES[index].slots.contains(&Slot::Vertices);
        let constants: &[_] = if plain {
            &[("KIND", Kind::Plain as u8 as f64), ("RIDERS", 0.0), ("WET", 0.0), ("SHEARED", 0.0)]
        } else {
            &[]
        };
        self.stages[index][usize::from(plain)].get_or_init(|| {
            let module =
                self.cull_module.get_or_init(|| module(&self.device, "pelage cull", self.sources.cull()));
            let entries: Vec<_> = STAGES[index].slots.iter().copied().map(Slot::for_compute).collect();
            let second = match STAGES[index].purpose {
                Purpose::Occlude => Some(&self.depth_layout),
                _ => self.hook_layout.as_ref().filter(|_| self.binds_hooks(index)),
            };
            let layout = self.pipeline_layout(&group_layout(&self.device, &entries), second);
            compute_pipeline(&self.device, module, STAGES[index].entry_point, Some(&layout), constants)
        })
    }

    pub fn pipeline(&self, variant: Variant, output: Output, fog: bool) -> wgpu::RenderPipeline {
        let fog = fog && output == Output::Picture;
        let mut states = self.states.lock().unwrap_or_else(PoisonError::into_inner);
        states.entry((variant, output, fog)).or_insert_with(|| self.compile(variant, output, fog)).clone()
    }

    pub fn draw_module(&self, fragment: Fragment, lit: bool) -> &wgpu::ShaderModule {
        self.draw_modules[fragment as usize][usize::from(lit)].get_or_init(|| {
            let sources = if lit { &self.sources } else { &self.sources.unlit() };
            module(&self.device, "pelage draw", sources.draw(fragment))
        })
    }

    pub fn pipeline_layout(
        &self,
        own: &wgpu::BindGroupLayout,
        second: Option<&wgpu::BindGroupLayout>,
    ) -> wgpu::PipelineLayout {
        let groups: Vec<_> = [own].into_iter().chain(second).map(Some).collect();
        let descriptor = wgpu::PipelineLayoutDescriptor {
            label: Some("pelage"),
            bind_group_layouts: &groups,
            immediate_size: 0,
        };
        self.device.create_pipeline_layout(&descriptor)
    }
}

fn group_layout(device: &wgpu::Device, entries: &[wgpu::BindGroupLayoutEntry]) -> wgpu::BindGroupLayout {
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("pelage"), entries })
}

fn pattern_texture(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
    let size =
        wgpu::Extent3d { width: pattern::SIDE, height: pattern::SIDE, depth_or_array_layers: pattern::SIDE };
    let flat =
        texture("pelage pattern", size, wgpu::TextureFormat::R32Uint, wgpu::TextureUsages::TEXTURE_BINDING);
    let descriptor = wgpu::TextureDescriptor { dimension: wgpu::TextureDimension::D3, ..flat };
    let texture = device.create_texture_with_data(
        queue,
        &descriptor,
        Default::default(),
        pattern::TEXELS.as_flattened(),
    );
    texture.create_view(&Default::default())
}
