//! The three ways to give a coat: a preset's name, a coat file, or a table that overrides a preset.

use std::fmt::{self, Formatter};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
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
