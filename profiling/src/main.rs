//! The `pelage` program.

mod args;

use std::io::{Write, stdout};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use args::{Args, Command, Inspect, Profile, Render, Subject, View};
use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pelage::{Budget, Method, Settings};
use pelage_cli::inspect::Report;
use pelage_cli::render::shoot;
use pelage_cli::scene::{Scene, load_model};
use pelage_cli::viewer::{Display, Options};
use pelage_cli::{Gpu, Stage, profile};

fn main() -> ExitCode {
    let done = match Args::parse().command {
        None => match Display::connect() {
            Ok(display) => display.view(Options::default()),
            Err(_) => render(&Render::parse_from(["render", "--frames", "10"])),
        },
        Some(Command::View(View { input, frames, screenshot })) => {
            Display::connect().and_then(|display| display.view(Options { input, frames, screenshot }))
        }
        Some(Command::Render(options)) => render(&options),
        Some(Command::Profile(options)) => profile(&options),
        Some(Command::Inspect(options)) => inspect(&options),
    };
    done.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn set_stage(gpu: &Gpu, subject: &Subject) -> Result<Stage> {
    let mut scene = subject.input.as_deref().map_or_else(|| Ok(Scene::built_in()), Scene::open)?;
    for herd in &mut scene.herds {
        herd.clip = subject.clip.clone().or(herd.clip.take());
    }
    if subject.rain {
        scene.stage.rain = 1.0;
    }
    let mut stage = Stage::new(gpu, &scene)?;
    stage.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    stage.view.settings = Settings {
        method: subject.method,
        quality: subject.quality,
        culling: !subject.no_cull,
        occlusion: !subject.no_occlusion,
        ..Settings::default()
    };
    Ok(stage)
}

fn progress_bar() -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("drawing {wide_bar} {percent}%, {eta} left")?;
    Ok(ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear))
}

fn profile(options: &Profile) -> Result<()> {
    let Profile { subject, output, frames, .. } = options;
    let budget = Budget { fragments: options.fragment_budget, triangles: options.triangle_budget };
    ensure!(
        subject.method == Method::Adaptive || budget == Budget::default(),
        "only the adaptive method has budgets"
    );
    let gpu = Gpu::with_features(wgpu::Features::TIMESTAMP_QUERY)?;
    let mut stage = set_stage(&gpu, subject)?;
    stage.view.settings.budget = budget;
    std::fs::create_dir_all(output)
        .with_context(|| format!("cannot make the folder {}", output.display()))?;
    let profile = profile::measure(&gpu, &mut stage, subject.size, subject.time, *frames, &progress_bar()?)?;
    profile.save(output).with_context(|| format!("cannot write to {}", output.display()))?;
    Ok(write!(stdout(), "{}", profile.summary)?)
}

fn render(options: &Render) -> Result<()> {
    let subject = &options.subject;
    options.check_outputs()?;
    let (gpu, starting) = timed(Gpu::new)?;
    let (mut stage, loading) = timed(|| set_stage(&gpu, subject))?;
    stage.view.settings.debug_view = options.debug_view;
    let shot = shoot(&gpu, &mut stage, subject.size, subject.time, options.frames, &progress_bar()?)?;
    let output = options.output.display();
    let save = || shot.picture.save_with_format(&options.output, image::ImageFormat::Png);
    let ((), saving) = timed(|| save().with_context(|| format!("cannot write {output}")))?;

    let (counters, frame_ms) = (&shot.counters, shot.median_ms(|time| time.total));
    let visible = stage.visible(counters);
    if let Some(path) = &options.stats {
        let stats = serde_json::json!({
            "adapter": gpu.adapter,
            "creatures": stage.creatures,
            "visible": visible,
            "hidden": counters.culled.hidden,
            "triangles": counters.triangles,
            "outer_triangles": counters.outer_triangles,
            "draws": counters.draws,
            "creatures_without_room": counters.creatures_without_room,
            "triangles_without_room": counters.triangles_without_room,
            "gpu_bytes": counters.gpu_bytes,
            "frame_ms": frame_ms,
            "fastest_frame_ms": shot.times.iter().map(|time| time.total.as_secs_f64() * 1e3).reduce(f64::min),
        });
        std::fs::write(path, format!("{stats:#}\n"))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }

    let mut out = stdout().lock();
    writeln!(out, "{output}: {visible} of {} creatures drawn, on {}", stage.creatures, gpu.adapter)?;
    writeln!(out, "{} triangles in {} draws", counters.triangles, counters.draws)?;
    for (what, ms) in [
        ("starting the GPU", starting),
        ("loading the scene", loading),
        ("first frame", shot.times[0].total.as_secs_f64() * 1e3),
        ("a frame (median)", frame_ms),
        ("  animating", shot.median_ms(|time| time.animate)),
        ("  culling and drawing", shot.median_ms(|time| time.total - time.animate)),
        ("saving", saving),
    ] {
        writeln!(out, "{what:<22}{ms:9.2} ms")?;
    }
    Ok(())
}

fn inspect(options: &Inspect) -> Result<()> {
    let model = load_model(Path::new(""), &options.model, &Default::default())?;
    let report = Report::new(&model, options.clip.as_deref(), options.time)?;
    let text = if options.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.to_string() };
    Ok(stdout().write_all(text.as_bytes())?)
}

/// The work's result, and its milliseconds.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64() * 1e3))
}
