//! The `main` that scripts/test-packages puts around the README's code.

mod common;

use common::{DEPTH, Gpu, PICTURE, cleared};
use pelage::glam::UVec2;
use pelage::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};

include!("readme.rs");

fn main() -> common::Result {
    let (gpu, size) = (Gpu::new()?, UVec2::new(640, 360));
    let [color, depth] = [PICTURE, DEPTH].map(|format| gpu.attachment(format, size));
    let camera = Camera {
        view_from_world: look_at_mat4(Vec3::new(-1.5, 1.2, -1.0), Vec3::new(2.0, 0.0, 2.0), Vec3::Y),
        clip_from_view: perspective(0.8, 16.0 / 9.0, 0.05, 100.0),
        size,
    };
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
    let pass = wgpu::RenderPassDescriptor {
        color_attachments: &[Some(cleared(&color, wgpu::Color::BLUE))],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment { view: &depth, depth_ops, stencil_ops: None }),
        ..Default::default()
    };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    draw_a_herd((&gpu.device, &gpu.queue, Target::new(PICTURE, DEPTH)), (&mut encoder, &pass, &camera), 0.3)?;
    gpu.queue.submit([encoder.finish()]);

    let picture = gpu.read(&color)?;
    let fur = picture.pixels().filter(|pixel| pixel[0] > pixel[2]).count();
    assert!((30_000..150_000).contains(&fur), "{fur} pixels of fur are no herd");
    common::save(&picture)
}
