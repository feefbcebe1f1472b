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

/// Up to here, every index of an element is exact as an `f32`.
const MAX_ELEMENTS: usize = 1 << f32::MANTISSA_DIGITS;

#[derive(Clone, Copy)]
struct Format {
    component: ComponentType,
    normalized: bool,
}

impl Document {
    /// The number of components in each of an accessor's elements.
    pub fn width(&self, index: Index<Accessor>) -> Result<usize> {
        Ok(known(item(&self.json.accessors, index, "accessor")?.type_, "accessor type")?.multiplicity())
    }

    /// An accessor's elements: at least one, and all finite.
    pub fn read<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let width = self.width(index)?;
        ensure!(width == N, "accessor {index} has {width} components, where {N} are needed");
        self.decode(&self.json.accessors[index.value()]).at(format_args!("accessor {index}"))
    }

    /// Like [`Self::read`], for an accessor that must have `count` elements.
    pub fn read_exactly<const N: usize>(
        &self,
        index: Index<Accessor>,
        count: usize,
    ) -> Result<Vec<[f32; N]>> {
        let elements = self.read(index)?;
        ensure!(
            elements.len() == count,
            "accessor {index} has {} elements, where {count} are needed",
            elements.len()
        );
        Ok(elements)
    }

    fn decode<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f32; N]>> {
        let count = size(accessor.count);
        ensure!(count > 0, "it is empty");
        within_limit("elements", count, MAX_ELEMENTS)?;
        let component = known(accessor.component_type, "component type")?.0;
        let format = Format { component, normalized: accessor.normalized };
        let mut elements = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset.unwrap_or_default(), count, format)?,
            None => self.spend(count * N).map(|()| vec![[0.0; N]; count])?,
        };
        if let Some(sparse) = &accessor.sparse {
            self.overlay(sparse, format, &mut elements).at("sparse data")?;
        }
        match elements.as_flattened().iter().position(|number| !number.is_finite()) {
            Some(at) => Err(invalid(format_args!("element {} is not finite", at / N))),
            None => Ok(elements),
        }
    }

    fn overlay<const N: usize>(
        &self,
        sparse: &Sparse,
        format: Format,
        elements: &mut [[f32; N]],
    ) -> Result<()> {
        let Sparse { count, indices, values, .. } = sparse;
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
    fn number(self, bytes: &[u8]) -> f32 {
        let two = || [bytes[0], bytes[1]];
        let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
        let (value, full_scale): (f32, f32) = match self.component {
            ComponentType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
            ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
            ComponentType::I16 => (i16::from_le_bytes(two()).into(), i16::MAX.into()),
            ComponentType::U16 => (u16::from_le_bytes(two()).into(), u16::MAX.into()),
            ComponentType::U32 => (u32::from_le_bytes(four()) as f32, u32::MAX as f32),
            ComponentType::F32 => return f32::from_le_bytes(four()),
        };
        if self.normalized { (value / full_scale).max(-1.0) } else { value }
    }
}

/// A number from an accessor, as an index into `count` things of some `kind`.
pub(super) fn index_below(number: f32, count: usize, kind: &str) -> Result<usize> {
    let index = number as usize;
    ensure!(index < count && index as f32 == number, "{kind} {number} is out of range: there are {count}");
    Ok(index)
}
