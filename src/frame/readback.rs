//! A copy of some buffers on its way to the CPU, which never waits for it.

use std::sync::{Arc, OnceLock};

use bytemuck::Pod;

use crate::plumbing::new_buffer;

pub(super) struct Readback {
    buffer: wgpu::Buffer,
    /// Where each source's copy starts.
    starts: Vec<u64>,
    mapped: Arc<OnceLock<()>>,
}

impl Readback {
    pub fn record(
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        sources: &[&wgpu::Buffer],
    ) -> Self {
        let size = |sources: &[&wgpu::Buffer]| sources.iter().map(|source| source.size()).sum();
        let starts: Vec<_> = (0..sources.len()).map(|index| size(&sources[..index])).collect();
        let buffer = new_buffer(device, "readback", size(sources), wgpu::BufferUsages::MAP_READ);
        for (source, &start) in sources.iter().zip(&starts) {
            encoder.copy_buffer_to_buffer(source, 0, &buffer, start, source.size());
        }
        let mapped = Arc::new(OnceLock::new());
        let signal = Arc::clone(&mapped);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| _ = signal.set(()));
        Self { buffer, starts, mapped }
    }

    /// The value `offset` bytes into one of the sources, if the copy has arrived.
    pub fn get<T: Pod>(&self, source: usize, offset: usize) -> Option<T> {
        self.mapped.get()?;
        let bytes = self.buffer.get_mapped_range(..).ok()?;
        Some(bytemuck::pod_read_unaligned(&bytes[self.starts[source] as usize + offset..][..size_of::<T>()]))
    }
}
