//! Each setting of a coat, and the paint on a model, must do what it says.

use image::RgbImage;
use pelage::glam::{Affine3A, Vec3};
use pelage::{Coat, Creature, Method};

use crate::pictures::{assert_alike, covered, deviation, difference, linear, mean, reds};
use crate::rig::{Rig, SIZE, camera, lens, orthographic};
use crate::shapes::{ball, carpet, painted_ball};

const STRAIGHT: Coat = Coat { length: 0.1, density: 200.0, droop: 0.0, ..Coat::PLUSH };

fn picture(coat: Coat, wind: f32, time: f32) -> RgbImage {
    let (mut rig, id) = Rig::with(&ball(0.1), Coat::PLUSH);
    rig.crowd.set_coat(rig.crowd.creature(id).unwrap().coat, &coat).unwrap();
    rig.light_evenly();
    (rig.view.environment.wind, rig.view.environment.time) = (wind, time);
    rig.draw(&orthographic(Vec3::ZERO, 0.5))
}

fn middle(picture: &RgbImage) -> (f32, f32) {
    (mean(covered(picture).map(|(x, _)| x as f32)), mean(covered(picture).map(|(_, y)| y as f32)))
}

#[test]
fn length_droop_and_wind_shape_the_coat() {
    let straight = picture(STRAIGHT, 0.0, 0.0);
    let short = picture(Coat { length: 0.02, ..STRAIGHT }, 0.0, 0.0);
    assert!(covered(&straight).count() as f32 > 1.8 * covered(&short).count() as f32);
    assert!(middle(&picture(Coat { droop: 0.5, ..STRAIGHT }, 0.0, 0.0)).1 > middle(&straight).1 + 8.0);

    let half_swing = std::f32::consts::FRAC_PI_2 / 1.7;
    assert!(middle(&picture(STRAIGHT, 2.0, half_swing)).0 > middle(&straight).0 + 5.0);
    assert!(middle(&picture(STRAIGHT, 2.0, -half_swing)).0 < middle(&straight).0 - 5.0);
    assert_alike(&picture(Coat { sway: 0.0, ..STRAIGHT }, 2.0, half_swing), &straight, 0.0);
}

#[test]
fn the_shade_runs_from_root_to_tip() {
    let tones = |coat| reds(&picture(coat, 0.0, 0.0), 130..190, 90..150);
    assert!(tones(STRAIGHT).iter().all(|tone| (0.61 * 0.8..=1.13 * 0.8).contains(tone)));
    assert!(deviation(&tones(STRAIGHT)) > 0.03);
    assert!(deviation(&tones(Coat { root_shade: 1.0, tip_shade: 1.0, ..STRAIGHT })) < 0.005);
    assert!(mean(tones(Coat { thickness: 0.2, ..STRAIGHT })) < mean(tones(STRAIGHT)) - 0.05);
}

#[test]
fn bald_parts_draw_as_they_do_without_fur() {
    let eye = painted_ball(0.2, 16, |_| [0.3, 0.5, 0.7, 0.0]);
    for (model, coat) in [(eye, Coat::PLUSH), (ball(0.2), Coat { length: 0.0, ..Coat::PLUSH })] {
        let (mut rig, _) = Rig::with(&model, coat);
        rig.view.settings.mesh_error = 0.0;
        let camera = camera(Vec3::Z, Vec3::ZERO);
        let bare = rig.draw_as(Method::Bare, &camera);
        Method::ALL.into_iter().for_each(|method| assert_alike(&rig.draw_as(method, &camera), &bare, 0.0));
    }
}

#[test]
fn a_tint_reaches_skin_shells_and_distant_creatures_alike() {
    let (mut rig, id) = Rig::with(&ball(0.2), Coat::PLUSH);
    rig.light_evenly();
    let (plain, tint) = (rig.crowd.creature(id).unwrap(), Vec3::new(0.5, 1.0, 0.25));
    for metres in [0.5, 2.0, 10.0] {
        let [white, tinted] = [Vec3::ONE, tint].map(|tint| {
            rig.crowd.set_creature(id, Creature { tint, ..plain }).unwrap();
            rig.draw(&camera(metres * Vec3::Z, Vec3::ZERO))
        });
        assert!(covered(&white).count() > 50);
        assert!(
            covered(&white).all(|at| (linear(&white[at]) * tint).abs_diff_eq(linear(&tinted[at]), 0.015))
        );
    }
}

#[test]
fn an_open_sheet_can_be_seen_from_behind() {
    let (mut rig, _) = Rig::with(&carpet(0.5, 4), Coat::PLUSH);
    let [above, below] =
        [0.6, -0.6].map(|y| covered(&rig.draw(&camera(Vec3::new(0.0, y, 0.6), Vec3::ZERO))).count());
    assert!(below as f32 > 0.85 * above as f32);
}

#[test]
fn a_flat_carpet_does_not_repeat_with_the_patterns_tile() {
    let (mut rig, id) = Rig::with(&carpet(1.0, 1), Coat::PLUSH);
    let camera = lens(Vec3::new(0.0, 0.5, 0.1), Vec3::ZERO, 10.0, SIZE);
    let here = rig.draw(&camera);
    for axis in [Vec3::X, Vec3::Z] {
        rig.crowd.move_creature(id, Affine3A::from_translation(axis * 16.0 / Coat::PLUSH.density)).unwrap();
        assert!(difference(&here, &rig.draw(&camera)) > 0.5);
    }
}

#[test]
fn a_sparse_coat_keeps_its_long_strands() {
    let (mut rig, _) = Rig::with(&ball(0.1), Coat { density: 60.0, thickness: 0.2, ..STRAIGHT });
    let [ours, truth] = [Method::Adaptive, Method::Reference].map(|method| {
        let picture = rig.draw_as(method, &orthographic(Vec3::ZERO, 0.4));
        // Light from beyond a third of the fur's length.
        let outside = |&(x, y): &(u32, u32)| (x as f32 - 160.0).hypot(y as f32 - 120.0) > 80.0;
        covered(&picture).filter(outside).map(|at| linear(&picture[at]).x).sum::<f32>()
    });
    assert!((0.4..1.5).contains(&(ours / truth)), "{ours} against {truth}");
}
