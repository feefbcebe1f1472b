//! Times the classic shell recipe in three.js beside pelage. After `--`, name scene files of your own.
//! It needs Node.js and Chromium: see docs/performance.md.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use pelage::glam::{Mat4, UVec2};
use pelage_cli::render::shoot;
use pelage_cli::scene::{Herd, Scene};
use pelage_cli::{Gpu, Stage};
use serde_json::{Value, json};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SIZE: UVec2 = UVec2::new(1280, 720);

fn main() -> Result<()> {
    let mut scenes: Vec<_> =
        std::env::args().skip(1).filter(|word| !word.starts_with("--")).map(PathBuf::from).collect();
    if scenes.is_empty() {
        scenes = ["closeup", "shaggy", "pack", "herd"]
            .map(|name| format!("{ROOT}/benches/scenes/{name}.toml").into())
            .into();
    }
    run("npm", &["install", "--silent", "--omit=dev"])?;
    let (gpu, folder) = (Gpu::new()?, Path::new(env!("CARGO_TARGET_TMPDIR")));
    println!("pelage on {}, at {}x{}. Pictures go to {}", gpu.adapter, SIZE.x, SIZE.y, folder.display());
    println!("scene     pelage ms  triangles  three.js ms  triangles   ratio  three.js on");
    for path in scenes {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut stage = Stage::new(&gpu, &Scene::open(&path)?)?;
        let shot = shoot(&gpu, &mut stage, SIZE, 0.5, 30, &ProgressBar::hidden())?;
        shot.picture.save(folder.join(format!("{name}-pelage.png")))?;

        let job = folder.join("peer.json");
        std::fs::write(&job, describe(&stage, &folder.join(format!("{name}-three.png")))?.to_string())?;
        let peer: Value =
            serde_json::from_slice(&run("node", &["benches/peer/drive.js", &job.to_string_lossy()])?)?;
        let (ours, theirs) =
            (shot.median_ms(|time| time.total), peer["ms"].as_f64().context("no time came back")?);
        let triangles = [shot.counters.triangles, peer["triangles"].as_u64().context("no count came back")?];
        println!(
            "{name:10}{ours:9.2}{:11}{theirs:13.2}{:11}{:8.1}  {}",
            triangles[0],
            triangles[1],
            theirs / ours,
            peer["adapter"]
        );
    }
    Ok(())
}

fn run(program: &str, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(ROOT).stderr(Stdio::inherit());
    let output = command.output().with_context(|| format!("cannot run {program}: is Node.js installed?"))?;
    ensure!(output.status.success(), "{program} {} failed", arguments[0]);
    Ok(output.stdout)
}

/// A `Job`, as recipe.js defines it.
fn describe(stage: &Stage, picture: &Path) -> Result<Value> {
    let scene = &stage.scene;
    let herd = |herd: &Herd| {
        let sample = pelage::samples::CREATURES.iter().find(|&&(name, _)| herd.model == Path::new(name));
        let file = sample.map_or(scene.folder.join(&herd.model), |(name, _)| {
            format!("{ROOT}/examples/assets/{name}.glb").into()
        });
        let coat = herd.coat.load(&scene.folder)?.coat;
        let places: Vec<_> = herd
            .transforms(scene.ground(), 0.0..1.0, 0)?
            .into_iter()
            .map(|place| Mat4::from(place).to_cols_array())
            .collect();
        Ok(
            json!({ "file": file.canonicalize()?, "height": herd.height, "length": coat.length, "density": coat.density, "places": places }),
        )
    };
    Ok(json!({
        "size": SIZE.to_array(),
        "fov": scene.camera.fov,
        "worldFromView": stage.camera(SIZE)?.view_from_world.inverse().to_cols_array(),
        "background": scene.stage.background.to_array(),
        "herds": scene.herds.iter().map(herd).collect::<Result<Vec<_>>>()?,
        "picture": picture,
    }))
}
