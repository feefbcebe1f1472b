//! What the names in a file say.

/// Many things can share one name, so only this much of it is kept or searched.
const CHARACTERS: usize = 128;
const EYES: [&str; 6] = ["eye", "eyeball", "iris", "pupil", "cornea", "sclera"];
const OTHER_BALD: [&str; 16] = [
    "tooth", "teeth", "fang", "tusk", "gum", "tongue", "nose", "claw", "nail", "talon", "horn", "antler",
    "hoof", "hooves", "whisker", "eyelash",
];
/// A name such as `body_no_eyes` or `EyeBrow` is not plainly an eye.
const FURRY: [&str; 5] = ["body", "head", "fur", "brow", "lid"];

pub(super) fn clipped(name: &str) -> String {
    name.chars().take(CHARACTERS).collect()
}

/// A name's words and numbers, in lower case: `LEye.001` has `l`, `eye` and `001`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Words(String);

impl Words {
    pub fn of(name: &str) -> Self {
        let characters: Vec<_> =
            [' '].into_iter().chain(name.chars().take(CHARACTERS)).chain([' ']).collect();
        let mut spaced = String::new();
        for &[before, this, after] in characters.array_windows().filter(|[_, this, _]| this.is_alphanumeric())
        {
            let capital = this.is_uppercase() && (before.is_lowercase() || after.is_lowercase());
            if capital || !before.is_alphanumeric() || before.is_numeric() != this.is_numeric() {
                spaced.push(' ');
            }
            spaced.extend(this.to_lowercase());
        }
        Self(spaced + " ")
    }

    /// Whether all of `other`'s words are here, in a row. Nothing contains a name without words.
    pub fn contains(&self, other: &Self) -> bool {
        !other.0.trim().is_empty() && self.0.contains(&other.0)
    }

    pub fn is_eye(&self) -> bool {
        self.mentions(&EYES) && !self.mentions(&FURRY)
    }

    pub fn is_bald(&self) -> bool {
        self.is_eye() || (self.mentions(&OTHER_BALD) && !self.mentions(&FURRY))
    }

    fn mentions(&self, nouns: &[&str]) -> bool {
        let is_form_of = |word: &str, noun| matches!(word.strip_prefix(noun), Some("" | "s" | "es"));
        self.0.split(' ').any(|word| nouns.iter().any(|&noun| is_form_of(word, noun)))
    }
}

/// What a part is called. Any of these can be empty.
pub(super) struct Names {
    /// The mesh's name, or else the node's.
    pub shown: String,
    pub material: String,
    /// Of the node, the mesh and the material, without repeats.
    pub words: Vec<Words>,
}

impl Names {
    pub fn new(node: Option<&str>, mesh: Option<&str>, material: Option<&str>) -> Self {
        let mut words = Vec::new();
        for name in [node, mesh, material].into_iter().flatten().map(Words::of) {
            if !words.contains(&name) {
                words.push(name);
            }
        }
        let [shown, material] = [mesh.or(node), material].map(|name| clipped(name.unwrap_or_default()));
        Self { shown, material, words }
    }

    /// Whether one of a caller's names picks this part.
    pub fn is_among(&self, list: &[String]) -> bool {
        list.iter().map(|name| Words::of(name)).any(|name| self.words.iter().any(|own| own.contains(&name)))
    }
}
