//! The one accessor reader: every component type, normalised or not, interleaved or sparse.
//!
//! Everything is read as `f32`, indices too: it holds whole numbers exactly far beyond the vertex limit.

use gltf::json::accessor::{ComponentType, sparse::Sparse};
use gltf::json::buffer::View;
use gltf::json::validation::USize64;
use gltf::json::{Accessor, Index};

use super::document::{Document, item, known, size};
use super::{At, invalid};
use crate::Result;
use crate::error::{ensure, within_limit};

/// In one accessor. Up to here, every index of an element is exact as an `f32`.
const MAX_NUMBERS: usize = 1 << f32::MANTISSA_DIGITS;
/// Sparse morph targets are mostly zeros, which are cheap where other data has vouched for their count.
const EXPECTED_ZEROS_PER_NUMBER: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Format {
    component: ComponentType,
    normalized: bool,
}

impl Document<'_> {
    /// The number of components in each of an accessor's elements.
    pub fn width(&self, index: Index<Accessor>) -> Result<usize> {
        Ok(known(item(&self.json.accessors, index, "accessor")?.type_, "accessor type")?.multiplicity())
    }

    /// An accessor whose elements must have `width` components.
    pub fn accessor(&self, index: Index<Accessor>, width: usize) -> Result<&Accessor> {
        let found = self.width(index)?;
        ensure!(found == width, "accessor {index} has {found} components, where {width} are needed");
        Ok(&self.json.accessors[index.value()])
    }

    /// An accessor's elements: at least one, and all finite.
    pub fn read<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        self.decode(self.accessor(index, N)?, 1).at(format_args!("accessor {index}"))
    }

    /// Like [`Self::read`], for an accessor that must have `count` elements.
    pub fn read_exactly<const N: usize>(
        &self,
        index: Index<Accessor>,
        count: usize,
    ) -> Result<Vec<[f32; N]>> {
        let accessor = self.accessor(index, N)?;
        let found = size(accessor.count);
        ensure!(found == count, "accessor {index} has {found} elements, where {count} are needed");
        self.decode(accessor, EXPECTED_ZEROS_PER_NUMBER).at(format_args!("accessor {index}"))
    }

    fn decode<const N: usize>(&self, accessor: &Accessor, zeros_per_number: usize) -> Result<Vec<[f32; N]>> {
        let count = size(accessor.count);
        ensure!(count > 0, "it is empty");
        within_limit("elements", count, MAX_NUMBERS / N)?;
        let format = Format::of(accessor)?;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset.unwrap_or_default(), count, format)?,
            None => self.spend((count * N).div_ceil(zeros_per_number)).map(|()| vec![[0.0; N]; count])?,
        };
        if let Some(sparse) = &accessor.sparse {
            self.overlay(sparse, format, &mut elements).at("sparse data")?;
        }
        check_finite(elements)
    }

    fn overlay<const N: usize>(
        &self,
        sparse: &Sparse,
        format: Format,
        elements: &mut [[f32; N]],
    ) -> Result<()> {
        let Sparse { count, indices, values, .. } = sparse;
        ensure!(size(*count) <= elements.len(), "it has more values than the accessor has elements");
        let component = known(indices.component_type, "component type")?.0;
        let index_format = Format { component, normalized: false };
        let indices = self.elements(indices.buffer_view, indices.byte_offset, size(*count), index_format)?;
        let values = self.elements(values.buffer_view, values.byte_offset, size(*count), format)?;
        for ([index], value) in indices.into_iter().zip(values) {
            elements[index_below(index, elements.len(), "element")?] = value;
        }
        Ok(())
    }

    fn elements<const N: usize>(
        &self,
        view: Index<View>,
        offset: USize64,
        count: usize,
        format: Format,
    ) -> Result<Vec<[f32; N]>> {
        let (bytes, stride) = self.view(view)?;
        let bytes = bytes.get(size(offset)..).unwrap_or_default();
        let step = format.component.size();
        let (packed, stride) = (N * step, stride.unwrap_or(N * step));
        ensure!(
            stride >= packed,
            "buffer view {view} has a stride of {stride} for elements of {packed} bytes"
        );
        let room = bytes.len().checked_sub(packed).map_or(0, |spare| spare / stride + 1);
        ensure!(count <= room, "it has {count} elements, and buffer view {view} has room for {room}");
        self.spend(count * N)?;
        let element = |bytes: &[u8]| std::array::from_fn(|lane| format.number(&bytes[lane * step..]));
        Ok(bytes.chunks(stride).take(count).map(element).collect())
    }
}

impl Format {
    pub fn of(accessor: &Accessor) -> Result<Self> {
        let component = known(accessor.component_type, "component type")?.0;
        Ok(Self { component, normalized: accessor.normalized })
    }

    fn number(self, bytes: &[u8]) -> f32 {
        let two = || [bytes[0], bytes[1]];
        let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
        self.scale(match self.component {
            ComponentType::I8 => bytes[0].cast_signed().into(),
            ComponentType::U8 => bytes[0].into(),
            ComponentType::I16 => i16::from_le_bytes(two()).into(),
            ComponentType::U16 => u16::from_le_bytes(two()).into(),
            ComponentType::U32 => u32::from_le_bytes(four()) as f32,
            ComponentType::F32 => f32::from_le_bytes(four()),
        })
    }

    /// What a stored number stands for.
    pub fn scale(self, stored: f32) -> f32 {
        let full_scale: f32 = match self.component {
            ComponentType::I8 => i8::MAX.into(),
            ComponentType::U8 => u8::MAX.into(),
            ComponentType::I16 => i16::MAX.into(),
            ComponentType::U16 => u16::MAX.into(),
            ComponentType::U32 => u32::MAX as f32,
            ComponentType::F32 => return stored,
        };
        if self.normalized { (stored / full_scale).max(-1.0) } else { stored }
    }
}

pub(super) fn check_finite<const N: usize>(elements: Vec<[f32; N]>) -> Result<Vec<[f32; N]>> {
    match elements.as_flattened().iter().position(|number| !number.is_finite()) {
        Some(at) => Err(invalid(format_args!("element {} is not finite", at / N))),
        None => Ok(elements),
    }
}

/// A number from an accessor, as an index into `count` things of some `kind`.
pub(super) fn index_below(number: f32, count: usize, kind: &str) -> Result<usize> {
    let index = number as usize;
    ensure!(index < count && index as f32 == number, "{kind} {number} is out of range: there are {count}");
    Ok(index)
}
