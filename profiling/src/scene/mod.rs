//! Scene files: a camera, a stage and herds, in TOML. `docs/program.md` describes the format.

mod coat;
mod coat_table;
mod ground;
mod placing;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3, Vec4};
use pelage::{Coat, LoadOptions, Model};
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use coat::{CoatChoice, CoatTable};
pub(crate) use coat_table::MAPS;
pub use ground::Ground;
pub use placing::Strew;
use values::{clip, color, count, field_of_view, finite, light, metres, places, point, positive, share};

/// A scene file's contents.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// Where it is seen from.
    pub camera: Camera,
    /// What surrounds the creatures.
    pub stage: Surroundings,
    /// The water that they stand in.
    pub water: Option<Water>,
    /// The creatures.
    #[serde(rename = "herd", deserialize_with = "values::herds")]
    pub herds: Vec<Herd>,
    /// What they stand behind.
    #[serde(rename = "wall")]
    pub walls: Vec<Wall>,
    /// What its paths are relative to.
    #[serde(skip)]
    pub folder: PathBuf,
}

/// The `[camera]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    /// By default, far enough away to show every creature.
    #[serde(deserialize_with = "point")]
    pub eye: Option<Vec3>,
    /// By default, the middle of the creatures.
    #[serde(deserialize_with = "point")]
    pub target: Option<Vec3>,
    /// Vertical, in degrees.
    #[serde(deserialize_with = "field_of_view")]
    pub fov: f32,
}

/// The `[stage]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Surroundings {
    /// Linear RGB.
    #[serde(deserialize_with = "color")]
    pub background: Vec3,
    /// Whether there is a floor at y = 0.
    pub ground: bool,
    /// A coat that grows on a white floor, in place of the plain one.
    pub lawn: Option<CoatChoice>,
    /// The direction towards the sun.
    #[serde(deserialize_with = "point")]
    pub sun: Option<Vec3>,
    /// Its light, in linear RGB.
    #[serde(deserialize_with = "light")]
    pub sunlight: Option<Vec3>,
    /// Whether the sun casts shadows.
    pub shadows: bool,
    /// The distance in metres at which fog, of the background's colour, hides half.
    #[serde(deserialize_with = "positive")]
    pub fog: Option<f32>,
    /// The wind's strength.
    #[serde(deserialize_with = "finite")]
    pub wind: f32,
    /// The way that it blows.
    #[serde(deserialize_with = "point")]
    pub wind_direction: Option<Vec3>,
    /// From 0 to 1.
    #[serde(deserialize_with = "share")]
    pub rain: f32,
    /// The width in metres of a river bed along X, which makes the ground a valley.
    #[serde(deserialize_with = "values::river")]
    pub river: Option<f32>,
}

/// The `[water]` table. All are in metres.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Water {
    /// At mid-tide.
    #[serde(deserialize_with = "finite")]
    pub level: f32,
    /// From trough to crest.
    #[serde(deserialize_with = "metres")]
    pub waves: f32,
    /// From low water to high.
    #[serde(deserialize_with = "metres")]
    pub tide: f32,
}

/// A `[[wall]]` table: a bald box.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wall {
    /// One corner.
    #[serde(deserialize_with = "point")]
    pub from: Option<Vec3>,
    /// The opposite one.
    #[serde(deserialize_with = "point")]
    pub to: Option<Vec3>,
}

/// A `[[herd]]` table: creatures of one model, coat and clip.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Herd {
    /// A glTF file, or the name of a built-in creature.
    pub model: PathBuf,
    /// Of the rest pose, in metres.
    #[serde(default, deserialize_with = "positive")]
    pub height: Option<f32>,
    /// A preset, a coat file, or a table.
    #[serde(default)]
    pub coat: CoatChoice,
    /// Whether the coat is to be scaled to the model's size, as it is for a model with no scene.
    #[serde(skip)]
    pub fit_coat: bool,
    /// Other coats, for the parts that have these names.
    #[serde(default)]
    pub coats: BTreeMap<String, CoatChoice>,
    /// The names of parts that grow no fur.
    #[serde(default)]
    pub bald: Vec<String>,
    /// The names of parts that grow fur, although they would be bald by default.
    #[serde(default)]
    pub furry: Vec<String>,
    /// Reads a painted 0 as the full length, and 1 as bald.
    #[serde(default)]
    pub invert_fur: bool,
    /// Multiplies their colour, in linear RGB.
    #[serde(default, deserialize_with = "light")]
    pub tint: Option<Vec3>,
    /// How wet the creatures are all over, from 0 to 1.
    #[serde(default, deserialize_with = "share")]
    pub wetness: f32,
    /// Lets the model name files outside its own folder.
    #[serde(default)]
    pub outside_files: bool,
    /// A name or an index. By default, the model's walk if it has one.
    #[serde(default, deserialize_with = "clip")]
    pub clip: Option<String>,
    /// In place of `clip`, clips to play in turn.
    #[serde(default)]
    pub routine: Vec<Step>,
    /// The radius in metres of the circles that the routine takes creatures round.
    #[serde(default, deserialize_with = "positive")]
    pub wander: Option<f32>,
    /// How much the creatures differ in size, tint and fur length, from 0 to 1.
    #[serde(default, deserialize_with = "share")]
    pub variety: f32,
    /// How many evenly spaced phases of the clip or routine the creatures share.
    #[serde(default, deserialize_with = "count::<_, 1>")]
    pub poses: Option<usize>,
    /// Each creature's x, y, z and yaw in degrees.
    #[serde(default, deserialize_with = "places")]
    pub at: Option<Vec<Vec4>>,
    /// In place of `at`, how many to scatter over a square.
    #[serde(default, deserialize_with = "count::<_, 0>")]
    pub count: Option<usize>,
    /// Metres between scattered creatures.
    #[serde(default, deserialize_with = "positive")]
    pub spacing: Option<f32>,
    /// In place of `spacing`, strews them like stones.
    pub strew: Option<Strew>,
    /// In place of `at`, the x and z of the corners of a fence.
    #[serde(default, deserialize_with = "values::corners")]
    pub along: Option<Vec<Vec2>>,
    /// Moves the whole herd.
    #[serde(default, deserialize_with = "point")]
    pub offset: Option<Vec3>,
}

/// A step of a herd's routine.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// A name or an index.
    #[serde(deserialize_with = "values::name_or_index")]
    pub clip: String,
    /// By default, the clip's own length.
    #[serde(default, deserialize_with = "positive")]
    pub seconds: Option<f32>,
    /// Over the ground and along the model's +Z, in metres a second.
    #[serde(default, deserialize_with = "finite")]
    pub speed: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { eye: None, target: None, fov: 50.0 }
    }
}

impl Default for Surroundings {
    fn default() -> Self {
        Self {
            background: Vec3::new(0.1, 0.2, 0.12),
            ground: false,
            lawn: None,
            sun: None,
            sunlight: None,
            shadows: false,
            fog: None,
            wind: 0.0,
            wind_direction: None,
            rain: 0.0,
            river: None,
        }
    }
}

impl Default for Water {
    fn default() -> Self {
        Self { level: 0.0, waves: 0.05, tide: 0.0 }
    }
}

impl Scene {
    /// The herd of 500 that the program renders by default.
    pub fn built_in() -> Self {
        toml::from_str(include_str!("../../scenes/herd.toml")).expect("the built-in scene is tested")
    }

    /// Whether the ground is drawn.
    pub fn has_ground(&self) -> bool {
        self.stage.ground || self.stage.lawn.is_some() || self.stage.river.is_some()
    }

    /// What its creatures stand on.
    pub fn ground(&self) -> Ground {
        Ground { river: self.stage.river }
    }

    /// Reads a `.toml` file as a scene, as it does the name `riverbank`. Anything else is a model, and makes a
    /// scene of one creature.
    pub fn open(path: &Path) -> Result<Self> {
        if path == "riverbank" {
            return Ok(toml::from_str(include_str!("../../scenes/riverbank.toml"))?);
        }
        if !is_toml(path) {
            let own = [("fox", Coat::FOX), ("sheep", Coat::WOOL), ("yak", Coat::YAK)]
                .into_iter()
                .chain(pelage::samples::STONES.map(|(name, _)| (name, Coat::MOSSY_STONE)))
                .find(|&(name, _)| path == name);
            let coat = CoatChoice::Given(own.map_or(Coat::FOX, |(_, coat)| coat).into());
            return Ok(Self {
                herds: vec![Herd { model: path.into(), coat, fit_coat: own.is_none(), ..Herd::default() }],
                ..Self::default()
            });
        }
        let scene = Self { folder: path.parent().unwrap_or(path).into(), ..read_toml(path)? };
        ensure!(!scene.herds.is_empty(), "{} has no [[herd]] table", path.display());
        Ok(scene)
    }
}

impl Herd {
    /// Longer names first, so that `mane tip` takes its parts before `mane` does.
    pub fn part_coats(&self) -> Vec<(&String, &CoatChoice)> {
        let mut coats: Vec<_> = self.coats.iter().collect();
        coats.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        coats
    }

    /// How its whole model is loaded.
    pub fn load_options(&self) -> LoadOptions {
        let Self { bald, furry, invert_fur, outside_files, .. } = self.clone();
        LoadOptions { bald, furry, invert_fur, outside_files, ..LoadOptions::default() }
    }
}

/// Loads a glTF file relative to `folder`, or the built-in model of that name.
pub fn load_model(folder: &Path, name: &Path, options: &LoadOptions) -> Result<Model> {
    let sample = pelage::samples::load(&name.to_string_lossy(), options);
    Ok(sample.unwrap_or_else(|| Model::load_with(folder.join(name), options))?)
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    toml::from_str(&text).with_context(|| path.display().to_string())
}
