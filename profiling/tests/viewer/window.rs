//! The program itself, on an X server of the test's own.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};

use anyhow::{Context, Result, ensure};
use image::RgbImage;

use super::{CAPTURE, Files};

const ADVICE: &str =
    "cannot start Xvfb (Debian and Ubuntu: apt install xvfb libxkbcommon-x11-0 libxcursor1 libxi6)";

struct Xvfb {
    server: Child,
    display: String,
}

impl Xvfb {
    fn start() -> Result<Self> {
        // The server picks a free display, prints its number once it is ready, and ends with its last client.
        let arguments = ["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-terminate"];
        let server = Command::new("Xvfb")
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context(ADVICE)?;
        let mut xvfb = Self { server, display: ":".into() };
        let output = xvfb.server.stdout.as_mut().context(ADVICE)?;
        ensure!(BufReader::new(output).read_line(&mut xvfb.display)? > 0, ADVICE);
        Ok(xvfb)
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn pelage(files: &Files, display: &str, arguments: &[&str]) -> Result<Output> {
    let mut program = Command::new(env!("CARGO_BIN_EXE_pelage"));
    program.current_dir(&files.0).env("DISPLAY", display.trim()).env_remove("WAYLAND_DISPLAY");
    Ok(program.args(arguments).output()?)
}

fn screenshot(files: &Files, input: &str) -> Result<RgbImage> {
    let arguments = ["view", input, "--frames", "3", "--screenshot", "window.png"];
    let output = pelage(files, &Xvfb::start()?.display, &arguments)?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(image::open(files.path("window.png"))?.into_rgb8())
}

/// The share of pixels that match, between two shares of the picture's width.
fn share(picture: &RgbImage, columns: std::ops::Range<f32>, matches: fn([u8; 3]) -> bool) -> f32 {
    let inside = |x: u32| columns.contains(&(x as f32 / picture.width() as f32));
    let pixels: Vec<_> = picture.enumerate_pixels().filter(|&(x, ..)| inside(x)).collect();
    pixels.iter().filter(|(.., pixel)| matches(pixel.0)).count() as f32 / pixels.len() as f32
}

fn is_sky(color: [u8; 3]) -> bool {
    color == [0, 0, 255]
}

fn is_text([red, green, blue]: [u8; 3]) -> bool {
    red > 120 && red == green && green == blue
}

fn assert_fails(output: &Output, message: &str) {
    let error = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{error}");
    assert!(error.contains(message), "{error}");
}

#[test]
fn the_window_shows_a_fox_beside_the_panels() -> Result<()> {
    let picture = screenshot(&Files::new()?, "scene.toml")?;
    let is_fur = |[red, green, blue]: [u8; 3]| red > 100 && red / 4 * 3 > green && green > blue;
    assert!(share(&picture, 0.3..1.0, is_sky) > 0.5);
    assert!(share(&picture, 0.3..1.0, is_fur) > 0.03);
    assert_eq!(share(&picture, 0.0..0.2, is_sky), 0.0);
    assert!((0.01..0.2).contains(&share(&picture, 0.0..0.2, is_text)));
    Ok(())
}

#[test]
fn a_capture_fills_the_window() -> Result<()> {
    let files = Files::new()?;
    fs::write(files.path("run.puffin"), &*CAPTURE)?;
    let picture = screenshot(&files, "run.puffin")?;
    assert!(share(&picture, 0.3..1.0, |color| color.iter().all(|&channel| channel < 40)) > 0.8);
    let is_scope = |[red, green, blue]: [u8; 3]| red.abs_diff(green).max(green.abs_diff(blue)) > 30;
    assert!(share(&picture, 0.3..1.0, is_scope) > 0.01, "the scope's bar spans the graph");
    Ok(())
}

#[test]
fn bad_input_ends_the_program_with_its_name() -> Result<()> {
    let files = Files::new()?;
    for name in ["bad.toml", "bad.glb", "bad.puffin"] {
        fs::write(files.path(name), "broken")?;
        assert_fails(&pelage(&files, &Xvfb::start()?.display, &["view", name, "--frames", "1"])?, name);
    }
    Ok(())
}

#[test]
fn without_a_display_view_fails() -> Result<()> {
    let files = Files::new()?;
    assert_fails(&pelage(&files, "", &["view"])?, "cannot open a display");
    Ok(())
}
