//! Times every preset, close up and in a pack, and the built-in herd.

use std::path::Path;

use anyhow::Result;
use indicatif::ProgressBar;
use pelage::Coat;
use pelage::glam::UVec2;
use pelage_cli::render::shoot;
use pelage_cli::scene::{CoatChoice, Scene};
use pelage_cli::{Gpu, Stage};

const SIZE: UVec2 = UVec2::new(1280, 720);
const ROUNDS: usize = 2;

fn main() -> Result<()> {
    let gpu = Gpu::new()?;
    let time = |scene: &Scene| -> Result<f64> {
        let shot = shoot(&gpu, &mut Stage::new(&gpu, scene)?, SIZE, 0.5, 6, &ProgressBar::hidden())?;
        Ok(shot.median_ms(|time| time.total))
    };
    println!("{}x{} on {}\n", SIZE.x, SIZE.y, gpu.adapter);
    println!("{:10}{:10}{:>10}{:>12}", "scene", "coat", "ms", "over plush");
    for name in ["closeup", "pack"] {
        let mut scene =
            Scene::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/scenes/{name}.toml")))?;
        // They take turns, so that a busy spell slows them all.
        let mut best = vec![f64::INFINITY; Coat::PRESETS.len()];
        for _ in 0..ROUNDS {
            for (&(_, coat), best) in Coat::PRESETS.iter().zip(&mut best) {
                scene.herds[0].coat = CoatChoice::Given(coat.into());
                *best = best.min(time(&scene)?);
            }
        }
        for ((coat, _), ms) in Coat::PRESETS.iter().zip(&best) {
            println!("{name:10}{coat:10}{ms:10.2}{:12.2}", ms / best[0]);
        }
    }
    println!("{:20}{:10.2}", "the built-in herd", time(&Scene::built_in())?);
    Ok(())
}
