//! Times the calls that a host makes on the CPU, for a small crowd and a vast one.

#[expect(dead_code, reason = "the rest serves the loader's tests")]
#[path = "../tests/gltf/file.rs"]
mod file;

use std::f32::consts::TAU;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use anyhow::Result;
use pelage::glam::{Affine3A, UVec2, Vec3};
use pelage::{Coat, Creature, Crowd, Model, Renderer, View};
use pelage_cli::scene::Scene;
use pelage_cli::{Canvas, Gpu, Stage};
use serde_json::json;

/// With this argument and a file, the benchmark only loads the file and prints its peak memory.
const PEAK_MEMORY: &str = "--peak-memory";

/// Prints the best of a few runs.
fn time<T>(what: &str, mut work: impl FnMut() -> Result<T>) -> Result<()> {
    let mut best = f64::INFINITY;
    for _ in 0..7 {
        let start = Instant::now();
        black_box(work()?);
        best = best.min(start.elapsed().as_secs_f64());
    }
    println!("{what:44}{:10.3} ms", best * 1e3);
    Ok(())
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
        Some((before, after)) => println!("{:44}{:10.3} MiB", "  its peak memory", (after - before) / 1024.0),
        None => println!("  its peak memory is measured only on Linux"),
    }
    Ok(())
}

fn main() -> Result<()> {
    if let [_, flag, path] = &env::args().collect::<Vec<_>>()[..]
        && flag == PEAK_MEMORY
    {
        return print_peak_memory(path);
    }
    time_loading()?;
    let (gpu, fox) = (Gpu::new()?, pelage::samples::fox());
    let camera = Stage::new(&gpu, &Scene::default())?.camera(UVec2::new(1280, 720))?;
    let (skeleton, walk) = (fox.skeleton(), fox.clip("Walk")?);
    time("load the fox, with its levels", || Ok(pelage::samples::fox()))?;
    time("make a renderer", || Ok(Renderer::new(&gpu.device, &gpu.queue, Canvas::TARGET)?))?;

    let mut crowd = Crowd::new(&gpu.device, &gpu.queue);
    time("add a model", || Ok(crowd.add_model(&fox)?))?;
    let model = crowd.add_model(&fox)?;
    let poses = (0..1000).map(|_| crowd.add_pose(model, &skeleton.rest())).collect::<Result<Vec<_>, _>>()?;
    time("sample and set 1000 poses", || {
        Ok(poses.iter().try_for_each(|&pose| crowd.set_pose(pose, &skeleton.sample(walk, 0.3)))?)
    })?;

    for count in [100, 10_000, 100_000] {
        let (mut crowd, mut view) = (Crowd::new(&gpu.device, &gpu.queue), View::new(&gpu.renderer));
        let creature = Creature::new(crowd.add_model(&fox)?, crowd.add_coat(&Coat::PLUSH)?);
        let spawn = |crowd: &mut Crowd| {
            (0..count).map(|_| crowd.add_creature(creature)).collect::<Result<Vec<_>, _>>()
        };
        time(&format!("add and remove {count} creatures"), || {
            Ok(spawn(&mut crowd)?.into_iter().try_for_each(|id| crowd.remove_creature(id))?)
        })?;
        let ids = spawn(&mut crowd)?;
        let mut prepare = |crowd: &mut Crowd| Ok(view.prepare(&mut gpu.encoder(), crowd, &camera)?);
        time(&format!("prepare {count}, unchanged"), || prepare(&mut crowd))?;
        time(&format!("move and prepare {count}"), || {
            ids.iter().try_for_each(|&id| crowd.move_creature(id, Affine3A::from_translation(Vec3::X)))?;
            prepare(&mut crowd)
        })?;
        gpu.finish(gpu.encoder())?;
    }
    Ok(())
}
