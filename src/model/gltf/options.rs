//! What a caller can decide about loading.

/// How to read a glTF file. The default suits a file that nobody has prepared.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Lets URIs name any local file. Otherwise they stay within the model's folder. URLs are never followed.
    pub outside_files: bool,
}
