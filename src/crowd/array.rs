//! An array that lives on both sides: edited on the CPU, and sent to a GPU buffer that grows by itself.

use std::ops::{Deref, Range};

use bytemuck::Pod;
use range_alloc::RangeAllocator;
use wgpu::BufferUsages;

use crate::error::within_limit;
use crate::plumbing::{grow, largest_binding, new_buffer};
use crate::{Error, Result};

/// Edits are sent in runs of whole pages of about this many bytes: few writes, and little that has not changed.
const PAGE_BYTES: usize = 1 << 15;

pub(crate) struct Array<T> {
    items: Vec<T>,
    /// Whether the GPU has yet to see each page, up to the last that it has not.
    edited: Vec<bool>,
    /// What the items are, for labels and errors.
    what: &'static str,
    space: RangeAllocator<usize>,
    pub buffer: wgpu::Buffer,
}

impl<T: Pod> Array<T> {
    const PAGE: usize = (PAGE_BYTES / size_of::<T>()).next_power_of_two();

    /// An array that may grow to `most` items, or to the largest storage binding.
    pub fn new(device: &wgpu::Device, what: &'static str, usage: BufferUsages, most: usize) -> Self {
        let buffer = new_buffer(device, what, size_of::<T>() as u64, usage | BufferUsages::STORAGE);
        let limit = (largest_binding(device) / size_of::<T>() as u64).min(most as u64) as usize;
        Self { items: Vec::new(), edited: Vec::new(), what, space: RangeAllocator::new(0..limit), buffer }
    }

    /// An array in a uniform buffer, whose size the shader fixes.
    pub fn uniform(device: &wgpu::Device, what: &'static str, limit: usize) -> Self {
        let buffer = new_buffer(device, what, (limit * size_of::<T>()) as u64, BufferUsages::UNIFORM);
        Self { items: Vec::new(), edited: Vec::new(), what, space: RangeAllocator::new(0..limit), buffer }
    }

    /// Appends an item. An array is used either through this and `swap_remove`, or through `insert` and `free`.
    pub fn push(&mut self, item: T) -> Result<u32> {
        within_limit(self.what, self.items.len() + 1, self.space.initial_range().end)?;
        self.items.push(item);
        self.touch(self.items.len() - 1..self.items.len());
        Ok(self.items.len() as u32 - 1)
    }

    /// Whether `insert` would find a place for `count` items.
    pub fn check_room(&mut self, count: usize) -> Result<()> {
        let limit = self.space.initial_range().end;
        let full =
            |_| Error::Limit { what: self.what, wanted: (self.items.len() + count).max(limit + 1), limit };
        let place = self.space.allocate_range(count).map_err(full)?;
        self.space.free_range(place);
        Ok(())
    }

    /// Puts `items` side by side, where others were freed if they fit. Returns the index of the first.
    pub fn insert(&mut self, items: &[T]) -> u32 {
        let place = self.space.allocate_range(items.len()).expect("the caller checked for room");
        self.items.resize(self.items.len().max(place.end), T::zeroed());
        self.edit(place.start as u32, items.len()).copy_from_slice(items);
        place.start as u32
    }

    pub fn free(&mut self, first: u32, count: usize) {
        self.space.free_range(first as usize..first as usize + count);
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
            self.touch(0..self.items.len());
        }
        let mut end = 0;
        for run in self.edited.chunk_by(|a, b| a == b) {
            let start = end;
            end = (start + run.len() * Self::PAGE).min(self.items.len());
            if run[0] && start < end {
                let offset = (start * size_of::<T>()) as u64;
                queue.write_buffer(&self.buffer, offset, bytemuck::cast_slice(&self.items[start..end]));
            }
        }
        self.edited.clear();
    }

    fn touch(&mut self, range: Range<usize>) {
        for page in range.start / Self::PAGE..range.end.div_ceil(Self::PAGE) {
            if page >= self.edited.len() {
                self.edited.resize(page + 1, false);
            }
            self.edited[page] = true;
        }
    }
}

impl<T> Deref for Array<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}
