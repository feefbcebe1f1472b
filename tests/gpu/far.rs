//! A creature a few pixels tall must be cheap, and still be itself.

use fastrand::Rng;
use pelage::glam::{Affine3A, Quat, Vec3};
use pelage::{Coat, Creature, Model, samples};

use crate::pictures::{assert_alike, covered, difference, linear};
use crate::rig::{FOX, GPU, Rig, SIZE, orthographic};

const LUMINANCE: Vec3 = Vec3::new(0.21, 0.72, 0.07);

/// Rows of creatures that face every way and fall anywhere on the pixels, a little tilted towards the eye.
fn flock(model: &Model, coat: Coat, count: u32, spacing: f32) -> Rig {
    let (random, mut rig) = (&mut Rng::with_seed(5), Rig::new());
    let creature = rig.species(model, coat);
    let side = count.isqrt();
    for i in 0..count {
        let cell =
            Vec3::new((i % side) as f32, (i / side) as f32, 0.0) - (side / 2) as f32 * Vec3::ONE.with_z(0.0);
        let turn = Quat::from_rotation_x(0.15) * Quat::from_rotation_y(2.4 * i as f32);
        let place = spacing * (cell + 0.2 * Vec3::new(random.f32(), random.f32(), 0.0));
        rig.crowd
            .add_creature(Creature {
                transform: Affine3A::from_rotation_translation(turn, place),
                seed: i,
                ..creature
            })
            .unwrap();
    }
    rig
}

#[test]
fn tone_and_cover_hold_down_to_eight_triangles() {
    for (model, coat) in
        [(FOX.clone(), Coat::FOX), (samples::sheep(), Coat::WOOL), (samples::yak(), Coat::PLUSH)]
    {
        let mut rig = flock(&model.with_height(1.0).unwrap(), coat, 49, 3.0);
        // The picture stays large enough to measure, and the quality makes the creatures count as small.
        let camera = orthographic(Vec3::ZERO, SIZE.y as f32 / 10.0);
        let mut look = |pixels_tall: f32| {
            rig.view.settings.quality = pixels_tall / 10.0;
            let picture = rig.draw(&camera);
            let cover = covered(&picture).count() as f32;
            (
                picture.pixels().map(linear).sum::<Vec3>() / cover,
                cover,
                GPU.counters(&rig.view).unwrap().triangles / 49,
            )
        };
        let (tone, cover, _) = look(40.0);
        for (pixels, most_triangles) in [(8.0, 120), (5.0, 50), (2.0, 8)] {
            let (far_tone, far_cover, triangles) = look(pixels);
            let (tones, covers) = (far_tone / tone, far_cover / cover);
            assert!(triangles <= most_triangles, "{triangles} triangles at {pixels} pixels");
            assert!(
                (far_tone.dot(LUMINANCE) / tone.dot(LUMINANCE) - 1.0).abs() < 0.1
                    && tones.abs_diff_eq(Vec3::ONE, 0.25)
                    && (covers - 1.0).abs() < 0.1,
                "{tones} and {covers} at {pixels} pixels"
            );
        }
    }
}

#[test]
fn at_five_pixels_tall_the_legs_still_reach_the_ground_and_stride() {
    let fox = FOX.clone().with_height(1.0).unwrap();
    let (mut rig, id) = Rig::with(&fox, Coat::PLUSH);
    let creature = rig.crowd.creature(id).unwrap();
    let pose = rig.crowd.add_pose(creature.model, &fox.skeleton().rest()).unwrap();
    let transform = Affine3A::from_rotation_y(90_f32.to_radians());
    rig.crowd.set_creature(id, Creature { pose: Some(pose), transform, ..creature }).unwrap();
    // Fifty pixels to the metre, and only the lowest 20 cm in view.
    let camera = orthographic(2.2 * Vec3::NEG_Y, 4.8);
    let mut feet = |quality: f32, time: f32| {
        rig.view.settings.quality = quality;
        rig.crowd.set_pose(pose, &fox.skeleton().sample(fox.clip("Run").unwrap(), time)).unwrap();
        rig.draw(&camera)
    };
    let spread = |picture| {
        let xs: Vec<_> = covered(&picture).map(|(x, _)| x as f32).collect();
        xs.iter().copied().fold(0.0, f32::max) - xs.iter().copied().fold(f32::MAX, f32::min)
    };
    for time in [0.0, 0.1, 0.2] {
        let (far, near) = (spread(feet(0.1, time)), spread(feet(4.0, time)));
        assert!((far - near).abs() < 10.0, "feet span {far} pixels and should span {near}, at {time} s");
    }
    assert!(difference(&feet(0.1, 0.0), &feet(0.1, 0.2)) > 0.8);
    assert!(GPU.counters(&rig.view).unwrap().triangles < 50);
}

#[test]
fn creatures_between_pixels_are_culled_and_none_that_covers_one() {
    let mut rig = flock(&FOX, Coat::PLUSH, 4900, 7.0);
    let camera = orthographic(Vec3::ZERO, 600.0);
    let (picture, counters) = (rig.draw(&camera), GPU.counters(&rig.view).unwrap());
    rig.view.settings.culling = false;
    assert_alike(&picture, &rig.draw(&camera), 0.0);
    assert!(covered(&picture).count() > 50 && counters.culled.tiny > 2500, "{:?}", counters.culled);
}
