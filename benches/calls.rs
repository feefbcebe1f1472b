//! Times the calls that a host makes on the CPU, for a small crowd and a vast one.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use pelage::glam::{Affine3A, UVec2, Vec3};
use pelage::{Coat, Creature, Crowd, Renderer, View};
use pelage_cli::scene::Scene;
use pelage_cli::{Canvas, Gpu, Stage};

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

fn main() -> Result<()> {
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
