//! What a caller can decide about loading.

use super::FurLengthSource::{self, Attribute, Automatic, Color0Alpha, Color1Alpha, Texture, Uniform};

/// How to read a glTF file. The default suits a file that nobody has prepared.
///
/// A *part* is one primitive of a mesh. A name in a list picks the parts whose node, mesh or material has
/// those whole words in its own name, in any case: `mane` picks `Horse_Mane.001`, and not `Maneki`.
#[derive(Clone, Debug, PartialEq)]
pub struct LoadOptions {
    /// Where to look for fur lengths: each part takes the first that it has, or else the full length.
    pub fur_lengths: Vec<FurLengthSource>,
    /// The bytes of an image file whose red channel is the fur's length. It comes before all of `fur_lengths`.
    pub fur_map: Option<Vec<u8>>,
    /// Reads a painted 0 as the full length, and 1 or no paint as bald, as moss is often painted.
    pub invert_fur: bool,
    /// Parts that grow no fur, whatever is painted on them.
    pub bald: Vec<String>,
    /// Parts that grow fur, although their name, their alpha mask or their lack of paint would make them bald.
    pub furry: Vec<String>,
    /// Unless empty, the only parts to load. The skeleton, clips and morph weights stay those of the whole
    /// file, so the parts can be a second model with another coat, and take the same palettes.
    pub only: Vec<String>,
    /// Parts to leave out: the other half of [`Self::only`].
    pub without: Vec<String>,
    /// As [`Model::with_height`](crate::Model::with_height), but measured on all of the file's parts, so that
    /// models of different parts still fit together.
    pub height: Option<f32>,
    /// Lets URIs name any local file. Otherwise they stay within the model's folder. URLs are never followed.
    pub outside_files: bool,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            fur_lengths: vec![Attribute, Color0Alpha, Color1Alpha, Texture, Automatic],
            fur_map: None,
            invert_fur: false,
            bald: Vec::new(),
            furry: Vec::new(),
            only: Vec::new(),
            without: Vec::new(),
            height: None,
            outside_files: false,
        }
    }
}

impl LoadOptions {
    /// The sources that can be reached. The last is one that every part has.
    pub(super) fn order(&self) -> Vec<FurLengthSource> {
        let given = self.fur_map.as_ref().map(|_| Texture);
        let mut order: Vec<_> = given.into_iter().chain(self.fur_lengths.iter().copied()).collect();
        match order.iter().position(|source| matches!(source, Automatic | Uniform)) {
            Some(last) => order.truncate(last + 1),
            None => order.push(Uniform),
        }
        order
    }
}
