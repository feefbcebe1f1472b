//! The smallest host: it draws a hundred walking foxes to herd.png.
//!
//! `cargo run --release --example herd --features samples`

mod common;

use common::{DEPTH, Gpu, PICTURE, begin_pass, cleared};
use pelage::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use pelage::glam::{Affine3A, UVec2, Vec3};
use pelage::{Camera, Coat, Creature, Crowd, Renderer, Target, View, wgpu};

const SIZE: UVec2 = UVec2::new(1280, 720);
const SKY: wgpu::Color = wgpu::Color { r: 0.3, g: 0.45, b: 0.6, a: 1.0 };

fn main() -> common::Result {
    let gpu = Gpu::new()?;
    let Gpu { device, queue } = &gpu;
    let [color, depth] = [PICTURE, DEPTH].map(|format| gpu.attachment(format, SIZE));

    // At start-up.
    let mut view = View::new(&Renderer::new(device, queue, Target::new(PICTURE, DEPTH))?);
    let mut crowd = Crowd::new(device, queue);
    let fox = pelage::samples::fox();
    let model = crowd.add_model(&fox)?;
    let coat = crowd.add_coat(&Coat::PLUSH)?;
    let pose = crowd.add_pose(model, &fox.skeleton().rest())?;
    for i in 0..100 {
        let transform = Affine3A::from_translation(Vec3::new(-(i % 10) as f32, 0.0, -1.4 * (i / 10) as f32));
        crowd.add_creature(Creature { pose: Some(pose), transform, ..Creature::new(model, coat) })?;
    }

    // Each frame.
    let camera = Camera {
        view_from_world: look_at_mat4(Vec3::new(0.8, 0.7, 0.9), Vec3::new(-0.2, 0.3, 0.0), Vec3::Y),
        clip_from_view: perspective(0.8, SIZE.x as f32 / SIZE.y as f32, 0.05, 200.0),
        size: SIZE,
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    crowd.set_pose(pose, &fox.skeleton().sample(fox.clip("Walk")?, 0.3))?;
    view.prepare(&mut encoder, &mut crowd, &camera)?;
    let mut pass =
        begin_pass(&mut encoder, Some(cleared(&color, SKY)), Some((&depth, wgpu::LoadOp::Clear(1.0))));
    view.draw_opaque(&mut pass);
    // Your own opaque geometry and sky go here.
    view.draw_blended(&mut pass);
    drop(pass);
    queue.submit([encoder.finish()]);

    common::save(&gpu.read(&color)?)
}
