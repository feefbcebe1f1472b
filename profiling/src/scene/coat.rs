//! The three ways to give a coat: a preset's name, a coat file, or a table that overrides a preset.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter, Write as _};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pelage::{Coat, Map, Maps, Pattern};
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::coat_table::{MAPS, preset};
use super::{is_toml, read_toml};

/// A coat, and the image files of its maps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CoatTable {
    /// The settings.
    pub coat: Coat,
    /// By their keys in a coat file.
    pub maps: BTreeMap<&'static str, PathBuf>,
}

/// A herd's `coat`.
#[derive(Clone, Debug)]
pub enum CoatChoice {
    /// A preset or a table.
    Given(CoatTable),
    /// A file that holds such a table.
    File(PathBuf),
}

impl CoatChoice {
    /// Paths, those in the answer too, are relative to `folder`.
    pub fn load(&self, folder: &Path) -> Result<CoatTable> {
        match self {
            Self::Given(table) => Ok(table.clone()),
            Self::File(name) => {
                let mut table: CoatTable = read_toml(&folder.join(name))?;
                table.maps.values_mut().for_each(|map| *map = name.with_file_name("").join(&*map));
                Ok(table)
            }
        }
    }
}

impl CoatTable {
    /// Whether a coat file could hold it.
    pub fn check(&self) -> Result<()> {
        let unused = self.maps.contains_key(MAPS[0]) && self.coat.pattern == Pattern::Cells;
        ensure!(!unused, "a height_map needs pattern = \"height_map\" or \"uv_cells\"");
        Ok(self.coat.check()?)
    }

    /// Reads the maps, whose paths are relative to `folder`.
    pub fn load_maps(&self, folder: &Path) -> Result<Maps> {
        let read = |path: &Path| -> Result<Map> {
            let image = image::ImageReader::open(path)?.with_guessed_format()?.decode()?.into_rgba8();
            Ok(Map::from_rgba(image.width(), image.height(), &image)?)
        };
        let [heights, length, density, comb] = MAPS.map(|key| {
            let path = folder.join(self.maps.get(key)?);
            Some(read(&path).with_context(|| format!("cannot read the {key} {}", path.display())))
        });
        Ok(Maps {
            heights: heights.transpose()?,
            length: length.transpose()?,
            density: density.transpose()?,
            comb: comb.transpose()?,
        })
    }

    /// Writes the coat file `name` in `folder`. It replaces only another coat file, which any failure leaves as it was.
    pub fn save(&self, folder: &Path, name: &Path) -> Result<()> {
        let path = folder.join(name);
        let save = || {
            self.check()?;
            ensure!(is_toml(&path), "a coat file's name ends in .toml");
            ensure!(!path.exists() || read_toml::<Self>(&path).is_ok(), "it exists, and is not a coat file");
            let mut moved = self.clone();
            for map in moved.maps.values_mut() {
                let (from, to) = (path.with_file_name("."), folder.join(&*map));
                let to = fs::canonicalize(&to).or_else(|_| std::path::absolute(&to))?;
                *map = pathdiff::diff_paths(&to, fs::canonicalize(from)?).unwrap_or(to);
            }
            replace(&path, &moved.to_toml()?)
        };
        save().with_context(|| format!("cannot save {}", path.display()))
    }

    /// Every setting, so that the file outlives a change to the presets.
    fn to_toml(&self) -> Result<String> {
        let mut text = format!("pattern = {:?}\n", self.coat.pattern.name());
        for setting in { self.coat }.settings() {
            match setting.values {
                [number] => writeln!(text, "{} = {number:?}", setting.name)?,
                color => writeln!(text, "{} = {color:?}", setting.name)?,
            }
        }
        Ok(text + &toml::to_string(&self.maps)?)
    }
}

impl From<Coat> for CoatTable {
    fn from(coat: Coat) -> Self {
        Self { coat, maps: BTreeMap::new() }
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
        Self::Given(CoatTable::default())
    }
}

impl<'de> Deserialize<'de> for CoatChoice {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Choice)
    }
}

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
        preset(name).map(|coat| CoatChoice::Given(coat.into())).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<CoatChoice, A::Error> {
        CoatTable::deserialize(serde::de::value::MapAccessDeserializer::new(map)).map(CoatChoice::Given)
    }
}
