//! Granite must keep its size, hold still, and give way to moss.

use image::RgbImage;
use pelage::glam::{Affine3A, Mat3, Quat, Vec3};
use pelage::{Coat, Creature, CreatureId, LoadOptions, Method, Model, samples};

use crate::pictures::{assert_alike, covered, deviation, difference, linear, mean, reds};
use crate::rig::{Rig, SIZE, lens, orthographic};
use crate::shapes::{UPRIGHT, carpet};

pub fn sample(name: &str) -> Model {
    samples::load(name, &LoadOptions::default()).unwrap().unwrap()
}

/// A grey slab that faces +Z.
pub fn slab(side: f32, coat: Coat) -> (Rig, CreatureId) {
    let mut rig = Rig::new();
    let creature =
        Creature { transform: UPRIGHT, tint: Vec3::splat(0.3), ..rig.species(&carpet(side, 1), coat) };
    let id = rig.crowd.add_creature(creature).unwrap();
    (rig, id)
}

fn all_reds(picture: &RgbImage) -> Vec<f32> {
    reds(picture, 0..SIZE.x, 0..SIZE.y)
}

fn contrast(picture: &RgbImage) -> f32 {
    deviation(&all_reds(picture)) / mean(all_reds(picture))
}

/// The mean step from one pixel to the next, over the deviation: it is higher for a finer grain.
fn fineness(picture: &RgbImage) -> f32 {
    let reds = all_reds(picture);
    mean(reds.array_windows().map(|[a, b]| (a - b).abs())) / deviation(&reds)
}

#[test]
fn grain_keeps_its_size_at_any_scale_and_follows_the_coats_own() {
    let ((mut rig, id), camera) = (slab(1.0, Coat::STONE), orthographic(Vec3::ZERO, 0.2));
    let plain = rig.draw(&camera);
    assert!(contrast(&plain) > 0.1);
    let sheared = Mat3::from_cols(2.2 * Vec3::X, Vec3::new(0.7, 0.8, 0.0), Vec3::Z);
    for stretch in [Mat3::from_diagonal(Vec3::splat(2.2)), sheared] {
        rig.crowd.move_creature(id, Affine3A::from_mat3(stretch) * UPRIGHT).unwrap();
        assert_alike(&plain, &rig.draw(&camera), 0.01);
    }
    let coarse = slab(1.0, Coat { grain: 2.2, ..Coat::STONE }).0.draw(&camera);
    assert!(fineness(&coarse) < 0.7 * fineness(&plain));
}

#[test]
fn grain_turns_with_its_stone_and_differs_with_the_seed() {
    let ((mut rig, id), camera) = (slab(1.0, Coat::STONE), orthographic(Vec3::ZERO, 0.2));
    rig.view.environment.to_sun = Vec3::Z;
    rig.view.environment.ground = rig.view.environment.sky;
    let plain = rig.draw(&camera);
    let turned = Affine3A::from_quat(Quat::from_rotation_z(std::f32::consts::PI)) * UPRIGHT;
    rig.crowd.move_creature(id, turned).unwrap();
    assert_alike(&plain, &image::imageops::rotate180(&rig.draw(&camera)), 0.01);
    rig.crowd
        .set_creature(id, Creature { seed: 1, transform: UPRIGHT, ..rig.crowd.creature(id).unwrap() })
        .unwrap();
    assert!(difference(&plain, &rig.draw(&camera)) > 0.7);
}

#[test]
fn relief_catches_a_low_sun_and_veins_are_pale() {
    let look = |coat, to_sun| {
        let (mut rig, _) = slab(3.0, coat);
        rig.view.environment.to_sun = to_sun;
        rig.view.environment.sun = Vec3::splat(2.0);
        rig.draw(&orthographic(Vec3::ZERO, 2.0))
    };
    let [high, low] = [Vec3::Z, Vec3::new(1.0, 0.0, 0.2)].map(|to_sun| contrast(&look(Coat::STONE, to_sun)));
    assert!(low > 1.5 * high, "{low} and {high}");
    let [without, with] = [0.0, 1.0].map(|veins| all_reds(&look(Coat { veins, ..Coat::STONE }, Vec3::Z)));
    let paler = with.iter().zip(&without).filter(|&(with, without)| *with > 1.2 * without).count();
    assert!(
        (200..6000).contains(&paler) && with.iter().zip(&without).all(|(with, without)| with >= without),
        "{paler}"
    );
}

/// The middle of a 50° view at 720p, from `metres` away and moved sideways by some pixels.
fn from_afar(metres: f32, pixels: f32) -> pelage::Camera {
    let aside = Vec3::new(pixels * metres / 772.0, 0.2, 0.0);
    lens(aside + metres * Vec3::Z, aside, 17.67, SIZE)
}

#[test]
fn a_small_camera_move_does_not_shimmer_at_8_or_25_metres_and_tone_holds() {
    let (mut rig, _) = slab(30.0, Coat::STONE);
    let tone = mean(all_reds(&rig.draw(&from_afar(2.0, 0.0))));
    for metres in [8.0, 25.0] {
        let [start, half, whole] = [0.0, 0.5, 1.0].map(|pixels| rig.draw(&from_afar(metres, pixels)));
        let contrast = contrast(&start);
        assert!(contrast > 0.04, "nothing shows at {metres} m");
        assert!((mean(all_reds(&start)) / tone - 1.0).abs() < 0.05);
        // Half a pixel on, a steady pattern lies between where it was and where it will be. Sparkle strays from there
        // by as much as its contrast.
        let [start, half, whole] = [start, half, whole].map(|picture| all_reds(&picture));
        let stray = mean((0..half.len()).map(|i| (half[i] - start[i].midpoint(whole[i])).abs())) / tone;
        assert!(stray < 0.25 * contrast, "{stray} of {contrast} at {metres} m");
    }
}

#[test]
fn a_mossy_boulder_flickers_less_than_with_plain_shells() {
    let (mut rig, id) = Rig::with(&sample("boulder"), Coat::MOSSY_STONE);
    rig.crowd
        .move_creature(id, Affine3A::from_rotation_x(0.8) * Affine3A::from_scale(Vec3::splat(2.2)))
        .unwrap();
    for metres in [8.0, 25.0] {
        let [ours, classic] = [Method::Adaptive, Method::Classic].map(|method| {
            let [a, b] = [0.0, 0.15].map(|pixels| rig.draw_as(method, &from_afar(metres, pixels)));
            mean(covered(&a).map(|at| (linear(&a[at]) - linear(&b[at])).abs().element_sum()))
        });
        assert!(ours < 0.8 * classic, "{ours} and {classic} at {metres} m");
    }
}

#[test]
fn every_stone_has_its_triangles_and_some_moss_which_a_tint_leaves_alone() {
    for (name, _) in samples::STONES {
        let model = sample(name);
        assert!(
            (2300..=2500).contains(&model.levels()[0].triangles()) && model.warnings().is_empty(),
            "{name}"
        );
        let (mut rig, id) = Rig::with(&model, Coat::MOSSY_STONE);
        rig.crowd.set_creature(id, Creature { tint: Vec3::X, ..rig.crowd.creature(id).unwrap() }).unwrap();
        let center = model.bounds(&model.skeleton().rest()).unwrap().center();
        let picture = rig.draw(&lens(center + Vec3::new(0.0, 3.0, 1.5), center, 30.0, SIZE));
        let green = mean(covered(&picture).map(|at| f32::from(picture[at][1] > picture[at][0])));
        assert!((0.04..0.7).contains(&green), "{green} of the {name} is green");
    }
}

#[test]
fn stone_and_fur_in_one_draw_each_look_as_they_do_alone() {
    let (boulder, camera) = (sample("boulder"), orthographic(Vec3::ZERO, 2.0));
    let draw = |coats: &[(Coat, f32)]| {
        let mut rig = Rig::new();
        let model = rig.crowd.add_model(&boulder).unwrap();
        for (coat, x) in coats {
            let creature = Creature::new(model, rig.crowd.add_coat(coat).unwrap());
            rig.crowd
                .add_creature(Creature { transform: Affine3A::from_translation(*x * Vec3::X), ..creature })
                .unwrap();
        }
        rig.draw(&camera)
    };
    let coats = [(Coat::MOSSY_STONE, -0.65), (Coat::FOX, 0.65)];
    let mut apart = draw(&coats[..1]);
    apart.iter_mut().zip(draw(&coats[1..]).iter()).for_each(|(left, right)| *left |= right);
    assert_alike(&draw(&coats), &apart, 0.001);
}
