//! A parsed file: its JSON, its buffers, and checked ways into both.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use gltf::json::validation::{Checked, USize64};
use gltf::json::{self, Index, Value};

use super::uri::Resolver;
use super::{At, invalid};
use crate::Result;
use crate::error::ensure;

/// Extensions that a file may require, by prefix. Those for materials and lights only refine a shading
/// that the coat replaces.
const EXTENSIONS: [&str; 4] =
    ["KHR_mesh_quantization", "KHR_texture_transform", "KHR_materials_", "KHR_lights_"];
const GLB_HEADER_BYTES: u32 = 12;
/// A file may unpack to this many numbers, and [`NUMBERS_PER_BYTE`] more for each byte of its buffers.
const FREE_NUMBERS: usize = 1 << 24;
const NUMBERS_PER_BYTE: usize = 16;

pub(super) struct Document {
    pub json: json::Root,
    pub resolver: Resolver,
    buffers: Vec<Rc<[u8]>>,
    numbers_left: Cell<usize>,
    warnings: RefCell<BTreeSet<String>>,
}

impl Document {
    pub fn parse(bytes: &[u8], folder: Option<&Path>) -> Result<Self> {
        let (text, binary) = split_container(bytes).at("damaged .glb")?;
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let json = json::Root::from_slice(text)
            .or_else(|error| parse_tidied(text).ok_or(error))
            .at("not valid glTF")?;
        check_support(&json)?;

        let resolver = Resolver::new(folder);
        let fetch = |(index, buffer): (usize, &json::Buffer)| {
            match (&buffer.uri, &binary) {
                (Some(uri), _) => resolver.fetch(uri),
                (None, Some(binary)) => Ok(binary.clone()),
                (None, None) => Err(invalid("it has no URI, and the file has no binary chunk")),
            }
            .at(format_args!("buffer {index}"))
        };
        let buffers: Vec<_> = json.buffers.iter().enumerate().map(fetch).collect::<Result<_>>()?;
        let distinct: BTreeSet<_> = buffers.iter().map(|buffer| (buffer.as_ptr(), buffer.len())).collect();
        let size: usize = distinct.iter().map(|&(_, length)| length).sum();
        let numbers_left = size.saturating_mul(NUMBERS_PER_BYTE).saturating_add(FREE_NUMBERS).into();
        Ok(Self { json, resolver, buffers, numbers_left, warnings: RefCell::default() })
    }

    /// A buffer view's bytes, and its stride if it states one.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.json.buffer_views, index, "buffer view")?;
        let buffer = item(&self.buffers, view.buffer, "buffer")?;
        let bytes = buffer
            .get(size(view.byte_offset.unwrap_or_default())..)
            .and_then(|tail| tail.get(..size(view.byte_length)))
            .ok_or_else(|| invalid(format_args!("buffer view {index} runs past the end of its buffer")))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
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

/// The JSON text and, in a `.glb`, the binary chunk.
type Chunks<'a> = (Cow<'a, [u8]>, Option<Rc<[u8]>>);

fn split_container(bytes: &[u8]) -> Result<Chunks<'_>> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    // `Glb` subtracts the header from the stated length without looking.
    let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |&length| u32::from_le_bytes(length));
    ensure!(length >= GLB_HEADER_BYTES, "it is shorter than its own header");
    let glb = gltf::Glb::from_slice(bytes).map_err(invalid)?;
    Ok((glb.json, glb.bin.as_deref().map(Rc::from)))
}

/// A second try, for two things that glTF allows and the JSON model does not: a channel that targets no
/// node, and a scene without nodes.
fn parse_tidied(text: &[u8]) -> Option<json::Root> {
    fn list<'a>(object: &'a mut Value, key: &str) -> Option<&'a mut Vec<Value>> {
        object.get_mut(key)?.as_array_mut()
    }

    let mut root: Value = json::deserialize::from_slice(text).ok()?;
    for animation in list(&mut root, "animations").into_iter().flatten() {
        list(animation, "channels")?.retain(|channel| !channel["target"]["node"].is_null());
    }
    for scene in list(&mut root, "scenes").into_iter().flatten() {
        scene.as_object_mut()?.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    json::deserialize::from_value(root).ok()
}

fn check_support(json: &json::Root) -> Result<()> {
    let version = json.asset.min_version.as_ref().unwrap_or(&json.asset.version);
    // Later minor versions stay readable, unless the file says otherwise.
    let readable =
        if json.asset.min_version.is_some() { version == "2.0" } else { version.starts_with("2.") };
    ensure!(readable, "the file needs glTF {version}, and only 2.0 is supported");

    let supported = |name: &str| EXTENSIONS.iter().any(|prefix| name.starts_with(prefix));
    let lacking: Vec<_> =
        json.extensions_required.iter().map(String::as_str).filter(|name| !supported(name)).collect();
    ensure!(lacking.is_empty(), "the file requires unsupported extensions: {}", lacking.join(", "));
    Ok(())
}
