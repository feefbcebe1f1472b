//! A whole host in one file: it draws a hundred walking foxes to example.png.
//!
//! `cargo run --release --example herd --features samples`

use pelage::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use pelage::glam::{Affine3A, UVec2, Vec3};
use pelage::{Camera, Coat, Creature, Crowd, Renderer, Target, View, wgpu};
use wgpu::{TextureFormat, TextureUsages};

const SIZE: UVec2 = UVec2::new(1280, 720);
const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let [color, depth] = [COLOR, DEPTH].map(|format| attachment(&device, format));

    // At start-up.
    let mut view = View::new(&Renderer::new(&device, &queue, Target::new(COLOR, DEPTH))?);
    let mut crowd = Crowd::new(&device, &queue);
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
    let mut pass = begin_pass(&mut encoder, &color, &depth);
    view.draw_opaque(&mut pass);
    // Your own opaque geometry and sky go here.
    view.draw_blended(&mut pass);
    drop(pass);
    queue.submit([encoder.finish()]);

    save(&device, &queue, color.texture())
}

fn attachment(device: &wgpu::Device, format: TextureFormat) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE.x, height: SIZE.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: &wgpu::TextureView,
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let (sky, store) = (wgpu::Color { r: 0.3, g: 0.45, b: 0.6, a: 1.0 }, wgpu::StoreOp::Store);
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

fn save(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<(), Box<dyn std::error::Error>> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 4 * u64::from(SIZE.element_product()),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.x), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(image::save_buffer(
        "example.png",
        &buffer.get_mapped_range(..)?,
        SIZE.x,
        SIZE.y,
        image::ColorType::Rgba8,
    )?)
}
