//! From a file's bytes to JSON that this build can use, and the binary chunk.

use std::borrow::Cow;

use gltf::json::{self, Value};

use super::{At, invalid, packed};
use crate::Result;
use crate::error::{ensure, within_limit};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const WEBP: &str = "EXT_texture_webp";
/// Extensions that a file may require, by prefix, and whether this build has them. Those for materials and
/// lights only refine a shading that the coat replaces.
const EXTENSIONS: [(&str, bool); 8] = [
    ("KHR_mesh_quantization", true),
    ("KHR_texture_transform", true),
    ("KHR_materials_", true),
    ("KHR_lights_", true),
    (packed::EXTENSIONS[0], cfg!(feature = "meshopt")),
    (packed::EXTENSIONS[1], cfg!(feature = "meshopt")),
    (DRACO, cfg!(feature = "draco")),
    (WEBP, cfg!(feature = "webp")),
];
const GLB_HEADER_BYTES: u32 = 12;
/// The two bytes `{}` can take a kilobyte once parsed, so the text's length alone bounds nothing.
const MAX_CONTAINERS: usize = 1 << 19;
const MAX_VALUES: usize = 1 << 22;

/// The JSON text and, in a `.glb`, the binary chunk.
type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

pub(super) fn open(bytes: &[u8]) -> Result<(json::Root, Option<Cow<'_, [u8]>>)> {
    let (text, binary) = split(bytes).at("damaged .glb")?;
    let json = parse(&text).at("JSON")?;
    check_version(&json.asset).at("asset")?;
    check_extensions(&json.extensions_required).at("extensionsRequired")?;
    Ok((json, binary))
}

fn split(bytes: &[u8]) -> Result<Chunks<'_>> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    // `Glb` subtracts the header from the stated length without looking.
    let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |&length| u32::from_le_bytes(length));
    ensure!(length >= GLB_HEADER_BYTES, "it is shorter than its own header");
    let glb = gltf::Glb::from_slice(bytes).map_err(invalid)?;
    Ok((glb.json, glb.bin))
}

fn parse(text: &[u8]) -> Result<json::Root> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let containers = text.iter().filter(|byte| matches!(byte, b'{' | b'[')).count();
    within_limit("objects and arrays", containers, MAX_CONTAINERS)?;
    within_limit("values", text.iter().filter(|&&byte| byte == b',').count(), MAX_VALUES)?;
    json::Root::from_slice(text)
        .or_else(|error| parse_tidied(text).ok_or(error))
        .map_err(|error| invalid(format_args!("not valid glTF: {error}")))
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

fn check_version(asset: &json::Asset) -> Result<()> {
    let version = asset.min_version.as_ref().unwrap_or(&asset.version);
    // Later minor versions stay readable, unless the file says otherwise.
    let readable = if asset.min_version.is_some() { version == "2.0" } else { version.starts_with("2.") };
    ensure!(readable, "the file needs glTF {version}, and only 2.0 is supported");
    Ok(())
}

fn check_extensions(required: &[String]) -> Result<()> {
    for name in required {
        let known = EXTENSIONS.iter().find(|(prefix, _)| name.starts_with(prefix));
        let &(_, built) = known.ok_or_else(|| invalid(format_args!("{name} is not supported")))?;
        ensure!(built, "{name} needs a cargo feature that this build of pelage leaves out");
    }
    Ok(())
}
