//! Parses a coat's table from the library's own list of settings. Each key and value is checked as it is read,
//! so that an error shows its line.

use std::fmt::{self, Formatter};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use pelage::{Coat, Pattern};
use serde::de::{DeserializeSeed, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Value;

use super::{CoatTable, is_toml};

/// In the order of the fields of [`pelage::Maps`].
pub const MAPS: [&str; 4] = ["height_map", "length_map", "density_map", "comb_map"];

pub fn preset(name: &str) -> Result<Coat> {
    let found = Coat::PRESETS.iter().find(|(known, _)| *known == name).map(|&(_, coat)| coat);
    found.with_context(|| {
        let names: Vec<_> = Coat::PRESETS.iter().map(|&(name, _)| name).collect();
        format!(
            "there is no coat preset {name:?}: the presets are {}; a coat file ends in .toml",
            names.join(", ")
        )
    })
}

fn known(key: &str) -> Result<&'static str> {
    let mut keys = vec!["preset", "pattern"];
    keys.extend(Coat::default().settings().map(|setting| setting.name).chain(MAPS));
    let found = keys.iter().copied().find(|&known| known == key);
    found.with_context(|| format!("unknown field `{key}`, expected one of `{}`", keys.join("`, `")))
}

fn set(table: &mut CoatTable, key: &'static str, value: &Value) -> Result<()> {
    let text = || value.as_str().with_context(|| format!("expected {key} in quotes"));
    if key == "preset" {
        ensure!(!is_toml(text()?.as_ref()), "preset takes a preset's name, and no coat file");
        table.coat = preset(text()?)?;
    } else if key == "pattern" {
        let (name, names) = (text()?, Pattern::ALL.map(Pattern::name).join(", "));
        let found = Pattern::ALL.into_iter().find(|pattern| pattern.name() == name);
        table.coat.pattern =
            found.with_context(|| format!("there is no pattern {name:?}: the patterns are {names}"))?;
    } else if MAPS.contains(&key) {
        table.maps.insert(key, PathBuf::from(text()?));
    }
    for setting in table.coat.settings().filter(|setting| setting.name == key) {
        match (setting.values, value.clone().try_into::<f32>(), value.clone().try_into::<Vec<f32>>()) {
            ([number], Ok(given), _) => *number = given,
            ([_], ..) => bail!("expected a number for {key}"),
            (color, _, Ok(given)) if given.len() == color.len() => color.copy_from_slice(&given),
            _ => bail!("expected three numbers for {key}: red, green and blue"),
        }
    }
    Ok(table.coat.check()?)
}

/// Reads a value, and lets a function refuse it while the parser still knows where it was.
struct Checked<F>(F);

impl<'de, T, F: FnOnce(Value) -> Result<T>> DeserializeSeed<'de> for Checked<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        self.0(Value::deserialize(input)?).map_err(Error::custom)
    }
}

struct Keys;

impl<'de> Visitor<'de> for Keys {
    type Value = CoatTable;

    fn expecting(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str("a table of a coat's settings")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<CoatTable, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) =
            map.next_key_seed(Checked(|key: Value| known(key.as_str().unwrap_or_default())))?
        {
            let tried = |value| set(&mut CoatTable::default(), key, &value).map(|()| value);
            entries.push((key, map.next_value_seed(Checked(tried))?));
        }
        entries.sort_by_key(|&(key, _)| key != "preset");
        let mut table = CoatTable::default();
        entries.iter().try_for_each(|(key, value)| set(&mut table, key, value)).map_err(Error::custom)?;
        table.check().map_err(Error::custom)?;
        Ok(table)
    }
}

impl<'de> Deserialize<'de> for CoatTable {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Keys)
    }
}
