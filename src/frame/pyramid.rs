//! The host's depth, bound for occlusion with the pyramid that is built over it.

use glam::UVec2;
use wgpu::{BindingResource, BindingType, BufferUsages, TextureUsages};

use super::renderer::Shared;
use super::{Target, gpu};
use crate::Result;
use crate::error::ensure;
use crate::plumbing::{bind_group, grow, new_buffer};

const LEVELS: u32 = 3;

pub(super) struct Pyramid(pub wgpu::Buffer);

impl Pyramid {
    pub fn new(device: &wgpu::Device) -> Self {
        Self(new_buffer(device, "depth pyramid", 4, BufferUsages::STORAGE))
    }

    pub fn layout(target: Target) -> [wgpu::BindGroupLayoutEntry; 2] {
        let depth = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: target.samples > 1,
        };
        let ty = wgpu::BufferBindingType::Storage { read_only: false };
        let cells = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        [(0, depth), (1, cells)].map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty,
            count: None,
        })
    }

    /// `depth` has been checked.
    pub fn bind(&mut self, shared: &Shared, depth: &wgpu::Texture, size: UVec2) -> wgpu::BindGroup {
        let cells =
            (1..=LEVELS).map(|level| size.map(|side| side.div_ceil(gpu::TILE.pow(level))).element_product());
        grow(&shared.device, &mut self.0, "depth pyramid", 4 * cells.map(u64::from).sum::<u64>());
        let view = depth.create_view(&wgpu::TextureViewDescriptor {
            aspect: wgpu::TextureAspect::DepthOnly,
            ..Default::default()
        });
        let resources = [BindingResource::TextureView(&view), self.0.as_entire_binding()];
        bind_group(&shared.device, &shared.depth_layout, (0..).zip(resources))
    }
}

/// Whether `depth` can be the target's depth attachment, with a viewport of `size` at `corner`.
pub(super) fn check_depth(depth: &wgpu::Texture, target: Target, corner: UVec2, size: UVec2) -> Result<()> {
    let (given, wanted) = ((depth.format(), depth.sample_count()), (target.depth, target.samples));
    ensure!(
        given == wanted,
        "the depth texture's format and samples are {given:?}, and the target's {wanted:?}"
    );
    ensure!(
        depth.usage().contains(TextureUsages::TEXTURE_BINDING),
        "a depth texture needs TEXTURE_BINDING usage to hide creatures"
    );
    ensure!(depth.depth_or_array_layers() == 1, "a depth texture must have one layer to hide creatures");
    let whole = UVec2::new(depth.width(), depth.height());
    ensure!(
        corner.saturating_add(size).cmple(whole).all(),
        "a viewport of {size} at {corner} does not fit in a depth texture of {whole}"
    );
    Ok(())
}
