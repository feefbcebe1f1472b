//! Pipelines and bind groups for a host's own drawing.

use pelage::Target;
use pelage::wgpu::{self, BindGroupLayout, BindingResource, BindingType, CompareFunction, TextureView};

use super::{Gpu, begin_pass, cleared};

/// WGSL that defines `fn vertex`, and what it is fed.
#[derive(Clone, Copy, Default)]
pub struct Program<'a> {
    pub source: &'a str,
    /// The fragment entry point, unless it writes depth alone.
    pub fragment: Option<&'a str>,
    pub groups: &'a [Option<&'a BindGroupLayout>],
    pub vertices: &'a [Option<wgpu::VertexBufferLayout<'a>>],
}

pub const UNIFORM: BindingType = BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};

impl Gpu {
    /// Bindings are numbered from 0, here and in [`Self::group`].
    pub fn layout(&self, types: &[BindingType]) -> BindGroupLayout {
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries = &Vec::from_iter((0..).zip(types).map(entry));
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    }

    pub fn group(&self, layout: &BindGroupLayout, resources: &[BindingResource]) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &Vec::from_iter((0..).zip(resources.iter().cloned()).map(entry));
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    /// A pipeline that can share a pass with the pelage views of `target`.
    pub fn pipeline(&self, program: Program, target: Target) -> wgpu::RenderPipeline {
        let nearer =
            if target.reversed_depth { CompareFunction::GreaterEqual } else { CompareFunction::LessEqual };
        let depth = wgpu::DepthStencilState {
            format: target.depth,
            depth_write_enabled: Some(true),
            depth_compare: Some(nearer),
            stencil: Default::default(),
            bias: target.depth_bias,
        };
        self.compile(program, target.colors[0], Some(depth), target.samples)
    }

    fn compile(
        &self,
        program: Program,
        color: Option<wgpu::TextureFormat>,
        depth_stencil: Option<wgpu::DepthStencilState>,
        samples: u32,
    ) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(program.source.into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: program.groups, ..Default::default() };
        // Without groups, wgpu infers the layout from the shader.
        let layout = (!program.groups.is_empty()).then(|| self.device.create_pipeline_layout(&layout));
        let targets = &[color.map(Into::into)];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: program.fragment,
            layout: layout.as_ref(),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: program.vertices,
            },
            primitive: Default::default(),
            depth_stencil,
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: program.fragment.map(|name| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A pass that runs `fn fragment` once for each pixel.
pub struct Filter(wgpu::RenderPipeline);

impl Filter {
    pub fn new(gpu: &Gpu, source: &str, format: wgpu::TextureFormat) -> Self {
        let source = &[include_str!("fullscreen.wgsl"), source].concat();
        let program = Program { source, fragment: Some("fragment"), ..Default::default() };
        Self(gpu.compile(program, Some(format), None, 1))
    }

    pub fn run(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &[&TextureView],
        output: &TextureView,
    ) {
        let inputs = Vec::from_iter(inputs.iter().map(|input| BindingResource::TextureView(input)));
        let mut pass = begin_pass(encoder, Some(cleared(output, wgpu::Color::BLACK)), None);
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &gpu.group(&self.0.get_bind_group_layout(0), &inputs), &[]);
        pass.draw(0..3, 0..1);
    }
}
