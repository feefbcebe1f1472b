//! Cascaded sun shadows. Each cascade is a pelage view, so it culls and picks mesh levels for itself.

use pelage::glam::camera::rh::{proj::directx::orthographic, view::look_at_mat4};
use pelage::glam::{Mat4, UVec2, Vec3};
use pelage::{Camera, Crowd, Renderer, Target, View, wgpu};

use crate::common::{DEPTH, Gpu, Result, begin_pass};
use crate::lights::TO_SUN;
use crate::scenery::Scenery;

pub const TARGET: Target = Target::shadow(DEPTH);
pub const CASCADES: usize = RADII.len();
/// Half the width of each cascade, in metres.
const RADII: [f32; 3] = [2.0, 7.0, 25.0];
/// How far towards the sun, and away from it, a cascade reaches, in metres.
const REACH: f32 = 40.0;
const SIZE: UVec2 = UVec2::splat(2048);

/// What lights.wgsl needs to look a point up.
#[derive(Clone, Copy, Default, encase::ShaderType)]
pub struct Cascade {
    clip_from_world: Mat4,
    texel: f32,
}

pub struct Shadows {
    /// A layer for each cascade.
    pub maps: wgpu::TextureView,
    views: [View; CASCADES],
}

impl Shadows {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let renderer = Renderer::new(&gpu.device, &gpu.queue, TARGET)?;
        let maps = gpu.texture(DEPTH, SIZE, CASCADES as u32, 1).create_view(&Default::default());
        Ok(Self { maps, views: RADII.map(|_| View::new(&renderer)) })
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        crowd: &mut Crowd,
        scenery: &Scenery,
        camera: &Camera,
    ) -> Result<[Cascade; CASCADES]> {
        let mut cascades = [Cascade::default(); CASCADES];
        for (layer, view) in self.views.iter_mut().enumerate() {
            let sun = sun_camera(camera, RADII[layer]);
            let clip_from_world = sun.clip_from_view * sun.view_from_world;
            cascades[layer] = Cascade { clip_from_world, texel: 2.0 * RADII[layer] / SIZE.x as f32 };
            view.prepare(encoder, crowd, &sun)?;

            let map = self.maps.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let mut pass = begin_pass(encoder, None, Some((&map, wgpu::LoadOp::Clear(1.0))));
            view.draw_opaque(&mut pass);
            scenery.draw_shadow(gpu, &mut pass, clip_from_world);
        }
        Ok(cascades)
    }
}

/// The sun's view of a ball that lies just ahead of the camera.
fn sun_camera(camera: &Camera, radius: f32) -> Camera {
    let center = camera.view_from_world.inverse().transform_point3(Vec3::NEG_Z * radius);
    Camera {
        view_from_world: look_at_mat4(center + TO_SUN.normalize() * REACH, center, Vec3::Y),
        clip_from_view: orthographic(-radius, radius, -radius, radius, 0.0, 2.0 * REACH),
        size: SIZE,
    }
}
