//! What the names in a file say.

/// Many things can share one name, so only this much of it is kept or searched.
const CHARACTERS: usize = 128;

pub(super) fn clipped(name: &str) -> String {
    name.chars().take(CHARACTERS).collect()
}
