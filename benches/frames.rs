//! Times the methods side by side. `cargo bench -- FILE.toml ...` times your own scenes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::ProgressBar;
use pelage::Method;
use pelage::glam::UVec2;
use pelage_cli::render::shoot;
use pelage_cli::scene::Scene;
use pelage_cli::{Gpu, Stage};

const SIZE: UVec2 = UVec2::new(1280, 720);
/// Each method with its frames a round. The methods take turns, so that a busy spell slows them all.
const METHODS: [(Method, u32); 3] = [(Method::Adaptive, 12), (Method::Bare, 12), (Method::Classic, 2)];
const ROUNDS: usize = 3;

fn main() -> Result<()> {
    let mut scenes: Vec<_> =
        std::env::args().skip(1).filter(|word| !word.starts_with("--")).map(PathBuf::from).collect();
    if scenes.is_empty() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/scenes");
        scenes =
            ["closeup", "shaggy", "pack", "herd"].map(|name| folder.join(name).with_extension("toml")).into();
    }
    let gpu = Gpu::new()?;
    println!("{}x{} on {}\n", SIZE.x, SIZE.y, gpu.adapter);
    println!("{:10}{:10}{:>10}{:>12}{:>15}", "scene", "method", "ms", "triangles", "over adaptive");
    for path in scenes {
        let mut stage = Stage::new(&gpu, &Scene::open(&path)?)?;
        let mut best = [(f64::INFINITY, 0); METHODS.len()];
        for _ in 0..ROUNDS {
            for ((method, frames), best) in METHODS.into_iter().zip(&mut best) {
                stage.view.settings.method = method;
                let shot = shoot(&gpu, &mut stage, SIZE, 0.5, frames, &ProgressBar::hidden())?;
                *best = (best.0.min(shot.median_ms(|time| time.total)), shot.counters.triangles);
            }
        }
        let scene = path.file_stem().unwrap_or_default().to_string_lossy();
        for ((method, _), (ms, triangles)) in METHODS.into_iter().zip(best) {
            println!("{scene:10}{:10}{ms:10.2}{triangles:12}{:15.2}", method.name(), ms / best[0].0);
        }
    }
    Ok(())
}
