//! pelage in a host that averages frames: dithered edges, jitter, motion vectors and a TAA resolve.
//! A deformation hook turns the foxes' heads, and makes them blink and breathe, without a joint.
//!
//! `cargo run --release --example temporal --features samples`

#[path = "../common/mod.rs"]
mod common;
mod floor;
mod foxes;
mod taa;

use common::{DEPTH, Gpu, HDR, Result, begin_pass, cleared};
use floor::Floor;
use foxes::Foxes;
use pelage::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use pelage::glam::{UVec2, Vec3, vec3};
use pelage::wgpu::{Color, LoadOp, TextureFormat};
use pelage::{Camera, Edges, Environment, Hooks, Renderer, Target, View};
use taa::Taa;

const MOTION: TextureFormat = TextureFormat::Rg16Float;
const TARGET: Target = Target { edges: Some(Edges::Opaque), motion: Some(MOTION), ..Target::new(HDR, DEPTH) };
const FRAMES: u32 = 24;
const FRAMES_A_SECOND: f32 = 60.0;

fn main() -> Result {
    common::save(&film(&Gpu::new()?, UVec2::new(1280, 720), 0..FRAMES)?)
}

/// Draws a run of frames, and gives the last.
fn film(gpu: &Gpu, size: UVec2, frames: impl IntoIterator<Item = u32>) -> Result<image::RgbaImage> {
    let hooks = Hooks {
        deformation: Some(include_str!("life.wgsl")),
        deformation_margin: foxes::DEFORMATION_MARGIN,
        ..Hooks::default()
    };
    let mut view = View::new(&Renderer::with_hooks(&gpu.device, &gpu.queue, TARGET, hooks)?);
    view.environment =
        Environment { sun: vec3(1.1, 1.0, 0.85), fog_distance: 30.0, ..Environment::default() };
    let [r, g, b] = view.environment.fog.as_dvec3().to_array();
    let [color, motion, depth] = [HDR, MOTION, DEPTH].map(|format| gpu.attachment(format, size));
    let (mut foxes, mut floor, mut taa) = (Foxes::new(gpu)?, Floor::new(gpu), Taa::new(gpu, size));

    for frame in frames {
        let time = frame as f32 / FRAMES_A_SECOND;
        let camera = camera(size, time);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        foxes.animate(time)?;
        view.jitter = taa.jitter();
        view.prepare(&mut encoder, &mut foxes.crowd, &camera)?;
        floor.prepare(gpu, &camera, &view, foxes::places(time));

        let mut pass = begin_pass(
            &mut encoder,
            Some(cleared(&motion, Color::BLACK)),
            Some((&depth, LoadOp::Clear(1.0))),
        );
        view.draw_prepass(&mut pass);
        floor.draw_prepass(&mut pass);
        drop(pass);

        // With opaque edges, `draw_blended` has nothing to add.
        let sky = Color { r, g, b, a: 1.0 };
        let mut pass = begin_pass(&mut encoder, Some(cleared(&color, sky)), Some((&depth, LoadOp::Load)));
        view.draw_opaque(&mut pass);
        floor.draw(&mut pass);
        drop(pass);

        taa.resolve(gpu, &mut encoder, [&color, &motion, &depth]);
        gpu.queue.submit([encoder.finish()]);
    }
    gpu.read(&taa.picture)
}

/// It follows the first fox, and swings round it.
fn camera(size: UVec2, time: f32) -> Camera {
    let focus = foxes::places(time)[0] + vec3(0.0, 0.33, 0.02);
    let (sin, cos) = (0.8 + 0.25 * time).sin_cos();
    Camera {
        view_from_world: look_at_mat4(focus + 1.25 * vec3(sin, 0.14, cos), focus, Vec3::Y),
        clip_from_view: perspective(0.62, size.x as f32 / size.y as f32, 0.05, 400.0),
        size,
    }
}

#[test]
fn a_moving_average_comes_near_to_a_still_one() -> Result {
    let (gpu, size, last) = (Gpu::new()?, UVec2::new(320, 180), FRAMES - 1);
    let still = film(&gpu, size, [last; FRAMES as usize])?;
    let error = |picture: image::RgbaImage| -> u64 {
        picture.iter().zip(still.iter()).map(|(&a, &b)| u64::from(a.abs_diff(b)).pow(2)).sum()
    };
    let (single, moving) = (error(film(&gpu, size, [last])?), error(film(&gpu, size, 0..FRAMES)?));
    assert!(4 * moving < 3 * single, "the squared error went from {single} to {moving}");
    Ok(())
}
