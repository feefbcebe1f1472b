//! A parsed file: its JSON, its buffers, and checked ways into both.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use gltf::json::validation::{Checked, USize64};
use gltf::json::{self, Index};

use super::images::Decoder;
use super::packed::Packed;
use super::uri::Resolver;
use super::{At, container, invalid};
use crate::Result;
use crate::error::{ensure, within_limit};

/// A file may unpack to this many numbers, and [`NUMBERS_PER_BYTE`] more for each byte of its buffers.
const FREE_NUMBERS: usize = 1 << 24;
const NUMBERS_PER_BYTE: usize = 16;
const MAX_NUMBERS: usize = 1 << 27;
/// In all of the views that meshopt packed.
const MAX_UNPACKED_BYTES: usize = 128 << 20;

pub(super) struct Document<'a> {
    pub json: json::Root,
    pub resolver: Resolver,
    pub decoder: Decoder,
    /// A `.glb`'s own chunk, which is buffer 0 where that has no URI.
    binary: Option<Cow<'a, [u8]>>,
    /// `None` for that chunk, and for buffers that no view is read from.
    fetched: Vec<Option<Rc<Vec<u8>>>>,
    /// For each view, if it is packed: how, and its bytes once they are wanted.
    packed: Vec<Option<(Packed, OnceCell<Vec<u8>>)>>,
    unpacked_bytes: Cell<usize>,
    numbers_left: Cell<usize>,
    warnings: RefCell<BTreeSet<String>>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], resolver: Resolver) -> Result<Self> {
        let (json, binary) = container::open(bytes)?;
        let (mut packed, mut wanted) = (Vec::new(), BTreeSet::new());
        for (index, view) in json.buffer_views.iter().enumerate() {
            let packing = Packed::of(view).at(format_args!("buffer view {index}"))?;
            // This leaves out the fallback buffers of packed views, which need not exist.
            wanted.insert(packing.as_ref().map_or(view.buffer, |packing| packing.buffer).value());
            packed.push(packing.map(|packing| (packing, OnceCell::new())));
        }
        let fetch = |(index, buffer): (usize, &json::Buffer)| {
            let uri = buffer.uri.as_ref().filter(|_| wanted.contains(&index));
            uri.map(|uri| resolver.fetch(uri)).transpose().at(format_args!("buffer {index}"))
        };
        let fetched: Vec<_> = json.buffers.iter().enumerate().map(fetch).collect::<Result<_>>()?;
        let distinct: BTreeSet<_> =
            fetched.iter().flatten().map(|bytes| (bytes.as_ptr(), bytes.len())).collect();
        let size = distinct.iter().map(|&(_, length)| length).sum::<usize>()
            + binary.as_ref().map_or(0, |binary| binary.len());
        Ok(Self {
            json,
            resolver,
            decoder: Decoder::default(),
            binary,
            fetched,
            packed,
            unpacked_bytes: Cell::new(0),
            numbers_left: size
                .saturating_mul(NUMBERS_PER_BYTE)
                .saturating_add(FREE_NUMBERS)
                .min(MAX_NUMBERS)
                .into(),
            warnings: RefCell::default(),
        })
    }

    /// A buffer view's bytes, and its stride if it states one.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.json.buffer_views, index, "buffer view")?;
        let bytes = match &self.packed[index.value()] {
            Some((packed, cache)) => self.unpack(packed, cache),
            None => self.range(view.buffer, view.byte_offset.unwrap_or_default(), view.byte_length),
        };
        Ok((bytes.at(format_args!("buffer view {index}"))?, view.byte_stride.map(|stride| stride.0)))
    }

    fn range(&self, index: Index<json::Buffer>, offset: USize64, length: USize64) -> Result<&[u8]> {
        let fetched = item(&self.fetched, index, "buffer")?.as_deref().map(Vec::as_slice);
        let buffer = fetched.or(self.binary.as_deref().filter(|_| index.value() == 0));
        let buffer = buffer.ok_or_else(|| invalid(format_args!("buffer {index} has no data")))?;
        let bytes = buffer.get(size(offset)..).and_then(|tail| tail.get(..size(length)));
        bytes.ok_or_else(|| invalid(format_args!("it runs past the end of buffer {index}")))
    }

    fn unpack<'s>(&self, packed: &Packed, cache: &'s OnceCell<Vec<u8>>) -> Result<&'s [u8]> {
        if let Some(bytes) = cache.get() {
            return Ok(bytes);
        }
        self.unpacked_bytes.update(|total| total.saturating_add(packed.unpacked_bytes()));
        within_limit("bytes unpacked from meshopt", self.unpacked_bytes.get(), MAX_UNPACKED_BYTES)?;
        let bytes = packed.unpack(self.range(packed.buffer, packed.byte_offset, packed.byte_length)?)?;
        Ok(cache.get_or_init(|| bytes))
    }

    /// Pays for work before it is done. A few bytes can name the same data over and over, or an accessor
    /// of countless zeros; this keeps time and memory in proportion to the file.
    pub fn spend(&self, numbers: usize) -> Result<()> {
        ensure!(numbers <= self.numbers_left.get(), "the file unpacks to far more data than it holds");
        self.numbers_left.update(|left| left - numbers);
        Ok(())
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.warnings.borrow_mut().insert(message.into());
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings.into_inner().into_iter().collect()
    }
}

/// `list[index]`, or an error that names the `kind` of thing missing.
pub(super) fn item<'a, T, U>(list: &'a [T], index: Index<U>, kind: &str) -> Result<&'a T> {
    let missing = || invalid(format_args!("there is no {kind} {index}: the file has {}", list.len()));
    list.get(index.value()).ok_or_else(missing)
}

/// The value of an enumeration, if it is one that glTF defines.
pub(super) fn known<T>(value: Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(invalid(format_args!("unknown {what}"))),
    }
}

/// Saturates, so that a size too great for this machine fails the next range check.
pub(super) fn size(value: USize64) -> usize {
    value.0.try_into().unwrap_or(usize::MAX)
}
