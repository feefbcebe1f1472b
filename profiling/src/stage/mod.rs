//! A scene brought to life: its crowd, its clips and its camera.

mod cast;
mod framing;

use std::collections::HashMap;
use std::f32::consts::TAU;

use anyhow::Result;
pub(crate) use cast::Models;
use glam::Vec3;
use pelage::{Bounds, Camera, Counters, Crowd, Environment, ModelId, View};

use crate::render::FRAME_STEP;
use crate::scene::{Scene, Surroundings};
use crate::troop::Troop;
use crate::water::Surface;
use crate::{Canvas, Gpu, Sun};

/// The seconds from one high water to the next.
const TIDE_PERIOD: f32 = 40.0;
/// The share of the sun, and of the sky's colour, that full rain takes away.
const OVERCAST: f32 = 0.6;
/// How far shadows reach from the target, as a multiple of the eye's distance.
const SHADOW_REACH: f32 = 2.5;
/// The seconds after which fur has forgotten a move.
const SETTLING: f32 = 2.0;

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
    water: Option<Surface>,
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
        let sun = scene.stage.shadows.then(|| Sun::new(gpu));
        let mut view = View::new(gpu.renderer_with(sun.is_some(), scene.water.is_some()));
        view.hook_bindings = sun.as_ref().map(|sun| sun.group.clone());
        let mut stage = Self {
            scene: scene.clone(),
            crowd: Crowd::new(&gpu.device, &gpu.queue),
            view,
            water: Surface::new(gpu, scene),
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
        stage.populate(scene, models)?;
        Ok(stage)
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

    fn background(&self) -> Vec3 {
        let Surroundings { background, rain, .. } = self.scene.stage;
        background.lerp(Vec3::splat(background.min_element()), OVERCAST * rain)
    }

    /// Poses and places every creature, and sets the weather, for `time` seconds.
    pub fn animate(&mut self, time: f32) -> Result<()> {
        puffin::profile_function!();
        let (stage, usual) = (&self.scene.stage, Environment::default());
        let (water, gloom) = (self.scene.water, OVERCAST * stage.rain);
        self.view.environment = Environment {
            water_level: water.map_or(usual.water_level, |water| {
                water.level + water.tide / 2.0 * (TAU * time / TIDE_PERIOD).sin()
            }),
            wave_height: water.unwrap_or_default().waves,
            rain: stage.rain,
            to_sun: stage.sun.unwrap_or(usual.to_sun),
            sun: stage.sunlight.unwrap_or(usual.sun) * (1.0 - gloom),
            sky: usual.sky.lerp(Vec3::splat(usual.sky.z), gloom),
            fog: self.background(),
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
            self.troops
                .iter()
                .flatten()
                .try_for_each(|troop| troop.animate(&mut self.crowd, self.scene.ground(), now))?;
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
        self.water.iter().for_each(|water| water.prepare(camera, &self.view.environment));
        self.in_phases = self.view.settings.occlusion;
        let prepare = if self.in_phases { View::prepare_early } else { View::prepare };
        Ok(prepare(&mut self.view, encoder, &mut self.crowd, camera)?)
    }

    /// Records the rest of the frame that was prepared.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, canvas: &Canvas) -> Result<()> {
        let background = self.background();
        if self.in_phases {
            canvas.draw_early(encoder, &mut self.view, background)?;
        }
        let water = self.water.iter().filter(|_| self.view.settings.debug_view.is_none());
        canvas.draw_with(encoder, &self.view, (!self.in_phases).then_some(background), |pass| {
            water.for_each(|water| water.draw(pass));
        });
        Ok(())
    }
}
