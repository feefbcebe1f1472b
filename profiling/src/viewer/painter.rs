//! Paints egui with wgpu 30. It stands in for egui-wgpu, whose release for puffin_egui's egui needs wgpu 27.

use std::collections::HashMap;

use egui::epaint::{ClippedPrimitive, ImageDelta, Primitive, Vertex};
use egui::{ImageData, Pos2, Rect, TextureId, TexturesDelta, Vec2, vec2};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

use crate::Gpu;

/// The name by which egui shows the scene's picture.
pub const PICTURE: TextureId = TextureId::User(0);

/// One frame of egui's triangles.
pub struct Drawing {
    pub primitives: Vec<ClippedPrimitive>,
    /// Pixels to the point.
    pub scale: f32,
}

pub struct Painter {
    pipelines: HashMap<TextureFormat, wgpu::RenderPipeline>,
    textures: HashMap<TextureId, TextureView>,
    /// egui frees a texture in the last frame that paints it.
    expiring: Vec<TextureId>,
    sampler: wgpu::Sampler,
}

impl Painter {
    pub fn new(device: &wgpu::Device) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let sampler =
            wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        let sampler = device.create_sampler(&sampler);
        Self { pipelines: HashMap::new(), textures: HashMap::new(), expiring: Vec::new(), sampler }
    }

    pub fn set_picture(&mut self, picture: Option<TextureView>) {
        self.textures.extend(picture.map(|view| (PICTURE, view)));
    }

    /// Call it for every frame of egui's, painted or not: each change is sent only once.
    pub fn update_textures(&mut self, gpu: &Gpu, delta: TexturesDelta) {
        for id in std::mem::replace(&mut self.expiring, delta.free) {
            self.textures.remove(&id);
        }
        for (id, ImageDelta { image: ImageData::Color(image), pos, .. }) in delta.set {
            let [width, height] = image.size.map(|side| side as u32);
            let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            if pos.is_none() {
                self.textures.insert(id, new_texture(&gpu.device, size));
            }
            let [x, y] = pos.unwrap_or_default().map(|side| side as u32);
            let whole = self.textures[&id].texture().as_image_copy();
            let patch = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..whole };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
            gpu.queue.write_texture(patch, image.as_raw(), layout, size);
        }
    }

    /// Clears `target`, which must not have an sRGB format, paints in it, and submits.
    pub fn paint(&mut self, gpu: &Gpu, drawing: &Drawing, target: &TextureView) {
        puffin::profile_scope!("paint");
        let (format, size) = (target.texture().format().remove_srgb_suffix(), target.texture().size());
        self.pipelines.entry(format).or_insert_with(|| new_pipeline(&gpu.device, format));
        let mut encoder = gpu.encoder();
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("egui"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), ..Default::default() },
            })],
            ..Default::default()
        });
        let size = vec2(size.width as f32, size.height as f32);
        self.draw(&gpu.device, &mut pass, &self.pipelines[&format], drawing, size);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    fn draw(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        Drawing { primitives, scale }: &Drawing,
        size: Vec2,
    ) {
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&BufferInitDescriptor { label: Some("egui"), contents, usage })
        };
        let place =
            |vertex: &Vertex| Vertex { pos: (vertex.pos.to_vec2() * *scale / size).to_pos2(), ..*vertex };
        pass.set_pipeline(pipeline);
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let clip = (*clip_rect * *scale).intersect(Rect::from_min_size(Pos2::ZERO, size));
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            if !clip.is_positive() || mesh.indices.is_empty() {
                continue;
            }
            let [left, top, right, bottom] =
                [clip.min.x, clip.min.y, clip.max.x, clip.max.y].map(|edge| edge.round() as u32);
            let vertices: Vec<_> = mesh.vertices.iter().map(place).collect();
            let vertices = buffer(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX);
            let indices = buffer(bytemuck::cast_slice(&mesh.indices), BufferUsages::INDEX);
            pass.set_scissor_rect(left, top, right - left, bottom - top);
            pass.set_bind_group(0, &self.bind(device, pipeline, texture), &[]);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..mesh.indices.len() as u32, 0, 0..1);
        }
    }

    fn bind(
        &self,
        device: &wgpu::Device,
        pipeline: &wgpu::RenderPipeline,
        view: &TextureView,
    ) -> wgpu::BindGroup {
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("egui"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: BindingResource::TextureView(view) },
                wgpu::BindGroupEntry { binding: 1, resource: BindingResource::Sampler(&self.sampler) },
            ],
        })
    }
}

fn new_texture(device: &wgpu::Device, size: wgpu::Extent3d) -> TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("egui"),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: TextureFormat::Rgba8Unorm,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn new_pipeline(device: &wgpu::Device, format: TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("painter.wgsl"));
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("egui"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
