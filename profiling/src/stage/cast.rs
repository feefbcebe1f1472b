//! Puts a scene's models, coats and creatures into the stage's crowd.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::Vec3;
use pelage::{Bounds, Coat, CoatId, Creature, LoadOptions, Model, ModelId};

use super::Stage;
use crate::scene::{CoatChoice, CoatTable, Herd, Scene, load_model};
use crate::scenery;
use crate::troop::Troop;

/// The longest side, in metres, of the animal that the fox coat suits.
const USUAL_SIZE: f32 = 1.45;
/// A river's bed is stone with a grain this coarse.
const GRAVEL_GRAIN: f32 = 2.5;

/// Models as they were loaded, by the scene's folder joined with their name, and by their options.
#[derive(Default)]
pub(crate) struct Models(pub Vec<(PathBuf, LoadOptions, Model)>);

impl Models {
    fn load(&mut self, folder: &Path, name: &Path, options: &LoadOptions) -> Result<Model> {
        let path = folder.join(name);
        if let Some((.., model)) = self.0.iter().find(|known| (&known.0, &known.1) == (&path, options)) {
            return Ok(model.clone());
        }
        let model = load_model(folder, name, options)?;
        self.0.push((path, options.clone(), model.clone()));
        Ok(model)
    }
}

impl Stage {
    pub(super) fn populate(&mut self, scene: &Scene, models: &mut Models) -> Result<()> {
        let mut species = HashMap::new();
        for (index, herd) in scene.herds.iter().enumerate() {
            let mut add = || {
                let key = format!("{:?}", (&herd.model, herd.height, herd.load_options(), herd.coats.keys()));
                let pieces = match species.entry(key) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.add_species(herd, models)?),
                };
                self.add_herd(index, pieces)
            };
            add().with_context(|| format!("herd {}", index + 1))?;
        }
        if scene.has_ground() {
            self.add_ground().context("the ground")?;
        }
        for (index, wall) in scene.walls.iter().enumerate() {
            let wall = scenery::wall(wall).with_context(|| format!("wall {}", index + 1))?;
            self.add_scenery(&wall, CoatTable::default())?;
        }
        Ok(())
    }

    /// The body, and then each part that has a coat of its own.
    fn add_species(&mut self, herd: &Herd, models: &mut Models) -> Result<Vec<(Model, ModelId)>> {
        let mut load = |options| models.load(&self.scene.folder, &herd.model, &options);
        let whole = load(herd.load_options())?;
        // Files come in all units. One that cannot be in metres is brought to an animal's size.
        let size = whole.bounds(&whole.skeleton().rest())?.size();
        let in_metres = (0.1..=10.0).contains(&size.max_element()) || size.y == 0.0;
        let height = herd.height.or((!in_metres).then(|| 1.5 * size.y / size.max_element()));

        let names: Vec<_> = herd.part_coats().into_iter().map(|(name, _)| name.clone()).collect();
        let mut pieces = vec![match height {
            _ if !names.is_empty() => {
                load(LoadOptions { without: names.clone(), height, ..herd.load_options() })
                    .context("`coats` names every part: leave the main one to `coat`")?
            }
            Some(height) => whole.with_height(height)?,
            None => whole,
        }];
        for (index, name) in names.iter().enumerate() {
            let (only, without) = (vec![name.clone()], names[..index].to_vec());
            let part = load(LoadOptions { only, without, height, ..herd.load_options() });
            pieces.push(
                part.with_context(|| format!("`coats` names no part {name:?}: `pelage inspect` lists them"))?,
            );
        }
        self.warnings.extend(
            pieces[0].warnings().iter().map(|warning| format!("{}: {warning}", herd.model.display())),
        );
        let add = |model| {
            let id = self.crowd.add_model(&model)?;
            self.names.insert(id, herd.model.display().to_string());
            Ok((model, id))
        };
        pieces.into_iter().map(add).collect()
    }

    fn add_coat(&mut self, choice: &CoatChoice) -> Result<CoatId> {
        let table = choice.load(&self.scene.folder)?;
        let coat = self.crowd.add_coat(&table.coat)?;
        self.crowd.set_coat_maps(coat, &table.load_maps(&self.scene.folder)?)?;
        self.lags |= table.coat.lag > 0.0;
        Ok(coat)
    }

    /// To the library, a part with a coat of its own is one more creature.
    fn add_herd(&mut self, index: usize, pieces: &[(Model, ModelId)]) -> Result<()> {
        let at_rest = |(model, _): &(Model, _)| model.bounds(&model.skeleton().rest());
        let body = pieces
            .iter()
            .try_fold(at_rest(&pieces[0])?, |all, piece| at_rest(piece).map(|own| all.union(own)))?;
        let herd = &mut self.scene.herds[index];
        if let (true, CoatChoice::Given(table)) = (std::mem::take(&mut herd.fit_coat), &mut herd.coat) {
            table.coat = table.coat.scaled(body.size().max_element() / USUAL_SIZE);
        }
        let (herd, first_seed) = (herd.clone(), (index as u32) << 20);
        let (places, mut troops) =
            (herd.transforms(self.scene.ground(), body.min.x..body.max.x, first_seed)?, Vec::new());
        for (piece, choice) in pieces
            .iter()
            .zip([&herd.coat].into_iter().chain(herd.part_coats().into_iter().map(|(_, coat)| coat)))
        {
            let coat = self.add_coat(choice)?;
            troops.push(Troop::new(&mut self.crowd, &herd, piece, coat, &places, first_seed)?);
            self.creatures += places.len();
        }
        let roaming = troops[0].roaming() * Vec3::new(1.0, 0.0, 1.0);
        let body = Bounds { min: body.min - roaming, max: body.max + roaming };
        self.troops.push(troops);
        self.bounds = places.iter().map(|&at| body.transformed(at)).chain(self.bounds).reduce(Bounds::union);
        Ok(())
    }

    fn add_ground(&mut self) -> Result<()> {
        let (lawn, (center, radius)) = (self.scene.stage.lawn.clone(), self.extent());
        let mut table = lawn.clone().unwrap_or_default().load(&self.scene.folder)?;
        if self.scene.stage.river.is_none() {
            return self.add_scenery(&scenery::floor(center, radius + 1000.0, lawn.is_some())?, table);
        }
        table.coat = Coat { stone: 1.0, grain: GRAVEL_GRAIN, veins: 0.0, bleach: 0.0, ..table.coat };
        self.add_scenery(&scenery::valley(self.scene.ground(), lawn.is_some())?, table)
    }

    fn add_scenery(&mut self, model: &Model, table: CoatTable) -> Result<()> {
        let creature = Creature::new(self.crowd.add_model(model)?, self.add_coat(&CoatChoice::Given(table))?);
        Ok(self.crowd.add_creature(creature).map(drop)?)
    }
}
