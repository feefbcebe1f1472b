//! wgpu descriptors that more than one module fills in.

use wgpu::BufferUsages;

/// Invocations in every workgroup.
pub(crate) const GROUP_SIZE: u32 = 64;

pub(crate) fn module(device: &wgpu::Device, label: &str, source: String) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

pub(crate) fn compute_pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    entry_point: &str,
    layout: Option<&wgpu::PipelineLayout>,
    constants: &[(&str, f64)],
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(&format!("pelage {entry_point}")),
        layout,
        module,
        entry_point: Some(entry_point),
        compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
        cache: None,
    })
}

pub(crate) fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("pelage"), layout, entries: &entries })
}

pub(crate) fn largest_binding(device: &wgpu::Device) -> u64 {
    let limits = device.limits();
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
}

pub(crate) fn new_buffer(device: &wgpu::Device, what: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let label = format!("pelage {what}");
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(&label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// Of a 2D texture or array with no mips.
pub(crate) fn texture(
    label: &str,
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// Swaps a buffer of under `size` bytes for an empty one with room to spare. Returns whether it did.
pub(crate) fn grow(device: &wgpu::Device, buffer: &mut wgpu::Buffer, what: &str, size: u64) -> bool {
    let too_small = buffer.size() < size;
    if too_small {
        let roomy = (size + size / 4).min(largest_binding(device)) & !3;
        *buffer = new_buffer(device, what, roomy, buffer.usage());
    }
    too_small
}
