//! Times the calls that a host makes on the CPU, for a small crowd and a vast one.

#[expect(dead_code, reason = "the rest serves the loader's tests")]
#[path = "../tests/gltf/file.rs"]
mod file;

use std::f32::consts::TAU;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use pelage::glam::{Affine3A, UVec2, Vec3};
use pelage::{Coat, Creature, CreatureId, Crowd, Model, Renderer, View};
use pelage_cli::render::{FRAME_STEP, median_ms, shoot};
use pelage_cli::scene::Scene;
use pelage_cli::{Canvas, Gpu, Stage};
use serde_json::json;

/// With this argument and a file, the benchmark only loads the file and prints its peak memory.
const PEAK_MEMORY: &str = "--peak-memory";
/// With this one, it only draws a first picture.
const FIRST_PICTURE: &str = "--first-picture";
const SIZE: UVec2 = UVec2::new(1280, 720);
/// Creatures stand out of view, which is all the same to the CPU and spares the GPU.
const FAR_AWAY: Vec3 = Vec3::new(0.0, 0.0, 50.0);

/// Prints the median of a few runs. `work` is given a stopwatch, which it may stop early.
fn time_part(what: &str, runs: usize, mut work: impl FnMut(Instant) -> Result<Duration>) -> Result<()> {
    let times = (0..runs).map(|_| work(Instant::now())).collect::<Result<Vec<_>>>()?;
    println!("{what:52}{:10.3} ms", median_ms(times.into_iter()).unwrap_or_default());
    Ok(())
}

fn time<T>(what: &str, mut work: impl FnMut() -> Result<T>) -> Result<()> {
    time_part(what, 7, |start| work().map(black_box).map(|_| start.elapsed()))
}

/// A lumpy, skinned ring that swells and thins. Nothing is painted, so its fur lengths must be measured.
fn creature(rings: u32, segments: u32) -> Vec<u8> {
    let (mut positions, mut uvs, mut weights, mut indices) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (ring, segment) in (0..rings * segments).map(|index| (index / segments, index % segments)) {
        let (u, v) = (ring as f32 / rings as f32 * TAU, segment as f32 / segments as f32 * TAU);
        let radius = 0.12 + 0.09 * (3.0 * u).sin() + 0.01 * (17.0 * u).sin() * (5.0 * v).cos();
        let out = 0.4 + radius * v.cos();
        positions.extend([out * u.cos(), radius * v.sin(), -out * u.sin()]);
        uvs.extend([u / TAU, v / TAU]);
        weights.extend([0.5 + u.sin() / 2.0, 0.5 - u.sin() / 2.0, 0.0, 0.0]);
        let corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)];
        indices.extend(corners.map(|(x, y)| (ring + x) % rings * segments + (segment + y) % segments));
    }
    let mut file = file::File::arm();
    file.attribute("POSITION", "VEC3", &positions);
    file.attribute("TEXCOORD_0", "VEC2", &uvs);
    file.attribute("WEIGHTS_0", "VEC4", &weights);
    let count = positions.len() / 3;
    file.primitive()["attributes"]["JOINTS_0"] =
        json!(file.accessor("VEC4", 5121, count, &[0, 1, 0, 0].repeat(count)));
    file.primitive()["indices"] =
        json!(file.accessor("SCALAR", 5125, indices.len(), bytemuck::cast_slice(&indices)));
    file.glb()
}

fn time_loading() -> Result<()> {
    for (rings, segments) in [(200, 50), (625, 160)] {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("creature.glb");
        fs::write(&path, creature(rings, segments))?;
        time(&format!("load {} triangles, with their levels", 2 * rings * segments), || {
            Ok(Model::load(&path)?)
        })?;
        // A process of its own starts with no peak, and counts meshopt's C++ allocations too.
        Command::new(env::current_exe()?).arg(PEAK_MEMORY).arg(&path).status()?;
    }
    Ok(())
}

fn print_peak_memory(path: &str) -> Result<()> {
    let peak_kib = || {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()
    };
    let before = peak_kib();
    black_box(Model::load(path)?);
    match before.zip(peak_kib()) {
        Some((before, after)) => println!("{:52}{:10.3} MiB", "  its peak memory", (after - before) / 1024.0),
        None => println!("  its peak memory is measured only on Linux"),
    }
    Ok(())
}

fn first_picture() -> Result<()> {
    let gpu = Gpu::new()?;
    shoot(&gpu, &mut Stage::new(&gpu, &Scene::open("fox".as_ref())?)?, SIZE, 0.0, 1, &ProgressBar::hidden())
        .map(drop)
}

fn time_species(gpu: &Gpu, yak: &Model) -> Result<()> {
    time("load the yak, with its levels", || Ok(pelage::samples::yak()))?;
    time("make a renderer", || Ok(Renderer::new(&gpu.device, &gpu.queue, Canvas::TARGET)?))?;
    let mut crowd = Crowd::new(&gpu.device, &gpu.queue);
    time("add the yak", || Ok(crowd.add_model(yak)?))?;
    time("add a coat", || Ok(crowd.add_coat(&Coat::YAK)?))
}

/// A crowd, and the CPU's share of its frames.
struct Host<'a> {
    gpu: &'a Gpu,
    crowd: Crowd,
    view: View,
    creature: Creature,
}

impl<'a> Host<'a> {
    fn new(gpu: &'a Gpu, model: &Model, coat: Coat) -> Result<Self> {
        let mut crowd = Crowd::new(&gpu.device, &gpu.queue);
        let creature = Creature::new(crowd.add_model(model)?, crowd.add_coat(&coat)?);
        Ok(Self { gpu, crowd, view: View::new(&gpu.renderer), creature })
    }

    fn spawn(&mut self, count: usize) -> Result<Vec<CreatureId>> {
        Ok((0..count).map(|_| self.crowd.add_creature(self.creature)).collect::<Result<_, _>>()?)
    }

    /// Times `edit`, `advance` and `prepare`. Each frame is submitted, as a host's would be, but off the clock.
    fn time(
        &mut self,
        what: &str,
        mut edit: impl FnMut(&mut Crowd, usize) -> pelage::Result<()>,
    ) -> Result<()> {
        let camera = Stage::new(self.gpu, &Scene::default())?.camera(SIZE)?;
        let mut frame = 0;
        time_part(what, 31, |start| {
            frame += 1;
            edit(&mut self.crowd, frame)?;
            self.crowd.advance(FRAME_STEP)?;
            let mut encoder = self.gpu.encoder();
            self.view.prepare(&mut encoder, &mut self.crowd, &camera)?;
            let time = start.elapsed();
            self.gpu.finish(encoder).map(|()| time)
        })
    }
}

fn time_poses(gpu: &Gpu, yak: &Model, count: usize) -> Result<()> {
    let (skeleton, walk) = (yak.skeleton(), yak.clip("Walk")?);
    let sample = |frame: usize| skeleton.sample(walk, frame as f32 * FRAME_STEP);
    time(&format!("sample {count} poses"), || Ok((0..count).map(sample).collect::<Vec<_>>()))?;
    let palettes: Vec<_> = (0..32).map(sample).collect();
    for (name, coat) in [("", Coat::PLUSH), (", with lag", Coat::YAK)] {
        let mut host = Host::new(gpu, yak, coat)?;
        let creature = Creature { transform: Affine3A::from_translation(FAR_AWAY), ..host.creature };
        host.crowd.add_creature(creature)?;
        let poses = (0..count)
            .map(|_| host.crowd.add_pose(creature.model, &palettes[0]))
            .collect::<Result<Vec<_>, _>>()?;
        host.time(&format!("set {count} poses and prepare{name}"), |crowd, frame| {
            poses.iter().try_for_each(|&pose| crowd.set_pose(pose, &palettes[frame]))
        })?;
    }
    Ok(())
}

fn time_creatures(gpu: &Gpu, yak: &Model, count: usize) -> Result<()> {
    let step = |frame: usize| Affine3A::from_translation(FAR_AWAY + 0.01 * frame as f32 * Vec3::X);
    let steps = [0, 1].map(|frame| vec![step(frame); count]);
    let mut host = Host::new(gpu, yak, Coat::PLUSH)?;
    host.creature.transform = step(0);
    time(&format!("add and remove {count} creatures"), || {
        Ok(host.spawn(count)?.into_iter().try_for_each(|id| host.crowd.remove_creature(id))?)
    })?;
    let ids = host.spawn(count)?;
    host.time("  prepare, unchanged", |_, _| Ok(()))?;
    host.time("  move the first and last, and prepare", |crowd, frame| {
        crowd.move_creatures(&[ids[0], ids[count - 1]], &[step(frame); 2])
    })?;
    host.time("  move all and prepare", |crowd, frame| crowd.move_creatures(&ids, &steps[frame % 2]))?;
    host.crowd.set_coat(host.creature.coat, &Coat::YAK)?;
    host.time("  move all and prepare, with lag", |crowd, frame| {
        crowd.move_creatures(&ids, &steps[frame % 2])
    })
}

fn main() -> Result<()> {
    match &env::args().collect::<Vec<_>>()[..] {
        [_, flag, path] if flag == PEAK_MEMORY => return print_peak_memory(path),
        [_, flag] if flag == FIRST_PICTURE => return first_picture(),
        _ => {}
    }
    let (gpu, yak) = (Gpu::new()?, pelage::samples::yak());
    println!("On {}", gpu.adapter);
    time("from a new process to a picture of the fox", || {
        let status = Command::new(env::current_exe()?).arg(FIRST_PICTURE).status()?;
        status.success().then_some(()).context("the first picture failed")
    })?;
    time_loading()?;
    time_species(&gpu, &yak)?;
    [16, 1000].into_iter().try_for_each(|count| time_poses(&gpu, &yak, count))?;
    [100, 10_000, 100_000].into_iter().try_for_each(|count| time_creatures(&gpu, &yak, count))
}
