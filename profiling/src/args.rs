//! The command line.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand, value_parser};
use glam::UVec2;
use pelage::{DebugView, Method};

const LONGEST_SIDE: u32 = 8192;

/// Renders, inspects and times furry herds. With no command, shows the built-in herd in a window or,
/// without a display, renders it to herd.png.
#[derive(Parser)]
#[command(name = "pelage", version)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Draws a scene or a model to a PNG file
    Render(Render),
    /// Measures a scene: GPU times, overdraw and fill rate
    Profile(Profile),
    /// Says what a model holds
    Inspect(Inspect),
    /// Shows a scene, a model or a puffin capture in a window
    View(View),
}

/// What to draw, and how.
#[derive(Parser)]
pub struct Subject {
    /// A .toml scene, a glTF model, `riverbank` or `fox` [default: the built-in herd]
    #[arg(value_name = "SCENE | MODEL")]
    pub input: Option<PathBuf>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: UVec2,
    /// The time of the last frame, in seconds
    #[arg(long, default_value = "0", value_parser = finite, allow_negative_numbers = true)]
    pub time: f32,
    /// How fur is drawn
    #[arg(long, default_value = "adaptive", value_parser = one_of(&Method::ALL, Method::name))]
    pub method: Method,
    /// Detail, from 0.1 to 4
    #[arg(long, default_value = "1", value_parser = quality)]
    pub quality: f32,
    /// A clip for every herd, by name or index
    #[arg(long)]
    pub clip: Option<String>,
    /// Makes it rain
    #[arg(long)]
    pub rain: bool,
    /// Draws creatures that are out of view or hidden too
    #[arg(long)]
    pub no_cull: bool,
    /// Draws creatures that are hidden behind others too
    #[arg(long)]
    pub no_occlusion: bool,
}

#[derive(Parser)]
pub struct Render {
    #[command(flatten)]
    pub subject: Subject,
    /// The PNG file to write
    #[arg(short, long, default_value = "herd.png", value_parser = png)]
    pub output: PathBuf,
    /// How many frames to draw, 1/60 s apart. The last is saved
    #[arg(long, default_value = "1", value_parser = value_parser!(u32).range(1..))]
    pub frames: u32,
    /// Shows a measure, with its legend, in place of the picture
    #[arg(long, value_name = "VIEW", value_parser = one_of(&DebugView::ALL, DebugView::name))]
    pub debug_view: Option<DebugView>,
    /// Writes counts and the frame time to this JSON file
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
}

#[derive(Parser)]
pub struct Profile {
    #[command(flatten)]
    pub subject: Subject,
    /// The folder for capture.puffin, overdraw.png and report.json
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// How many frames to measure, 1/60 s apart
    #[arg(long, default_value = "10", value_parser = value_parser!(u32).range(1..))]
    pub frames: u32,
    /// Turns detail down to shade at most this many fragments
    #[arg(long, value_name = "N")]
    pub fragment_budget: Option<u32>,
    /// Turns detail down to submit at most this many triangles
    #[arg(long, value_name = "N")]
    pub triangle_budget: Option<u32>,
}

#[derive(Parser)]
pub struct Inspect {
    /// A glTF file, or `fox`
    pub model: PathBuf,
    /// Prints JSON
    #[arg(long)]
    pub json: bool,
    /// Measures the bounds in this clip, by name or index, and not at rest
    #[arg(long)]
    pub clip: Option<String>,
    /// Seconds into the clip
    #[arg(long, default_value = "0", value_parser = finite, allow_negative_numbers = true, requires = "clip")]
    pub time: f32,
}

#[derive(Parser)]
pub struct View {
    /// A .toml scene, a glTF model, `riverbank`, `fox`, or a .puffin capture [default: the built-in herd]
    #[arg(value_name = "SCENE | MODEL | CAPTURE")]
    pub input: Option<PathBuf>,
    /// Closes the window after this many frames
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// Saves the last frame, panels and all, to this PNG file
    #[arg(long, value_name = "FILE", value_parser = png, requires = "frames")]
    pub screenshot: Option<PathBuf>,
}

impl Render {
    /// Finds a missing folder before a long render, not after it.
    pub fn check_outputs(&self) -> Result<()> {
        for path in self.stats.iter().chain([&self.output]) {
            let folder = Path::new(".").join(path.parent().unwrap_or(path));
            ensure!(folder.is_dir(), "cannot write {}: its folder does not exist", path.display());
        }
        let clash = self
            .stats
            .as_ref()
            .is_some_and(|stats| *stats == self.output || Some(stats) == self.subject.input.as_ref());
        ensure!(!clash, "--stats would overwrite the input or the picture");
        Ok(())
    }
}

fn png(text: &str) -> Result<PathBuf> {
    ensure!(text.to_lowercase().ends_with(".png"), "the name must end in .png");
    Ok(text.into())
}

fn size(text: &str) -> Result<UVec2> {
    let (width, height) =
        text.split_once(['x', 'X']).context("expected a width and a height, as in 1280x720")?;
    let size = UVec2::new(width.parse()?, height.parse()?);
    ensure!(
        size.min_element() >= 1 && size.max_element() <= LONGEST_SIDE,
        "each side must be from 1 to {LONGEST_SIDE}"
    );
    Ok(size)
}

fn finite(text: &str) -> Result<f32> {
    Some(text.parse::<f32>()?).filter(|number| number.is_finite()).context("expected a finite number")
}

fn quality(text: &str) -> Result<f32> {
    Some(text.parse::<f32>()?).filter(|quality| (0.1..=4.0).contains(quality)).context("expected 0.1 to 4")
}

fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let named =
        move |word: String| all.iter().copied().find(|&value| name(value) == word).context("no such name");
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(named)
}
