//! An array that lives on both sides: edited on the CPU, and sent to a GPU buffer that grows by itself.

use std::ops::{Deref, Range};

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::Result;
use crate::error::within_limit;

pub(crate) struct Array<T> {
    items: Vec<T>,
    /// The items that the GPU has not seen.
    edited: Option<Range<usize>>,
    /// What the items are, for labels and errors.
    what: &'static str,
    limit: usize,
    pub buffer: wgpu::Buffer,
}

impl<T: Pod> Array<T> {
    /// An array that may grow to the largest storage binding.
    pub fn new(device: &wgpu::Device, what: &'static str, usage: BufferUsages) -> Self {
        let buffer = new_buffer(device, what, size_of::<T>() as u64, usage | BufferUsages::STORAGE);
        let limit = (largest_binding(device) / size_of::<T>() as u64) as usize;
        Self { items: Vec::new(), edited: None, what, limit, buffer }
    }

    /// An array in a uniform buffer, whose size the shader fixes.
    pub fn uniform(device: &wgpu::Device, what: &'static str, limit: usize) -> Self {
        let buffer = new_buffer(device, what, (limit * size_of::<T>()) as u64, BufferUsages::UNIFORM);
        Self { items: Vec::new(), edited: None, what, limit, buffer }
    }

    pub fn at_most(self, limit: usize) -> Self {
        Self { limit: self.limit.min(limit), ..self }
    }

    pub fn check_room(&self, more: usize) -> Result<()> {
        within_limit(self.what, self.items.len() + more, self.limit)
    }

    /// Appends `items`, and returns the index of the first.
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> u32 {
        let first = self.items.len();
        self.items.extend(items);
        self.touch(first..self.items.len());
        first as u32
    }

    pub fn edit(&mut self, first: u32, count: usize) -> &mut [T] {
        let range = first as usize..first as usize + count;
        self.touch(range.clone());
        &mut self.items[range]
    }

    pub fn set(&mut self, index: u32, item: T) {
        self.edit(index, 1)[0] = item;
    }

    pub fn swap_remove(&mut self, index: u32) {
        self.items.swap_remove(index as usize);
        self.touch(index as usize..index as usize + 1);
    }

    pub fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) {
        if grow(device, &mut self.buffer, self.what, size_of_val(self.items.as_slice()) as u64) {
            self.edited = Some(0..self.items.len());
        }
        let Some(Range { start, end }) = self.edited.take() else { return };
        if let Some(items @ [_, ..]) = self.items.get(start..end.min(self.items.len())) {
            queue.write_buffer(&self.buffer, (start * size_of::<T>()) as u64, bytemuck::cast_slice(items));
        }
    }

    fn touch(&mut self, range: Range<usize>) {
        let Range { start, end } = self.edited.take().unwrap_or(range.clone());
        self.edited = Some(start.min(range.start)..end.max(range.end));
    }
}

impl<T> Deref for Array<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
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

/// Swaps a buffer of under `size` bytes for an empty one with room to spare. Returns whether it did.
pub(crate) fn grow(device: &wgpu::Device, buffer: &mut wgpu::Buffer, what: &str, size: u64) -> bool {
    let too_small = buffer.size() < size;
    if too_small {
        let roomy = (size + size / 2).min(largest_binding(device)) & !3;
        *buffer = new_buffer(device, what, roomy, buffer.usage());
    }
    too_small
}
