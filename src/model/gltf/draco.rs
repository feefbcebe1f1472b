//! Primitives packed with Draco.

use std::collections::BTreeMap;
use std::panic::catch_unwind;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{Accessor, Index, buffer::View};
use serde::Deserialize;

use super::accessor::{Format, check_finite, index_below};
use super::container::DRACO;
use super::document::Document;
use super::invalid;
use crate::Result;
use crate::error::{ensure, within_limit};
use crate::model::mesh::{MAX_TRIANGLES, MAX_VERTICES};

const MAX_DECODED_BYTES: u64 = 128 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    buffer_view: Index<View>,
    /// The id in the stream of each packed attribute.
    attributes: BTreeMap<String, u32>,
}

/// A decoded primitive. Its counts stand, since exporters leave those from before packing in the accessors.
pub(super) struct Draco {
    mesh: Mesh,
    ids: BTreeMap<String, u32>,
}

impl Draco {
    pub fn of(document: &Document, primitive: &Primitive) -> Result<Option<Self>> {
        let Some(extension) = primitive.extensions.as_ref().and_then(|all| all.others.get(DRACO)) else {
            return Ok(None);
        };
        let extension = Extension::deserialize(extension).map_err(invalid)?;
        let (bytes, _) = document.view(extension.buffer_view)?;
        // The decoder is young, and a fault in it must not take the host down.
        let mesh = catch_unwind(|| decode(bytes)).unwrap_or_else(|_| Err(invalid("the decoder failed")))?;
        within_limit("vertices", mesh.num_points(), MAX_VERTICES)?;
        let decoded: usize =
            (0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data_size()).sum();
        document.spend((bytes.len() + decoded) / size_of::<f32>() + mesh.num_faces() * 3)?;
        Ok(Some(Self { mesh, ids: extension.attributes }))
    }

    pub fn triangles(&self) -> Result<Vec<[u32; 3]>> {
        let triangles: Vec<_> = self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect();
        for &corner in triangles.as_flattened() {
            index_below(corner as f32, self.mesh.num_points(), "vertex")?;
        }
        Ok(triangles)
    }

    /// `None` for an attribute that is stored plainly, beside the stream.
    pub fn attribute<const N: usize>(
        &self,
        document: &Document,
        semantic: &Semantic,
        accessor: Index<Accessor>,
    ) -> Result<Option<Vec<[f32; N]>>> {
        let Some(&id) = self.ids.get(&semantic.to_string()) else { return Ok(None) };
        let format = Format::of(document.accessor(accessor, N)?)?;
        let missing = || invalid(format_args!("the Draco stream has no attribute {id}"));
        let attribute = self.mesh.attribute_by_unique_id(id).ok_or_else(missing)?;
        let width = usize::from(attribute.num_components());
        ensure!(width == N, "Draco attribute {id} has {width} components, where {N} are needed");
        ensure!(self.mesh.num_points() > 0, "the Draco stream is empty");
        document.spend(self.mesh.num_points() * N)?;
        let mut numbers = attribute.read_f32s(self.mesh.num_points(), N);
        if attribute.data_type() != DataType::Float32 {
            numbers.iter_mut().for_each(|number| *number = format.scale(*number));
        }
        check_finite(numbers.as_chunks().0.to_vec()).map(Some)
    }
}

fn decode(bytes: &[u8]) -> Result<Mesh> {
    let limits = DecodeLimits::default()
        .with_max_points(MAX_VERTICES as u64)
        .with_max_faces(MAX_TRIANGLES as u64)
        .with_max_decoded_bytes(MAX_DECODED_BYTES);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
        .map_err(invalid)?;
    Ok(mesh)
}
