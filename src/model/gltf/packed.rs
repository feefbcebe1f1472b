//! Buffer views packed with meshopt's codecs.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use gltf::json::validation::USize64;
use gltf::json::{Buffer, Index, buffer::View};
use serde::Deserialize;

use super::document::size;
use super::invalid;
use crate::Result;
use crate::error::ensure;

/// The second adds a newer bitstream and the colour filter to the first.
pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Where a view's packed bytes are, and how to unpack them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Packed {
    pub buffer: Index<Buffer>,
    #[serde(default)]
    pub byte_offset: USize64,
    pub byte_length: USize64,
    byte_stride: usize,
    count: USize64,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Packed {
    /// `None` for a plain view. Without the feature every view is plain, and is read from its fallback buffer.
    pub fn of(view: &View) -> Result<Option<Self>> {
        let extensions = view.extensions.as_ref().filter(|_| cfg!(feature = "meshopt"));
        let found = extensions.and_then(|all| EXTENSIONS.iter().find_map(|&name| all.others.get(name)));
        found.map(Self::deserialize).transpose().map_err(invalid)
    }

    pub fn unpacked_bytes(&self) -> usize {
        size(self.count).saturating_mul(self.byte_stride)
    }

    /// The C++ decoders abort on a stride or count that the extension forbids, so none may reach them.
    pub fn unpack(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let (count, stride) = (size(self.count), self.byte_stride);
        match (self.mode, self.filter, stride) {
            (Mode::Attributes, filter, 4..=256) if stride.is_multiple_of(4) => {
                let mut words = ATTRIBUTE_DECODERS[stride / 4 - 1](bytes, count).map_err(damaged)?;
                filter.undo(&mut words, stride)?;
                Ok(cast_slice(&words).to_vec())
            }
            (Mode::Triangles | Mode::Indices, Filter::None, 2) => self.indices::<u16>(bytes),
            (Mode::Triangles | Mode::Indices, Filter::None, 4) => self.indices::<u32>(bytes),
            (mode, filter, _) => Err(invalid(format_args!(
                "meshopt's mode {mode:?} cannot have filter {filter:?} and a stride of {stride}"
            ))),
        }
    }

    fn indices<T: meshopt::IndexType + Pod>(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let count = size(self.count);
        let indices: Vec<T> = match self.mode {
            Mode::Triangles => {
                ensure!(count.is_multiple_of(3), "{count} indices do not make whole triangles");
                meshopt::decode_index_buffer(bytes, count)
            }
            _ => meshopt::decode_index_sequence(bytes, count),
        }
        .map_err(damaged)?;
        Ok(cast_slice(&indices).to_vec())
    }
}

impl Filter {
    fn undo(self, words: &mut [u32], stride: usize) -> Result<()> {
        match (self, stride) {
            (Self::None, _) => {}
            (Self::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
            (Self::Octahedral, 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
            (Self::Quaternion, 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
            (Self::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
            (Self::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
            (Self::Color, 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
            _ => return Err(invalid(format_args!("filter {self:?} cannot have a stride of {stride}"))),
        }
        Ok(())
    }
}

fn damaged(error: meshopt::Error) -> crate::Error {
    invalid(format_args!("its meshopt data is damaged: {error}"))
}

type AttributeDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

macro_rules! decoders {
    ($($words:literal)*) => { [$(decode_attributes::<$words>),*] };
}

/// The safe binding takes the stride from a type, so each stride has a function of its own.
const ATTRIBUTE_DECODERS: [AttributeDecoder; 64] = decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);

fn decode_attributes<const WORDS: usize>(bytes: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    /// Long arrays lack `Default`.
    #[derive(Clone)]
    #[repr(transparent)]
    struct Element<const WORDS: usize>([u32; WORDS]);

    impl<const WORDS: usize> Default for Element<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }

    let elements = meshopt::decode_vertex_buffer::<Element<WORDS>>(bytes, count)?;
    Ok(elements.into_iter().map(|element| element.0).collect::<Vec<_>>().into_flattened())
}
