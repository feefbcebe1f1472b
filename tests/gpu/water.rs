//! Where things get wet, and how they then look.

use image::RgbImage;
use pelage::glam::{Vec3, Vec4};
use pelage::{Coat, Creature, Edges, Environment, Hooks, Lighting, Renderer, Target};

use crate::host::{HDR, Host, at, read};
use crate::pictures::{assert_alike, covered, deviation, light, mean, reds};
use crate::rig::{GPU, Rig, SIZE, camera, orthographic};
use crate::shapes::ball;
use crate::stone::slab;

const WAVES: &str = "
fn water(position: vec3f, time: f32, still: Water) -> Water {
    return Water(still.level + 0.06 * sin(25.0 * position.x + time), 0.0, f32(position.x > 0.14));
}";

fn shown(values: &str) -> String {
    format!("fn lighting(surface: Surface) -> vec3f {{ return vec3f({values}); }}")
}

#[test]
fn the_wet_line_follows_the_hook_to_within_a_centimetre_on_stone_and_on_fur() {
    let lighting = shown("surface.wetness");
    let hooks = Hooks { water: Some(WAVES), lighting: Some(Lighting::Color(&lighting)), ..Hooks::default() };
    let renderer = Host::new(&mut Rig::new(), HDR, hooks);
    for (coat, time) in [(Coat::STONE, 0.0), (Coat::STONE, 1.3), (Coat::FOX, 2.0)] {
        let (mut rig, _) = slab(1.0, coat);
        rig.view = pelage::View::new(&renderer.renderer);
        rig.view.environment = Environment { water_level: 0.02, splash: 0.0, time, ..Environment::default() };
        // A pixel is a millimetre.
        let picture = renderer.color(&mut rig, &orthographic(Vec3::ZERO, 0.24));
        for x in 0..SIZE.x {
            let metres = (x as f32 + 0.5 - 160.0) / 1000.0;
            let line = (0..SIZE.y).map(|y| at(&picture, x, y).x).sum::<f32>() / 1000.0 - 0.12;
            let wanted = if metres > 0.14 { 0.12 } else { 0.02 + 0.06 * (25.0 * metres + time).sin() };
            assert!(
                (line - wanted).abs() < 0.01,
                "at {metres} m the line is at {line}, and the water at {wanted}"
            );
        }
    }
}

/// Each row's light over what it is when dry, from the bottom up, at 2 mm to the pixel.
fn wet_over_dry(environment: Environment) -> Vec<f32> {
    let (mut rig, _) = slab(1.0, Coat::STONE);
    let [dry, wet] = [Environment::default(), environment].map(|environment| {
        rig.view.environment = environment;
        rig.draw(&orthographic(Vec3::ZERO, 0.48))
    });
    let row = |picture: &RgbImage, y| mean(reds(picture, 0..SIZE.x, y..y + 1));
    (0..SIZE.y).rev().map(|y| row(&wet, y) / row(&dry, y)).collect()
}

#[test]
fn stone_dries_over_a_band_that_grows_with_the_waves_and_ends_in_a_tide_mark() {
    for (wave_height, top) in [(0.05, 0.076), (0.12, 0.171)] {
        let rows = wet_over_dry(Environment {
            water_level: 0.0,
            wave_height,
            splash: 0.0,
            ..Environment::default()
        });
        let mark = (0..rows.len()).max_by(|&a, &b| rows[a].total_cmp(&rows[b])).unwrap();
        assert!(rows[mark] > 1.2 && ((mark as f32 - 120.0) * 0.002 - top).abs() < 0.006, "{mark}: {rows:?}");
        assert!(
            rows[..124].iter().all(|&row| row < 0.7)
                && rows[mark + 14..].iter().all(|&row| (row - 1.0).abs() < 0.01)
        );
    }
    // Splash spreads the mark over more rows, and leaves the soaked part alone.
    let [even, ragged] = [0.0, 1.0]
        .map(|splash| wet_over_dry(Environment { water_level: 0.0, splash, ..Environment::default() }));
    let peak = |rows: &[f32]| rows.iter().copied().fold(0.0, f32::max) - 1.0;
    assert!(peak(&ragged) < 0.7 * peak(&even) && ragged[..124] == even[..124], "{ragged:?}");
    assert!(wet_over_dry(Environment { rain: 1.0, ..Environment::default() }).iter().all(|&row| row < 0.75));
}

#[test]
fn wet_stone_and_fur_shine_and_moss_stays_matte() {
    let lighting = shown("surface.roughness, surface.gloss, surface.shine");
    let host = Host::new(
        &mut Rig::new(),
        HDR,
        Hooks { lighting: Some(Lighting::Color(&lighting)), ..Hooks::default() },
    );
    let wet = |coat| {
        let (mut rig, _) = slab(1.0, coat);
        rig.view = pelage::View::new(&host.renderer);
        rig.view.environment.water_level = 9.0;
        let picture = host.color(&mut rig, &orthographic(Vec3::ZERO, 0.3));
        picture.iter().sum::<Vec4>().truncate() / picture.len() as f32
    };
    let [stone, moss, fur] = [Coat::STONE, Coat::MOSSY_STONE, Coat::FOX].map(wet);
    assert!((stone.x - 0.32).abs() < 0.01 && stone.y > 0.7, "{stone}");
    assert!(moss.x > 0.97 && moss.y < 0.01 && moss.z < 0.01, "{moss}");
    assert!(fur.x < 0.4 && fur.y > 0.2 && fur.z > 0.8, "{fur}");
}

#[test]
fn fur_darkens_shortens_and_clumps_under_water_in_rain_or_when_marked() {
    for coat in [Coat { length: 0.06, density: 250.0, droop: 0.0, ..Coat::PLUSH }, Coat::WOOL] {
        let look = |wetness: f32, rain: f32, water_level: f32| {
            let (mut rig, id) = Rig::with(&ball(0.15), coat);
            rig.light_evenly();
            rig.crowd
                .set_creature(
                    id,
                    Creature { wetness, tint: Vec3::splat(0.5), ..rig.crowd.creature(id).unwrap() },
                )
                .unwrap();
            rig.view.environment = Environment { rain, water_level, ..rig.view.environment };
            let picture = rig.draw(&orthographic(Vec3::ZERO, 0.5));
            // Clumps are what lies between the size of a strand and that of the ball.
            let [fine, broad] =
                [1.5, 6.0].map(|blur| reds(&image::imageops::blur(&picture, blur), 125..195, 85..155));
            let clumps: Vec<_> = fine.iter().zip(&broad).map(|(fine, broad)| fine / broad).collect();
            let tone = mean(broad);
            (tone, light(&picture) / tone, deviation(&clumps))
        };
        let dry = look(0.0, 0.0, f32::NEG_INFINITY);
        for wet in [look(1.0, 0.0, f32::NEG_INFINITY), look(0.0, 1.0, f32::NEG_INFINITY), look(0.0, 0.0, 1.0)]
        {
            assert!(
                wet.0 < 0.8 * dry.0 && wet.1 < 0.95 * dry.1 && wet.2 > 1.15 * dry.2,
                "{wet:?} and {dry:?}"
            );
        }
    }
}

#[test]
fn what_is_above_the_water_or_beside_a_wet_creature_looks_dry() {
    let ((mut rig, id), camera) = (Rig::with(&ball(0.15), Coat::PLUSH), camera(Vec3::Z, Vec3::ZERO));
    let dry = rig.draw(&camera);
    rig.view.environment.water_level = -1.0;
    assert_alike(&dry, &rig.draw(&camera), 0.01);
    rig.view.environment.water_level = f32::NEG_INFINITY;
    let transform = pelage::glam::Affine3A::from_translation(9.0 * Vec3::Z);
    rig.crowd.add_creature(Creature { wetness: 1.0, transform, ..rig.crowd.creature(id).unwrap() }).unwrap();
    assert_alike(&dry, &rig.draw(&camera), 0.01);
    assert!(covered(&dry).count() > 1000);
}

#[test]
fn a_prepass_has_the_same_soaked_outline() {
    let (mut rig, _) = Rig::with(&ball(0.1), Coat::FOX);
    let target = Target { edges: Some(Edges::Opaque), ..HDR };
    let host = Host::new(&mut rig, target, Hooks { water: Some(WAVES), ..Hooks::default() });
    rig.view.environment.water_level = 0.0;
    rig.count(&orthographic(Vec3::ZERO, 0.35));
    let [prepass, color] = [host.depth(), host.depth()];
    host.pass(&[], &prepass, true, |pass| rig.view.draw_prepass(pass));
    host.pass(&target.colors, &color, true, |pass| rig.view.draw_opaque(pass));
    assert!(read(&prepass) == read(&color) && read(&color).iter().any(|depth| depth.x > 0.0));
}

#[test]
fn bad_water_is_refused_by_name() {
    let ((mut rig, id), usual) = (Rig::with(&ball(0.1), Coat::PLUSH), Environment::default());
    for (environment, name) in [
        (Environment { water_level: f32::NAN, ..usual }, "water_level"),
        (Environment { water_level: f32::INFINITY, ..usual }, "water_level"),
        (Environment { wave_height: -1.0, ..usual }, "wave_height"),
        (Environment { rain: 1.5, ..usual }, "rain"),
        (Environment { splash: f32::NAN, ..usual }, "splash"),
    ] {
        rig.view.environment = environment;
        let refusal = rig.view.prepare(&mut GPU.encoder(), &mut rig.crowd, &camera(Vec3::Z, Vec3::ZERO));
        assert!(refusal.unwrap_err().to_string().starts_with(name));
    }
    let sodden = Creature { wetness: 2.0, ..rig.crowd.creature(id).unwrap() };
    assert!(rig.crowd.set_creature(id, sodden).unwrap_err().to_string().contains("wetness"));
    let hooks = Hooks {
        water: Some("\nfn water(position: vec3f, time: f32, still: Water) -> Water { return tide; }"),
        ..Hooks::default()
    };
    let refusal = Renderer::with_hooks(&GPU.device, &GPU.queue, HDR, hooks).err().unwrap().to_string();
    assert!(refusal.starts_with("water hook, line 2"), "{refusal}");
}
