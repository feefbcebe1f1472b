//! The command line.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand, value_parser};
use glam::UVec2;
use pelage::Method;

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
    /// Says what a model holds
    Inspect(Inspect),
    /// Shows a scene, a model or a puffin capture in a window
    View(View),
}

#[derive(Parser)]
pub struct Render {
    /// A .toml scene, a glTF model, or `fox` [default: the built-in herd]
    #[arg(value_name = "SCENE | MODEL")]
    pub input: Option<PathBuf>,
    /// The PNG file to write
    #[arg(short, long, default_value = "herd.png", value_parser = png)]
    pub output: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: UVec2,
    /// The time of the last frame, in seconds
    #[arg(long, default_value = "0", value_parser = finite, allow_negative_numbers = true)]
    pub time: f32,
    /// How many frames to draw, 1/60 s apart. The last is saved
    #[arg(long, default_value = "1", value_parser = value_parser!(u32).range(1..))]
    pub frames: u32,
    /// How fur is drawn
    #[arg(long, default_value = "adaptive", value_parser = method())]
    pub method: Method,
    /// A clip for every herd, by name or index
    #[arg(long)]
    pub clip: Option<String>,
    /// Draws creatures that are out of view too
    #[arg(long)]
    pub no_cull: bool,
    /// Writes counts and the frame time to this JSON file
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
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
    /// A .toml scene, a glTF model, `fox`, or a .puffin capture [default: the built-in herd]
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
            .is_some_and(|stats| *stats == self.output || Some(stats) == self.input.as_ref());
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

fn method() -> impl TypedValueParser<Value = Method> {
    let named =
        |name: String| Method::ALL.into_iter().find(|method| method.name() == name).unwrap_or_default();
    PossibleValuesParser::new(Method::ALL.map(Method::name)).map(named)
}
