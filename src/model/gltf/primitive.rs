//! A primitive's attributes and triangles, however they are stored.

use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::At;
use super::accessor::index_below;
use super::document::{Document, item, known, size};
#[cfg(feature = "draco")]
use super::draco::Draco;
use crate::Result;
use crate::error::within_limit;
use crate::model::mesh::{MAX_TRIANGLES, MAX_VERTICES};

pub(super) struct Primitive<'a> {
    pub document: &'a Document<'a>,
    pub json: &'a mesh::Primitive,
    pub positions: Vec<[f32; 3]>,
    #[cfg(feature = "draco")]
    draco: Option<Draco>,
}

impl<'a> Primitive<'a> {
    /// `None` for one without positions.
    pub fn open(document: &'a Document, json: &'a mesh::Primitive) -> Result<Option<Self>> {
        let mut primitive = Self {
            document,
            json,
            positions: Vec::new(),
            #[cfg(feature = "draco")]
            draco: Draco::of(document, json).at("Draco data")?,
        };
        let Some(positions) = primitive.read(Semantic::Positions, None)? else { return Ok(None) };
        within_limit("vertices", positions.len(), MAX_VERTICES)?;
        primitive.positions = positions;
        Ok(Some(primitive))
    }

    pub fn accessor(&self, semantic: &Semantic) -> Option<Index<Accessor>> {
        self.json.attributes.get(&Checked::Valid(semantic.clone())).copied()
    }

    /// One element for each position.
    pub fn attribute<const N: usize>(&self, semantic: Semantic) -> Result<Option<Vec<[f32; N]>>> {
        self.read(semantic, Some(self.positions.len()))
    }

    /// An attribute of one, three or four components, filled up with ones.
    pub fn padded(&self, semantic: Semantic) -> Result<Option<Vec<[f32; 4]>>> {
        fn pad<const N: usize>(elements: Vec<[f32; N]>) -> Vec<[f32; 4]> {
            let pad = |element: &[f32; N]| std::array::from_fn(|lane| *element.get(lane).unwrap_or(&1.0));
            elements.iter().map(pad).collect()
        }

        Ok(match self.width(&semantic)? {
            Some(1) => self.attribute::<1>(semantic)?.map(pad),
            Some(3) => self.attribute::<3>(semantic)?.map(pad),
            _ => self.attribute(semantic)?,
        })
    }

    pub fn width(&self, semantic: &Semantic) -> Result<Option<usize>> {
        self.accessor(semantic).map(|index| self.document.width(index).at(semantic.to_string())).transpose()
    }

    fn read<const N: usize>(
        &self,
        semantic: Semantic,
        count: Option<usize>,
    ) -> Result<Option<Vec<[f32; N]>>> {
        let read = |accessor| {
            #[cfg(feature = "draco")]
            if let Some(draco) = &self.draco
                && let Some(elements) = draco.attribute(self.document, &semantic, accessor)?
            {
                let (found, needed) = (elements.len(), count.unwrap_or(elements.len()));
                crate::error::ensure!(
                    found == needed,
                    "Draco has {found} elements, where {needed} are needed"
                );
                return Ok(elements);
            }
            match count {
                Some(count) => self.document.read_exactly(accessor, count),
                None => self.document.read(accessor),
            }
        };
        self.accessor(&semantic).map(read).transpose().at(semantic.to_string())
    }

    pub fn triangles(&self) -> Result<Vec<[u32; 3]>> {
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.draco {
            return draco.triangles();
        }
        let corners = self.corners()?;
        let runs = corners.array_windows();
        Ok(match known(self.json.mode, "primitive mode")? {
            Mode::Triangles => corners.as_chunks().0.to_vec(),
            Mode::TriangleStrip => runs
                .enumerate()
                .map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] })
                .collect(),
            Mode::TriangleFan => runs.map(|&[_, b, c]| [b, c, corners[0]]).collect(),
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
        })
    }

    fn corners(&self) -> Result<Vec<u32>> {
        let vertices = self.positions.len();
        let Some(indices) = self.json.indices else { return Ok((0..vertices as u32).collect()) };
        let count = size(item(&self.document.json.accessors, indices, "accessor")?.count);
        within_limit("indices", count, 3 * MAX_TRIANGLES)?;
        let corner = |[number]: [f32; 1]| index_below(number, vertices, "vertex").map(|index| index as u32);
        self.document.read(indices)?.into_iter().map(corner).collect()
    }
}
