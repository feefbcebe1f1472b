//! Every preset, against the reference and from near to far; and fins in motion.

use image::RgbImage;
use pelage::glam::{Affine3A, UVec2, Vec3};
use pelage::{Coat, Creature, Method};

use crate::pictures::{assert_alike, linear};
use crate::rig::{FOX, Rig, camera, lens, orthographic};
use crate::shapes::ball;

/// Of fur with no blue, on blue: the pixels that it covers, and its mean green.
fn cover_and_tone(picture: &RgbImage) -> (f32, f32) {
    let sum: Vec3 = picture.pixels().map(linear).map(|pixel| pixel.with_z(1.0 - pixel.z)).sum();
    (sum.z, sum.y / sum.z)
}

/// A ball in that coat, through a long lens that shows 1.26 m across.
fn measure(coat: Coat) -> impl FnMut(Method, UVec2) -> (f32, f32) {
    let (mut rig, id) = Rig::with(&ball(0.4), coat);
    let creature = rig.crowd.creature(id).unwrap();
    rig.crowd.set_creature(id, Creature { tint: Vec3::new(0.5, 0.5, 0.0), ..creature }).unwrap();
    move |method, size| {
        rig.view.settings.method = method;
        let camera = lens(20.0 * Vec3::X, Vec3::ZERO, 3.6 * size.y as f32 / size.x as f32, size);
        cover_and_tone(&rig.draw_on(&camera, Vec3::Z))
    }
}

#[test]
fn every_preset_has_the_references_tone_and_bulk() {
    for &(name, coat) in Coat::PRESETS {
        let mut measure = measure(coat);
        let [ours, truth] =
            [Method::Adaptive, Method::Reference].map(|method| measure(method, UVec2::new(900, 48)));
        let (bulk, tone) = (ours.0 / truth.0, ours.1 / truth.1);
        assert!(
            (bulk - 1.0).abs() < 0.06 && (tone - 1.0).abs() < 0.08,
            "{name}: {bulk} and {tone} of the reference's"
        );
    }
}

#[test]
fn every_preset_keeps_its_tone_and_bulk_into_the_distance_without_a_step() {
    for &(name, coat) in Coat::PRESETS {
        let mut measure = measure(coat);
        let widths: Vec<_> = (0..16).map(|step| (400.0 * 0.8_f32.powi(step)) as u32).collect();
        let (covers, tones): (Vec<_>, Vec<_>) =
            widths.iter().map(|&width| measure(Method::Adaptive, UVec2::splat(width))).unzip();
        // Under 50 pixels, the coarse mesh's normals count for as much as the coat.
        let drift =
            |tones: &[f32]| tones.iter().map(|tone| (tone / tones[0] - 1.0).abs()).fold(0.0, f32::max);
        assert!(drift(&tones[..10]) < 0.12 && drift(&tones) < 0.21, "{name} drifts: {tones:?}");
        assert!(tones.windows(2).all(|pair| drift(pair) < 0.11), "{name} steps: {tones:?}");
        for (&width, cover) in widths.iter().zip(&covers) {
            let wanted = covers[0].sqrt() * width as f32 / 400.0;
            assert!(
                (cover.sqrt() - wanted).abs() < 1.5 + 0.03 * wanted,
                "{name} is shaved or swollen at {width}: {covers:?}"
            );
        }
    }
}

#[test]
fn a_coat_looks_the_same_whatever_else_the_crowd_wears() {
    for coat in [Coat::PLUSH, Coat::GRASS, Coat::FOX] {
        let (mut rig, _) = Rig::with(&ball(0.1), coat);
        let alone = rig.draw(&orthographic(Vec3::ZERO, 0.45));
        let richest = rig.species(&ball(0.1), Coat { pattern: pelage::Pattern::UvCells, ..Coat::YAK });
        rig.crowd
            .add_creature(Creature { transform: Affine3A::from_translation(Vec3::X * 9.0), ..richest })
            .unwrap();
        assert_alike(&rig.draw(&orthographic(Vec3::ZERO, 0.45)), &alone, 0.005);
    }
}

#[test]
fn a_coat_changed_at_run_time_equals_one_that_began_so() {
    let (mut rig, id) = Rig::with(&FOX, Coat::PLUSH);
    for (coat, metres) in [(Coat::WOOL, 1.0), (Coat::GRASS, 9.0), (Coat::YAK, 14.0), (Coat::PLUSH, 1.0)] {
        let camera = camera(Vec3::X * metres, Vec3::Y * 0.3);
        rig.crowd.set_coat(rig.crowd.creature(id).unwrap().coat, &coat).unwrap();
        assert_alike(&rig.draw(&camera), &Rig::with(&FOX, coat).0.draw(&camera), 0.0);
    }
}

#[test]
fn every_setting_out_of_range_is_named() {
    for index in 0..Coat::default().settings().count() {
        for beyond in [-0.01, 0.01, f32::NAN] {
            let mut coat = Coat::FOX;
            let setting = coat.settings().nth(index).unwrap();
            let (name, end) =
                (setting.name, if beyond < 0.0 { setting.range.start() } else { setting.range.end() });
            setting.values[0] = end + beyond;
            assert!(
                Rig::new()
                    .crowd
                    .add_coat(&coat)
                    .unwrap_err()
                    .to_string()
                    .contains(&format!("'s {name} must"))
            );
        }
    }
}

#[test]
fn fins_do_not_pop_as_a_coarse_mesh_turns() {
    // Its edges are 22° apart, and the outline crosses one in this sweep.
    let model = crate::shapes::painted_ball(0.1, 8, |_| [1.0, 1.0, 0.0, 1.0]);
    let (mut rig, id) = Rig::with(&model, Coat { length: 0.08, density: 150.0, droop: 0.0, ..Coat::PLUSH });
    (rig.view.settings.outer_shells, rig.view.settings.mesh_error) = (1, 0.0);
    let camera = orthographic(Vec3::ZERO, 0.4);
    let frames: Vec<_> = (0..120)
        .map(|step| {
            rig.crowd.move_creature(id, Affine3A::from_rotation_y((0.2 * step as f32).to_radians())).unwrap();
            rig.draw_on(&camera, Vec3::Z)
        })
        .collect();
    let change = |pair: &[RgbImage]| -> f32 {
        pair[0].pixels().zip(pair[1].pixels()).map(|(a, b)| (linear(a).z - linear(b).z).abs()).sum()
    };
    let mut changes: Vec<_> = frames.windows(2).map(change).collect();
    changes.sort_by(f32::total_cmp);
    assert!(changes[118] < 1.6 * changes[59], "{changes:?}");

    let with_fins = cover_and_tone(&frames[0]).0;
    rig.view.settings.method = Method::Bare;
    assert!(changes[118] < 0.05 * (with_fins - cover_and_tone(&rig.draw_on(&camera, Vec3::Z)).0));
}
