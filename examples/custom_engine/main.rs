//! pelage inside an engine with ideas of its own: HDR, reversed infinite depth, MSAA, cascaded shadows,
//! lanterns and fog. One WGSL function lights both its terrain and the fur.
//!
//! `cargo run --release --example custom_engine --features samples`

#[path = "../common/mod.rs"]
mod common;
mod engine;
mod herd;
mod lights;
mod scenery;
mod shadows;
mod terrain;

use common::{Gpu, Result};
use engine::Engine;
use pelage::glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_at_mat4};
use pelage::glam::{UVec2, Vec3};
use pelage::{Camera, Crowd};

fn main() -> Result {
    let (gpu, camera) = (Gpu::new()?, camera(UVec2::new(1280, 720)));
    let mut crowd = Crowd::new(&gpu.device, &gpu.queue);
    herd::populate(&mut crowd)?;
    common::save(&gpu.read(Engine::new(&gpu, camera.size)?.draw(&gpu, &mut crowd, &camera)?)?)
}

fn camera(size: UVec2) -> Camera {
    let eye = terrain::above(0.0, 1.75, 0.56);
    Camera {
        view_from_world: look_at_mat4(eye, terrain::above(0.0, 0.0, 0.42), Vec3::Y),
        clip_from_view: perspective_infinite_reverse(0.62, size.x as f32 / size.y as f32, 0.05),
        size,
    }
}

#[test]
fn the_leader_is_red_and_shades_the_ground() -> Result {
    let (gpu, camera) = (Gpu::new()?, camera(UVec2::new(320, 180)));
    let mut engine = Engine::new(&gpu, camera.size)?;
    let mut crowd = Crowd::new(&gpu.device, &gpu.queue);
    let empty = gpu.read(engine.draw(&gpu, &mut crowd, &camera)?)?;
    herd::populate(&mut crowd)?;
    let full = gpu.read(engine.draw(&gpu, &mut crowd, &camera)?)?;

    let colors_at = |point: Vec3| {
        let clip = (camera.clip_from_view * camera.view_from_world).project_point3(point);
        let (x, y) =
            ((clip.x + 1.0) * camera.size.x as f32 / 2.0, (1.0 - clip.y) * camera.size.y as f32 / 2.0);
        [&empty, &full].map(|picture| {
            let patch =
                (0..9).map(|i| picture[(x as u32 + i % 3 - 1, y as u32 + i / 3 - 1)].0.map(f32::from));
            patch.map(|rgba| Vec3::from_slice(&rgba)).sum::<Vec3>() / 9.0
        })
    };
    let [grass, fur] = colors_at(terrain::above(herd::LEADER.x, herd::LEADER.y, 0.3));
    assert!(fur.x / fur.y > 1.2 * grass.x / grass.y, "{fur} is no redder than {grass}");
    let foot =
        terrain::above(herd::LEADER.x, herd::LEADER.y, 0.0) - lights::TO_SUN * (0.27 / lights::TO_SUN.y);
    let [lit, shaded] = colors_at(terrain::above(foot.x, foot.z, 0.02));
    assert!(shaded.x < 0.9 * lit.x, "{shaded} is no darker than {lit}");
    Ok(())
}
