//! Draws every preset, and every setting of a coat from little to much, into a folder.
//!
//! `cargo run --release --example gallery --features samples -- FOLDER`

mod common;

use std::f32::consts::{PI, TAU};
use std::path::PathBuf;

use common::{DEPTH, Gpu, PICTURE, Result, begin_pass, cleared};
use image::{RgbaImage, imageops};
use pelage::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use pelage::glam::{Affine3A, UVec2, Vec2, Vec3};
use pelage::{
    Camera, Coat, Creature, Crowd, Environment, Map, Maps, Mesh, Model, Pattern, Renderer, Target, View,
    samples, wgpu,
};

const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.05, g: 0.06, b: 0.08, a: 1.0 };
const PRESET: UVec2 = UVec2::new(420, 320);
const SWATCH: UVec2 = UVec2::splat(150);

/// What the settings are varied from.
const TUFTED: Coat =
    Coat { length: 0.06, density: 170.0, clump_size: 0.035, droop: 0.2, root_shade: 0.45, ..Coat::PLUSH };
const CLUMPED: Coat = Coat { clumping: 0.8, ..TUFTED };
const SLEEK: Coat = Coat { comb: 0.5, roughness: 0.4, ..TUFTED };

/// A setting, the coat that shows it, and three values.
const SETTINGS: [(&str, Coat, [f32; 3]); 32] = [
    ("length", TUFTED, [0.015, 0.04, 0.08]),
    ("density", TUFTED, [60.0, 150.0, 400.0]),
    ("thickness", TUFTED, [0.25, 0.55, 0.9]),
    ("spread", CLUMPED, [0.4, 1.0, 2.0]),
    ("uneven", CLUMPED, [0.0, 0.4, 0.8]),
    ("comb", TUFTED, [0.0, 0.4, 1.0]),
    ("clumping", TUFTED, [0.0, 0.6, 1.0]),
    ("clump_size", CLUMPED, [0.018, 0.035, 0.06]),
    ("curl", CLUMPED, [0.0, 0.2, 0.4]),
    ("curl_turns", Coat { curl: 0.25, ..CLUMPED }, [0.3, 1.0, 2.5]),
    ("guard_hairs", Coat { undercoat: 0.5, clump_size: 0.015, ..TUFTED }, [0.0, 0.3, 1.0]),
    ("undercoat", Coat { guard_hairs: 1.0, clump_size: 0.015, ..TUFTED }, [0.3, 0.6, 1.0]),
    ("root_shade", CLUMPED, [0.0, 0.5, 1.1]),
    ("tip_shade", CLUMPED, [0.4, 1.0, 1.8]),
    ("shade_exponent", Coat { root_shade: 0.1, ..CLUMPED }, [0.4, 1.0, 2.5]),
    ("root_color", CLUMPED, [0.0, 1.0, 3.0]),
    ("tip_color", CLUMPED, [0.0, 1.0, 3.0]),
    ("bleach", TUFTED, [0.0, 0.5, 1.0]),
    ("variation", CLUMPED, [0.0, 0.5, 1.0]),
    ("shine", SLEEK, [0.0, 0.5, 1.0]),
    ("roughness", Coat { shine: 1.0, ..SLEEK }, [0.15, 0.4, 1.0]),
    ("rim", TUFTED, [0.0, 0.5, 1.0]),
    ("self_shadow", CLUMPED, [0.0, 0.4, 1.0]),
    ("half_lambert", TUFTED, [0.0, 0.5, 1.0]),
    ("droop", TUFTED, [0.0, 0.4, 0.9]),
    ("sway", TUFTED, [0.0, 0.4, 0.9]),
    ("gusts", TUFTED, [0.0, 0.4, 1.0]),
    ("lag", TUFTED, [0.0, 0.4, 1.0]),
    ("soak", CLUMPED, [0.0, 0.5, 1.0]),
    ("stone", Coat::STONE, [0.0, 0.5, 1.0]),
    ("grain", Coat::STONE, [0.5, 1.0, 3.0]),
    ("veins", Coat { grain: 0.6, ..Coat::STONE }, [0.0, 0.3, 1.0]),
];

fn main() -> Result {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("gallery".into()));
    std::fs::create_dir_all(&folder)?;
    let save = |name: &str, pictures: Vec<RgbaImage>| -> Result {
        let (width, height) = pictures[0].dimensions();
        let mut sheet =
            RgbaImage::from_pixel(3 * width, pictures.len().div_ceil(3) as u32 * height, pictures[0][(0, 0)]);
        for (index, picture) in (0..).zip(&pictures) {
            imageops::replace(&mut sheet, picture, (index % 3 * width).into(), (index / 3 * height).into());
        }
        Ok(image::DynamicImage::from(sheet).into_rgb8().save(folder.join(name).with_extension("png"))?)
    };
    let mut studio = Studio::new()?;
    let (fox, sheep, yak) = (samples::fox(), samples::sheep(), samples::yak());
    let (white, tan, red) =
        (ball(Vec3::ONE)?, ball(Vec3::new(0.6, 0.33, 0.14))?, ball(Vec3::new(0.35, 0.02, 0.04))?);

    let boulder = samples::load("boulder", &Default::default()).ok_or("no such stone")??;
    let grey = ball(Vec3::new(0.3, 0.28, 0.25))?;

    let presets = Coat::PRESETS.iter().map(|(name, coat)| {
        let model = match *name {
            "plush" | "fox" | "wolf" => &fox,
            "wool" => &sheep,
            "yak" => &yak,
            "grass" | "moss" => &white,
            "mossy_stone" | "stone" => &boulder,
            _ => &red,
        };
        studio.shoot(model, coat, &Maps::default(), PRESET)
    });
    save("presets", presets.collect::<Result<_>>()?)?;

    for (name, mut coat, values) in SETTINGS {
        studio.view.environment.wind = f32::from(matches!(name, "sway" | "gusts"));
        studio.view.environment.to_sun.z = if name == "rim" { -0.8 } else { 0.5 };
        studio.view.environment.rain = f32::from(name == "soak");
        let model = if coat.stone > 0.0 { &grey } else { &tan };
        let swatches = values.map(|value| {
            // Of a colour, this is the blue.
            let setting = coat.settings().find(|setting| setting.name == name).ok_or("no such setting")?;
            *setting.values.last_mut().ok_or("no value")? = value;
            studio.shoot(model, &coat, &Maps::default(), SWATCH)
        });
        save(name, swatches.into_iter().collect::<Result<_>>()?)?;
    }

    let patterned = Pattern::ALL.map(|pattern| Coat { pattern, density: 70.0, uneven: 0.7, ..TUFTED });
    let none = Maps::default();
    save(
        "pattern",
        patterned.iter().map(|coat| studio.shoot(&tan, coat, &none, SWATCH)).collect::<Result<_>>()?,
    )?;
    let mapped = maps()?.into_iter().map(|(coat, maps)| studio.shoot(&tan, &coat, &maps, SWATCH));
    save("maps", mapped.collect::<Result<_>>()?)
}

/// Heights as cells and as a relief; then length, density, and two combs.
fn maps() -> Result<[(Coat, Maps); 6]> {
    let wave = |at: u32, period: f32| (TAU * at as f32 / period).sin();
    let heights = Some(Map::from_fn(12, 12, |x, y| 0.55 + 0.45 * wave(x, 12.0) * wave(y, 12.0))?);
    let stripes = Some(Map::from_fn(64, 1, |x, _| 0.6 + 2.0 * wave(x, 8.0))?);
    let comb = |lean: &dyn Fn(u32) -> Vec2| {
        let texel = |at| (128.0 + 127.0 * lean(at)).as_u8vec2().extend(0).extend(255).to_array();
        Map::from_rgba(1, 64, (0..64).map(texel).collect::<Vec<_>>().as_flattened()).map(Some)
    };
    let short = Coat { length: 0.04, root_shade: 0.2, ..TUFTED };
    Ok([
        (Coat { pattern: Pattern::UvCells, ..short }, Maps { heights: heights.clone(), ..Maps::default() }),
        (Coat { pattern: Pattern::HeightMap, ..short }, Maps { heights, ..Maps::default() }),
        (TUFTED, Maps { length: stripes.clone(), ..Maps::default() }),
        (short, Maps { density: stripes, ..Maps::default() }),
        (CLUMPED, Maps { comb: comb(&|_| Vec2::X * 0.7)?, ..Maps::default() }),
        (CLUMPED, Maps { comb: comb(&|y| Vec2::X * 0.7 * wave(y, 20.0))?, ..Maps::default() }),
    ])
}

/// A ball 24 cm across, whose UVs are about in metres.
fn ball(albedo: Vec3) -> Result<Model> {
    const RINGS: u32 = 32;
    let grid = |columns, rows| (0..rows).flat_map(move |y| (0..columns).map(move |x| UVec2::new(x, y)));
    let steps: Vec<_> = grid(2 * RINGS + 1, RINGS + 1).collect();
    let point = |&step: &UVec2| {
        let [around, down] = (UVec2::new(step.x % (2 * RINGS), step.y).as_vec2() * PI / RINGS as f32).into();
        let across = if step.y % RINGS == 0 { 0.0 } else { -down.sin() };
        (0.12 * Vec3::new(across * around.sin(), down.cos(), across * around.cos()) + 0.0).into()
    };
    let quad = |at: UVec2| {
        let [a, b] = [0, 1].map(|row| (at.y + row) * (2 * RINGS + 1) + at.x);
        [a, b, b + 1, a, b + 1, a + 1]
    };
    Ok(Model::from_mesh(Mesh {
        positions: &steps.iter().map(point).collect::<Vec<_>>(),
        uvs: &steps.iter().map(|step| (step.as_vec2() * 0.5 / RINGS as f32).into()).collect::<Vec<_>>(),
        colors: &vec![albedo.extend(1.0).into(); steps.len()],
        indices: &grid(2 * RINGS, RINGS).flat_map(quad).collect::<Vec<_>>(),
        ..Mesh::default()
    })?)
}

struct Studio {
    gpu: Gpu,
    view: View,
}

impl Studio {
    fn new() -> Result<Self> {
        let gpu = Gpu::new()?;
        let mut view = View::new(&Renderer::new(&gpu.device, &gpu.queue, Target::new(PICTURE, DEPTH))?);
        view.environment =
            Environment { sun: Vec3::new(1.15, 1.05, 0.9), time: 2.9, ..Environment::default() };
        Ok(Self { gpu, view })
    }

    /// The creature has been moving to the right for a second, which only fur that lags shows.
    fn shoot(&mut self, model: &Model, coat: &Coat, maps: &Maps, size: UVec2) -> Result<RgbaImage> {
        let Self { gpu, view } = self;
        let mut crowd = Crowd::new(&gpu.device, &gpu.queue);
        let creature = Creature::new(crowd.add_model(model)?, crowd.add_coat(coat)?);
        crowd.set_coat_maps(creature.coat, maps)?;
        let id = crowd.add_creature(creature)?;
        let bounds = model.bounds(&model.skeleton().rest())?;
        let (turn, reach) = (Affine3A::from_rotation_y(1.0), bounds.size().max_element());
        let distance = if size == SWATCH { 1.0 } else { 0.2 + 1.85 * reach };
        let camera = Camera {
            view_from_world: look_at_mat4(Vec3::new(0.0, 0.25, 1.0) * distance, Vec3::ZERO, Vec3::Y),
            clip_from_view: perspective(
                if size == SWATCH { 0.37 } else { 0.48 },
                size.x as f32 / size.y as f32,
                0.05,
                20.0,
            ),
            size,
        };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let speed = if size == SWATCH { 2.0 } else { 0.0 };
        for frames_left in (0..=30).rev() {
            let offset = Vec3::NEG_X * speed * frames_left as f32 / 30.0;
            crowd.move_creature(
                id,
                Affine3A::from_translation(offset) * turn * Affine3A::from_translation(-bounds.center()),
            )?;
            crowd.advance(1.0 / 30.0)?;
        }
        view.prepare(&mut encoder, &mut crowd, &camera)?;
        let [color, depth] = [PICTURE, DEPTH].map(|format| gpu.attachment(format, size));
        let mut pass = begin_pass(
            &mut encoder,
            Some(cleared(&color, BACKGROUND)),
            Some((&depth, wgpu::LoadOp::Clear(1.0))),
        );
        view.draw_opaque(&mut pass);
        view.draw_blended(&mut pass);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        gpu.read(&color)
    }
}
