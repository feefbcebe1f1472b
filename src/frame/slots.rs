//! What the shaders bind, and how.

use wgpu::{BindingType, BufferBindingType, ShaderStages, TextureSampleType, TextureViewDimension};

pub(super) const FINS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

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
    Needs,
    /// One buffer: as a uniform, and as it is written.
    Profiles,
    NewProfiles,
    Pattern,
    Maps,
    /// One texture: as it is read, and as it is written. A buffer would take one of the host's storage slots.
    Fins,
    NewFins,
    Textures,
    Sampler,
}

/// What the draw stages bind.
pub(super) const DRAW_SLOTS: [Slot; 15] = {
    use Slot::*;
    [
        View,
        Coats,
        Creatures,
        Joints,
        Vertices,
        Entries,
        Poses,
        Batches,
        CountedModel,
        Profiles,
        Pattern,
        Maps,
        Fins,
        Textures,
        Sampler,
    ]
};

impl Slot {
    pub fn for_draw(self) -> wgpu::BindGroupLayoutEntry {
        use Slot::*;
        let visibility = match self {
            View | Coats | Profiles | Maps => ShaderStages::VERTEX_FRAGMENT,
            CountedModel | Pattern | Textures | Sampler => ShaderStages::FRAGMENT,
            _ => ShaderStages::VERTEX,
        };
        let ty = match self {
            Batches => BindingType::Buffer {
                ty: BufferBindingType::Uniform,
                has_dynamic_offset: true,
                min_binding_size: None,
            },
            Entries => buffer(BufferBindingType::Storage { read_only: true }),
            _ => self.binding_type(),
        };
        wgpu::BindGroupLayoutEntry { binding: self as u32, visibility, ty, count: None }
    }

    pub fn for_compute(self) -> wgpu::BindGroupLayoutEntry {
        let (visibility, ty) = (ShaderStages::COMPUTE, self.binding_type());
        wgpu::BindGroupLayoutEntry { binding: self as u32, visibility, ty, count: None }
    }

    fn binding_type(self) -> BindingType {
        use Slot::*;
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        match self {
            View | Coats | CountedModel | Profiles => buffer(BufferBindingType::Uniform),
            Creatures | Joints | Vertices | Poses | Models | Levels | Indices => {
                buffer(BufferBindingType::Storage { read_only: true })
            }
            Pattern => texture(TextureSampleType::Uint, TextureViewDimension::D3),
            Sampler => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            Maps | Textures => {
                texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array)
            }
            Fins => texture(TextureSampleType::Uint, TextureViewDimension::D2),
            NewFins => BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: FINS_FORMAT,
                view_dimension: TextureViewDimension::D2,
            },
            _ => buffer(BufferBindingType::Storage { read_only: false }),
        }
    }
}

fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}
