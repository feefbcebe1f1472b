//! The three ways to give a coat: a preset's name, a coat file, or a table that overrides a preset.

use std::fmt::{self, Formatter};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pelage::Coat;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{is_toml, read_toml};

/// A herd's `coat`.
#[derive(Clone, Debug)]
pub enum CoatChoice {
    /// A preset or a table.
    Given(Coat),
    /// A file that holds such a table.
    File(PathBuf),
}

macro_rules! table {
    ($($setting:ident),+) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            preset: Option<String>,
            $($setting: Option<f32>,)+
        }

        impl Table {
            fn over(self, preset: Coat) -> Coat {
                Coat { $($setting: self.$setting.unwrap_or(preset.$setting),)+ }
            }
        }

        /// Every setting, so that the file outlives a change to the presets.
        fn to_toml(coat: &Coat) -> String {
            [$(format!("{} = {:?}\n", stringify!($setting), coat.$setting)),+].concat()
        }
    };
}
table!(length, density, thickness, droop, sway, root_shade, tip_shade);

impl Table {
    fn coat(self) -> Result<Coat> {
        let preset = self.preset.as_deref().map_or(Ok(Coat::default()), preset)?;
        let coat = self.over(preset);
        coat.check()?;
        Ok(coat)
    }
}

impl CoatChoice {
    /// The coat itself. A file's path is relative to `folder`.
    pub fn load(&self, folder: &Path) -> Result<Coat> {
        match self {
            Self::Given(coat) => Ok(*coat),
            Self::File(name) => {
                read_toml::<Table>(&folder.join(name))?.coat().with_context(|| name.display().to_string())
            }
        }
    }

    /// Writes a coat file. It replaces only another coat file, which any failure leaves as it was.
    pub fn save(coat: &Coat, path: &Path) -> Result<()> {
        let save = || {
            coat.check()?;
            ensure!(is_toml(path), "a coat file's name ends in .toml");
            ensure!(!path.exists() || read_toml::<Table>(path).is_ok(), "it exists, and is not a coat file");
            replace(path, &to_toml(coat))
        };
        save().with_context(|| format!("cannot save {}", path.display()))
    }
}

/// Swaps in a whole new file, so that no failure leaves half of one.
fn replace(path: &Path, text: &str) -> Result<()> {
    // Write through a link, not over it.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().context("it has no folder")?;
    let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Ok(old) = fs::metadata(&path) {
        ensure!(!old.permissions().readonly(), "it is read-only");
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

impl Default for CoatChoice {
    fn default() -> Self {
        Self::Given(Coat::default())
    }
}

impl<'de> Deserialize<'de> for CoatChoice {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Choice)
    }
}

/// A visitor of our own, since a wrong key keeps its line only if the parser's error is passed on as it is.
struct Choice;

impl<'de> Visitor<'de> for Choice {
    type Value = CoatChoice;

    fn expecting(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str("a preset's name, a .toml coat file, or a table")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<CoatChoice, E> {
        if is_toml(name.as_ref()) {
            return Ok(CoatChoice::File(name.into()));
        }
        preset(name).map(CoatChoice::Given).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<CoatChoice, A::Error> {
        Table::deserialize(MapAccessDeserializer::new(map))?
            .coat()
            .map(CoatChoice::Given)
            .map_err(Error::custom)
    }
}

fn preset(name: &str) -> Result<Coat> {
    let found = Coat::PRESETS.iter().find(|(known, _)| *known == name).map(|&(_, coat)| coat);
    found.with_context(|| {
        let names: Vec<_> = Coat::PRESETS.iter().map(|&(name, _)| name).collect();
        format!(
            "there is no coat preset {name:?}: the presets are {}; a coat file ends in .toml",
            names.join(", ")
        )
    })
}
