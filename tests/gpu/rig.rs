//! A crowd, a view and a camera, ready to draw.

use std::sync::LazyLock;

use fastrand::Rng;
use image::RgbImage;
use pelage::glam::camera::rh::{proj::directx, view};
use pelage::glam::{Affine3A, Quat, UVec2, Vec3};
use pelage::{
    Camera, Coat, Counters, Creature, CreatureId, Crowd, Environment, Measure, Method, Model, Overdraw, View,
};
use pelage_cli::{Canvas, Gpu};

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap_or_else(|error| panic!("{error:#}")));
pub static FOX: LazyLock<Model> = LazyLock::new(pelage::samples::fox);

pub const SIZE: UVec2 = UVec2::new(320, 240);

pub struct Rig {
    pub crowd: Crowd,
    pub view: View,
}

impl Rig {
    pub fn new() -> Self {
        Self { crowd: Crowd::new(&GPU.device, &GPU.queue), view: View::new(&GPU.renderer) }
    }

    /// One creature at the origin.
    pub fn with(model: &Model, coat: Coat) -> (Self, CreatureId) {
        let mut rig = Self::new();
        let creature = rig.species(model, coat);
        let id = rig.crowd.add_creature(creature).unwrap();
        (rig, id)
    }

    pub fn species(&mut self, model: &Model, coat: Coat) -> Creature {
        Creature::new(self.crowd.add_model(model).unwrap(), self.crowd.add_coat(&coat).unwrap())
    }

    /// The same light from every side, so that a pixel shows only albedo and shade.
    pub fn light_evenly(&mut self) {
        let level = Vec3::splat(0.8);
        self.view.environment =
            Environment { sun: Vec3::ZERO, sky: level, ground: level, ..self.view.environment };
    }

    /// Culls without drawing.
    pub fn count(&mut self, camera: &Camera) -> Counters {
        let mut encoder = GPU.encoder();
        self.view.prepare(&mut encoder, &mut self.crowd, camera).unwrap();
        GPU.finish(encoder).unwrap();
        GPU.counters(&self.view).unwrap()
    }

    /// Counts fragments without drawing the picture.
    pub fn overdraw(&mut self, camera: &Camera) -> Overdraw {
        let mut encoder = GPU.encoder();
        self.view.prepare(&mut encoder, &mut self.crowd, camera).unwrap();
        self.view.profile(&mut encoder, Measure::Overdraw);
        GPU.finish(encoder).unwrap();
        self.view.report().unwrap().overdraw.clone().unwrap()
    }

    /// On a black background.
    pub fn draw(&mut self, camera: &Camera) -> RgbImage {
        self.draw_on(camera, Vec3::ZERO)
    }

    pub fn draw_on(&mut self, camera: &Camera, background: Vec3) -> RgbImage {
        let canvas = Canvas::new(&GPU, camera.size).unwrap();
        let mut encoder = GPU.encoder();
        self.view.prepare(&mut encoder, &mut self.crowd, camera).unwrap();
        canvas.draw(&mut encoder, &self.view, background);
        GPU.finish(encoder).unwrap();
        canvas.read(&GPU).unwrap()
    }

    pub fn draw_as(&mut self, method: Method, camera: &Camera) -> RgbImage {
        self.view.settings.method = method;
        self.draw(camera)
    }
}

pub fn lens(eye: Vec3, target: Vec3, degrees: f32, size: UVec2) -> Camera {
    let aspect = size.x as f32 / size.y as f32;
    Camera {
        view_from_world: view::look_at_mat4(eye, target, Vec3::Y),
        clip_from_view: directx::perspective_infinite_reverse(degrees.to_radians(), aspect, 0.01),
        size,
    }
}

pub fn camera(eye: Vec3, target: Vec3) -> Camera {
    lens(eye, target, 50.0, SIZE)
}

/// Looks down -Z at `center`, and shows `metres` from top to bottom.
pub fn orthographic(center: Vec3, metres: f32) -> Camera {
    let half = SIZE.as_vec2() / SIZE.y as f32 * metres / 2.0;
    Camera {
        view_from_world: view::look_at_mat4(center + 5.0 * Vec3::Z, center, Vec3::Y),
        clip_from_view: directx::orthographic(-half.x, half.x, -half.y, half.y, 10.0, 0.0),
        size: SIZE,
    }
}

/// A point in the cube from -1 to 1.
pub fn random_point(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

/// Any turn, an uneven scale, now and then a mirror, and a place within `reach` of the origin.
pub fn random_transform(random: &mut Rng, reach: f32) -> Affine3A {
    let mirror = if random.u8(..4) == 0 { Vec3::new(-1.0, 1.0, 1.0) } else { Vec3::ONE };
    let scale = (1.1 + 0.5 * random_point(random)) * mirror;
    let rotation = Quat::from_scaled_axis(3.0 * random_point(random));
    Affine3A::from_scale_rotation_translation(scale, rotation, reach * random_point(random))
}
