//! Draws a stage's frames without a window, and times them.

use std::time::{Duration, Instant};

use anyhow::Result;
use fast_srgb8::{f32_to_srgb8, srgb8_to_f32};
use glam::{Mat4, UVec2, Vec2, Vec3};
use image::{Rgb, RgbImage};
use indicatif::ProgressBar;
use pelage::{Camera, Counters, Method};

use crate::{Canvas, Gpu, Stage, legend};

/// Seconds from one frame to the next.
pub const FRAME_STEP: f32 = 1.0 / 60.0;
/// The reference is drawn in tiles of this many pixels, so that any size fits and no submit runs for long.
const TILE: UVec2 = UVec2::new(320, 240);

/// Where one frame's time went.
#[derive(Clone, Copy, Debug)]
pub struct FrameTime {
    /// Sampling clips and setting poses.
    pub animate: Duration,
    /// From the start of the CPU's work until the GPU is idle.
    pub total: Duration,
}

/// The last of some frames, and the times of them all.
pub struct Shot {
    /// In sRGB.
    pub picture: RgbImage,
    /// What it took to draw.
    pub counters: Counters,
    /// One for each frame.
    pub times: Vec<FrameTime>,
}

impl Shot {
    /// The median over the frames in milliseconds. The first, which warms up, counts only if it is alone.
    pub fn median_ms(&self, part: impl Fn(&FrameTime) -> Duration) -> f64 {
        median_ms(self.times.iter().skip(usize::from(self.times.len() > 1)).map(part)).unwrap_or_default()
    }
}

/// `None` if there are no times.
pub fn median_ms(times: impl Iterator<Item = Duration>) -> Option<f64> {
    let mut times: Vec<_> = times.collect();
    times.sort();
    Some((*times.get(times.len() / 2)? + times[(times.len() - 1) / 2]).as_secs_f64() * 500.0)
}

/// Draws `frames` frames, at least one, of which the last is at `end` seconds.
pub fn shoot(
    gpu: &Gpu,
    stage: &mut Stage,
    size: UVec2,
    end: f32,
    frames: u32,
    progress: &ProgressBar,
) -> Result<Shot> {
    let camera = stage.camera(size)?;
    let supersampled = stage.view.settings.method == Method::Reference;
    let canvas = Canvas::new(gpu, if supersampled { TILE * Method::SUPERSAMPLING } else { size })?;
    let tiles = if supersampled { tiles(size) } else { Vec::new() };
    progress.set_length(u64::from(frames) * tiles.len().max(1) as u64);

    let mut picture = RgbImage::new(size.x, size.y);
    let mut times = Vec::new();
    for frames_left in (0..frames.max(1)).rev() {
        let start = Instant::now();
        stage.animate(end - frames_left as f32 * FRAME_STEP)?;
        let animate = start.elapsed();
        if !supersampled {
            draw(gpu, stage, &canvas, &camera)?;
            progress.inc(1);
        }
        for &corner in &tiles {
            draw(gpu, stage, &canvas, &tile_camera(&camera, corner))?;
            image::imageops::replace(
                &mut picture,
                &average(&canvas.read(gpu)?),
                corner.x.into(),
                corner.y.into(),
            );
            progress.inc(1);
        }
        times.push(FrameTime { animate, total: start.elapsed() });
    }
    if supersampled {
        // Count the picture as a whole: a creature on two tiles is still one creature.
        let mut encoder = gpu.encoder();
        stage.view.prepare(
            &mut encoder,
            &mut stage.crowd,
            &Camera { size: size * Method::SUPERSAMPLING, ..camera },
        )?;
        gpu.finish(encoder)?;
    } else {
        picture = canvas.read(gpu)?;
    }
    if let Some(debug_view) = stage.view.settings.debug_view {
        legend::paint(&mut picture, debug_view);
    }
    Ok(Shot { picture, counters: gpu.counters(&stage.view)?, times })
}

/// Draws one frame of the stage as it stands, and waits for it.
pub fn draw(gpu: &Gpu, stage: &mut Stage, canvas: &Canvas, camera: &Camera) -> Result<()> {
    let mut encoder = gpu.encoder();
    stage.prepare(&mut encoder, camera)?;
    stage.draw(&mut encoder, canvas)?;
    gpu.finish(encoder)
}

fn tiles(size: UVec2) -> Vec<UVec2> {
    let starts = |length: u32, step: u32| (0..length).step_by(step as usize);
    starts(size.y, TILE.y).flat_map(|y| starts(size.x, TILE.x).map(move |x| UVec2::new(x, y))).collect()
}

fn tile_camera(camera: &Camera, corner: UVec2) -> Camera {
    let (size, tile) = (camera.size.as_vec2(), TILE.as_vec2());
    let center = ((2.0 * corner.as_vec2() + tile) / size - 1.0) * Vec2::new(1.0, -1.0);
    let tile_from_clip =
        Mat4::from_scale((size / tile).extend(1.0)) * Mat4::from_translation(-center.extend(0.0));
    Camera {
        clip_from_view: tile_from_clip * camera.clip_from_view,
        size: TILE * Method::SUPERSAMPLING,
        ..*camera
    }
}

/// Averages each pixel's samples in linear light.
fn average(samples: &RgbImage) -> RgbImage {
    const SIDE: u32 = Method::SUPERSAMPLING;
    RgbImage::from_fn(samples.width() / SIDE, samples.height() / SIDE, |x, y| {
        let light = |i| Vec3::from(samples[(x * SIDE + i % SIDE, y * SIDE + i / SIDE)].0.map(srgb8_to_f32));
        let mean = (0..SIDE * SIDE).map(light).sum::<Vec3>() / (SIDE * SIDE) as f32;
        Rgb(mean.to_array().map(f32_to_srgb8))
    })
}
