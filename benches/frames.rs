//! Times methods and settings side by side. `cargo bench -- FILE.toml ...` times your own scenes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::ProgressBar;
use pelage::glam::UVec2;
use pelage::{Method, Settings};
use pelage_cli::render::shoot;
use pelage_cli::scene::Scene;
use pelage_cli::{Gpu, Stage};

const SIZE: UVec2 = UVec2::new(1280, 720);
const ROUNDS: usize = 3;

/// A name, frames for each round, and a change to the default settings.
type Variant = (&'static str, u32, fn(&mut Settings));

/// They take turns, so that a busy spell slows them all.
const VARIANTS: [Variant; 5] = [
    ("adaptive", 12, |_| {}),
    ("bare", 12, |settings| settings.method = Method::Bare),
    ("classic", 2, |settings| settings.method = Method::Classic),
    ("quality 0.5", 12, |settings| settings.quality = 0.5),
    ("idle budget", 12, |settings| settings.budget.fragments = Some(u32::MAX)),
];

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
    println!("{:10}{:13}{:>10}{:>12}{:>15}", "scene", "variant", "ms", "triangles", "over adaptive");
    for path in scenes {
        let mut stage = Stage::new(&gpu, &Scene::open(&path)?)?;
        let mut best = [(f64::INFINITY, 0); VARIANTS.len()];
        for _ in 0..ROUNDS {
            for ((_, frames, change), best) in VARIANTS.into_iter().zip(&mut best) {
                stage.view.settings = Settings::default();
                change(&mut stage.view.settings);
                let shot = shoot(&gpu, &mut stage, SIZE, 0.5, frames, &ProgressBar::hidden())?;
                *best = (best.0.min(shot.median_ms(|time| time.total)), shot.counters.triangles);
            }
        }
        let scene = path.file_stem().unwrap_or_default().to_string_lossy();
        for ((name, ..), (ms, triangles)) in VARIANTS.into_iter().zip(best) {
            println!("{scene:10}{name:13}{ms:10.2}{triangles:12}{:15.2}", ms / best[0].0);
        }
    }
    Ok(())
}
