//! The open scene: its files, the panels' edits to it, and the stage that shows it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pelage::Clip;

use super::Rig;
use super::watch::Watch;
use crate::scene::{CoatChoice, CoatTable, Herd, Scene};
use crate::stage::Models;
use crate::{Gpu, Stage};

/// A scene that follows its files. Whatever fails leaves the stage as it was.
pub struct Document {
    /// The scene with every edit.
    pub stage: Stage,
    /// The user's camera.
    pub rig: Rig,
    /// The file that is followed, or `None` for the built-in herd.
    path: Option<PathBuf>,
    /// The scene's own camera, or `None` until the followed file has loaded.
    home: Option<Rig>,
    /// Where each herd's coat is saved, relative to the scene.
    pub(super) coat_files: Vec<String>,
    models: Models,
    watch: Watch,
}

impl Document {
    /// Loads a scene or a model, or else the built-in herd.
    pub fn new(gpu: &Gpu, path: Option<&Path>) -> Result<Self> {
        let stage = Stage::new(gpu, &Scene::default())?;
        let mut document = Self {
            rig: Rig::of(&stage)?,
            stage,
            path: path.map(Into::into),
            home: None,
            coat_files: Vec::new(),
            models: Models::default(),
            watch: Watch::default(),
        };
        document.load(gpu)?;
        Ok(document)
    }

    /// Turns to another file. A broken one is followed too, and appears once it is fixed.
    pub fn open(&mut self, gpu: &Gpu, path: &Path) -> Result<()> {
        (self.path, self.home) = (Some(path.into()), None);
        (self.models, self.watch) = Default::default();
        self.load(gpu)
    }

    /// Loads the scene again if any of its files has changed, and says how that went.
    pub fn refresh(&mut self, gpu: &Gpu) -> Option<Result<()>> {
        let changes = self.watch.changes();
        self.models.0.retain(|(path, ..)| !changes.contains(path));
        (!changes.is_empty()).then(|| self.load(gpu))
    }

    fn load(&mut self, gpu: &Gpu) -> Result<()> {
        puffin::profile_scope!("load");
        self.path.iter().for_each(|path| self.watch.add(path.clone()));
        let mut scene = self.path.as_deref().map_or_else(|| Ok(Scene::built_in()), Scene::open)?;
        let mut coat_files = Vec::new();
        for (index, herd) in scene.herds.iter_mut().enumerate() {
            self.watch.add(scene.folder.join(&herd.model));
            coat_files.push(if let CoatChoice::File(name) = &herd.coat {
                self.watch.add(scene.folder.join(name));
                name.display().to_string()
            } else {
                format!("coat-{}.toml", index + 1)
            });
            // From here on the coat lives in memory, where the sliders change it.
            let table = herd.coat.load(&scene.folder)?;
            table.maps.values().for_each(|map| self.watch.add(scene.folder.join(map)));
            herd.coat = CoatChoice::Given(table);
        }
        let stage = Stage::with_models(gpu, &scene, &mut self.models)?;
        let home = Rig::of(&stage)?;
        if self.home.replace(home).is_none() {
            self.reset_camera();
        }
        self.coat_files = coat_files;
        self.show(stage);
        Ok(())
    }

    /// The view stays, and with it the user's settings and any frame that it has culled.
    fn show(&mut self, mut stage: Stage) {
        stage.view.settings = self.stage.view.settings;
        // Shadows and waves take other pipelines, so turning them on or off takes a new view.
        let hooks = |stage: &Stage| (stage.sun.is_some(), stage.scene.water.is_some());
        if hooks(&stage) == hooks(&self.stage) {
            std::mem::swap(&mut stage.view, &mut self.stage.view);
            std::mem::swap(&mut stage.sun, &mut self.stage.sun);
        }
        self.stage = stage;
    }

    /// What to call the scene.
    pub fn name(&self) -> String {
        let name = self.path.as_deref().and_then(Path::file_name);
        name.map_or("The built-in herd".into(), |name| name.display().to_string())
    }

    /// Goes back to the scene's camera.
    pub fn reset_camera(&mut self) {
        self.rig = self.home.unwrap_or(self.rig).with_mode(self.rig.mode);
    }

    /// Places the creatures anew after an edit to one herd, from the models in memory.
    pub fn edit_herd(&mut self, gpu: &Gpu, index: usize, edit: impl FnOnce(&mut Herd)) -> Result<()> {
        puffin::profile_scope!("place creatures");
        let mut scene = self.stage.scene.clone();
        edit(scene.herds.get_mut(index).context("there is no such herd")?);
        let stage = Stage::with_models(gpu, &scene, &mut self.models)?;
        self.show(stage);
        Ok(())
    }

    /// The clips of a herd's model.
    pub fn clips(&self, herd: usize) -> &[Clip] {
        let scene = &self.stage.scene;
        let path = scene.folder.join(&scene.herds[herd].model);
        self.models.0.iter().find(|(known, ..)| *known == path).map_or(&[], |(.., model)| model.clips())
    }

    /// A herd's coat, as edited.
    pub fn coat(&self, herd: usize) -> Result<CoatTable> {
        self.stage.scene.herds[herd].coat.load(&self.stage.scene.folder)
    }

    /// Changes a herd's coat from the next frame on.
    pub fn set_coat(&mut self, herd: usize, table: CoatTable) -> Result<()> {
        let (id, folder) = (self.stage.troops[herd][0].coat, &self.stage.scene.folder);
        table.check()?;
        if table.maps != self.coat(herd)?.maps {
            self.stage.crowd.set_coat_maps(id, &table.load_maps(folder)?)?;
        }
        self.stage.crowd.set_coat(id, &table.coat)?;
        self.stage.scene.herds[herd].coat = CoatChoice::Given(table);
        Ok(())
    }

    /// Saves a herd's coat, and says where. It causes no reload, which would undo the other edits.
    pub fn save_coat(&mut self, herd: usize) -> Result<PathBuf> {
        let path = self.stage.scene.folder.join(&self.coat_files[herd]);
        self.coat(herd)?.save(&self.stage.scene.folder, self.coat_files[herd].as_ref())?;
        self.watch.accept(&path);
        Ok(path)
    }
}
