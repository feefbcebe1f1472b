//! A scene brought to life: its crowd, its clips and its camera.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::camera::rh::{proj::directx, view};
use glam::{BVec3, UVec2, Vec2, Vec3};
use pelage::{
    Bounds, Camera, CoatId, Counters, Creature, Crowd, Environment, LoadOptions, Mesh, Model, ModelId, View,
};

use crate::render::FRAME_STEP;
use crate::scene::{CoatChoice, Herd, Scene, Wall, load_model};
use crate::troop::Troop;
use crate::{Canvas, Gpu, Sun};

const NEAR_PLANE: f32 = 0.01;
/// Where the camera stands by default, seen from its target.
const VIEWPOINT: Vec3 = Vec3::new(0.25, 0.3, 1.0);
/// How far shadows reach from the target, as a multiple of the eye's distance.
const SHADOW_REACH: f32 = 2.5;
/// The longest side, in metres, of the animal that the fox coat suits.
const USUAL_SIZE: f32 = 1.45;
/// The seconds after which fur has forgotten a move.
const SETTLING: f32 = 2.0;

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

/// A scene on the GPU, with the view that draws it.
pub struct Stage {
    /// The scene as it was read. Its camera and surroundings may be changed.
    pub scene: Scene,
    /// The creatures, and the ground if there is one.
    pub crowd: Crowd,
    /// The view that draws them.
    pub view: View,
    /// What casts the shadows, if the scene had any when the stage was set.
    pub sun: Option<Sun>,
    /// How many creatures the herds have.
    pub creatures: usize,
    /// What the model loader had to say.
    pub warnings: Vec<String>,
    /// For each herd: its bodies, then its parts that have coats of their own.
    pub(crate) troops: Vec<Vec<Troop>>,
    /// Whether any coat began with lag, and the time last shown.
    lags: bool,
    time: Option<f32>,
    /// Whether the frame under way has two.
    in_phases: bool,
    bounds: Option<Bounds>,
    names: HashMap<ModelId, String>,
}

impl Stage {
    /// Loads the scene's models and coats, and places its creatures.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        Self::with_models(gpu, scene, &mut Models::default())
    }

    /// Like `new`, but it loads only what `models` lacks, and adds that.
    pub(crate) fn with_models(gpu: &Gpu, scene: &Scene, models: &mut Models) -> Result<Self> {
        let (sun, shadowed) = scene.stage.shadows.then(|| Sun::new(gpu)).unzip();
        let mut stage = Self {
            scene: scene.clone(),
            crowd: Crowd::new(&gpu.device, &gpu.queue),
            view: shadowed.unwrap_or_else(|| View::new(&gpu.renderer)),
            sun,
            creatures: 0,
            warnings: Vec::new(),
            troops: Vec::new(),
            lags: false,
            time: None,
            in_phases: false,
            bounds: None,
            names: HashMap::new(),
        };
        let mut species = HashMap::new();
        for (index, herd) in scene.herds.iter().enumerate() {
            let mut add = || {
                let key = format!("{:?}", (&herd.model, herd.height, herd.load_options(), herd.coats.keys()));
                let pieces = match species.entry(key) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(stage.add_species(herd, models)?),
                };
                stage.add_herd(index, pieces)
            };
            add().with_context(|| format!("herd {}", index + 1))?;
        }
        if scene.stage.ground || scene.stage.lawn.is_some() {
            stage.add_ground().context("the ground")?;
        }
        for (index, wall) in scene.walls.iter().enumerate() {
            stage.add_wall(wall).with_context(|| format!("wall {}", index + 1))?;
        }
        Ok(stage)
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
        let (places, mut troops) = (herd.transforms()?, Vec::new());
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
        let (center, radius) = self.extent();
        let lawn = self.scene.stage.lawn.clone();
        let corner =
            |[x, z]: [f32; 2]| (center.with_y(0.0) + Vec3::new(x, 0.0, z) * (radius + 1000.0)).to_array();
        let model = self.crowd.add_model(&Model::from_mesh(Mesh {
            positions: &[[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(corner),
            indices: &[0, 1, 2, 0, 2, 3],
            colors: &[if lawn.is_some() { [1.0; 4] } else { [0.15, 0.2, 0.075, 0.0] }; 4],
            ..Mesh::default()
        })?)?;
        let coat = self.add_coat(&lawn.unwrap_or_default())?;
        self.crowd.add_creature(Creature::new(model, coat))?;
        Ok(())
    }

    fn add_wall(&mut self, wall: &Wall) -> Result<()> {
        let model = self.crowd.add_model(&wall.model()?)?;
        let coat = self.add_coat(&CoatChoice::default())?;
        Ok(self.crowd.add_creature(Creature::new(model, coat)).map(drop)?)
    }

    /// How many creatures passed the cull. To the library, the ground and the walls are more.
    pub fn visible(&self, counters: &Counters) -> u32 {
        let herds = counters.batches.iter().filter(|batch| self.names.contains_key(&batch.model));
        herds.map(|batch| batch.creatures).sum()
    }

    /// The centre and radius of a ball around the creatures.
    pub(crate) fn extent(&self) -> (Vec3, f32) {
        self.bounds.map_or((Vec3::ZERO, 1.0), |bounds| (bounds.center(), bounds.size().length() / 2.0))
    }

    /// What the scene calls a model.
    pub fn name_of(&self, model: ModelId) -> &str {
        self.names.get(&model).map_or("scenery", String::as_str)
    }

    /// Poses and places every creature, and sets the weather, for `time` seconds.
    pub fn animate(&mut self, time: f32) -> Result<()> {
        puffin::profile_function!();
        let (stage, usual) = (&self.scene.stage, Environment::default());
        self.view.environment = Environment {
            to_sun: stage.sun.unwrap_or(usual.to_sun),
            sun: stage.sunlight.unwrap_or(usual.sun),
            fog: stage.background,
            fog_distance: stage.fog.unwrap_or(f32::INFINITY),
            wind: stage.wind,
            wind_direction: stage.wind_direction.unwrap_or(usual.wind_direction),
            time,
            ..usual
        };
        // Fur that lags has a past. Playing that through makes the picture the same however it was come to.
        let jumped = self.time.is_none_or(|last| !(0.0..=SETTLING).contains(&(time - last)));
        let past = if jumped && self.lags { (SETTLING / FRAME_STEP) as u32 } else { 0 };
        for steps_ago in (0..=past).rev() {
            let now = time - steps_ago as f32 * FRAME_STEP;
            self.troops.iter().flatten().try_for_each(|troop| troop.animate(&mut self.crowd, now))?;
            let step = self.time.replace(now).map_or(SETTLING, |last| (now - last).abs().min(SETTLING));
            self.crowd.advance(step)?;
        }
        Ok(())
    }

    /// Records the shadow pass, if there is one, and the cull for `camera`.
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, camera: &Camera) -> Result<()> {
        // Shadows reach a little past what the camera looks at, or over all the creatures if that is less.
        let (eye, target) = self.eye_and_target(1.0);
        let (around_target, (center, radius)) =
            ((target, SHADOW_REACH * eye.distance(target)), self.extent());
        let ball = if self.bounds.is_some() && 2.0 * radius < around_target.1 {
            (center, 2.0 * radius)
        } else {
            around_target
        };
        if let Some(sun) = &mut self.sun {
            sun.cast(encoder, &mut self.crowd, self.view.environment.to_sun, ball)?;
        }
        self.in_phases = self.view.settings.occlusion;
        let prepare = if self.in_phases { View::prepare_early } else { View::prepare };
        Ok(prepare(&mut self.view, encoder, &mut self.crowd, camera)?)
    }

    /// Records the rest of the frame that was prepared.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, canvas: &Canvas) -> Result<()> {
        let background = self.scene.stage.background;
        if self.in_phases {
            return canvas.draw_in_phases(encoder, &mut self.view, background);
        }
        canvas.draw(encoder, &self.view, background);
        Ok(())
    }

    fn eye_and_target(&self, aspect: f32) -> (Vec3, Vec3) {
        let (center, radius) = self.extent();
        let target = self.scene.camera.target.unwrap_or(center);
        let slopes = Vec2::new(aspect, 1.0) * (self.scene.camera.fov.to_radians() / 2.0).tan();
        let back = VIEWPOINT.normalize();
        let right = Vec3::Y.cross(back).normalize();
        // Far enough for each corner of the box to be in view, with room for fur and for a stride.
        let half = self.bounds.map_or(Vec3::ONE, |bounds| bounds.size() / 2.0) + 0.06 * radius;
        let needed = |corner: u32| {
            let corner =
                Vec3::select(BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0), half, -half);
            corner.dot(back)
                + (Vec2::new(corner.dot(right), corner.dot(back.cross(right))).abs() / slopes).max_element()
        };
        (self.scene.camera.eye.unwrap_or(target + back * (0..8).map(needed).fold(0.0, f32::max)), target)
    }

    /// The scene's camera, for a picture of `size` pixels.
    pub fn camera(&self, size: UVec2) -> Result<Camera> {
        let (fov, aspect) = (self.scene.camera.fov.to_radians(), size.x as f32 / size.y as f32);
        let (eye, target) = self.eye_and_target(aspect);
        ensure!(eye != target, "the camera's eye and target must be apart");
        let straight_down = (target - eye).normalize().y.abs() > 0.9999;
        Ok(Camera {
            view_from_world: view::look_at_mat4(
                eye,
                target,
                if straight_down { Vec3::NEG_Z } else { Vec3::Y },
            ),
            clip_from_view: directx::perspective_infinite_reverse(fov, aspect, NEAR_PLANE),
            size,
        })
    }
}
