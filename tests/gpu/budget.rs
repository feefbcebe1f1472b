//! Quality and budgets must trade detail for cost, steadily.

use fastrand::Rng;
use pelage::glam::{Affine3A, Quat, UVec2, Vec3};
use pelage::{Budget, Camera, Coat, Creature};

use crate::rig::{FOX, Rig, lens, random_point};

const SIZE: UVec2 = UVec2::new(480, 270);

/// Long-haired foxes in seven rows, from z = 0 to z = -8.4, with a lane down the middle.
fn herd() -> Rig {
    let (mut rig, random) = (Rig::new(), &mut Rng::with_seed(5));
    let fox = rig.species(&FOX, Coat { length: 0.14, density: 100.0, ..Coat::PLUSH });
    for i in 0..42 {
        let place = Vec3::new(0.75 * ((i % 6) as f32 - 2.5), 0.0, -1.4 * (i / 6) as f32)
            + 0.05 * random_point(random);
        let transform = Affine3A::from_rotation_translation(Quat::from_rotation_y(random.f32() - 0.5), place);
        rig.crowd.add_creature(Creature { transform, ..fox }).unwrap();
    }
    rig
}

fn down_the_lane(z: f32) -> Camera {
    lens(Vec3::new(0.0, 0.6, z), Vec3::new(0.0, 0.1, z - 2.0), 45.0, SIZE)
}

/// At a run of 3 m/s, from outside the herd to deep within it.
fn fly_through() -> impl Iterator<Item = Camera> {
    (0..120).map(|frame| down_the_lane(3.0 - 0.05 * frame as f32))
}

#[test]
fn quality_scales_triangles_fragments_and_samples() {
    let mut rig = herd();
    let costs = [0.25, 1.0, 3.0].map(|quality| {
        rig.view.settings.quality = quality;
        let (fragments, counters) =
            (rig.overdraw(&down_the_lane(1.5)).fragments, rig.count(&down_the_lane(1.5)));
        assert_eq!(counters.creatures_without_room, 0);
        [counters.triangles, fragments.shaded, fragments.samples]
    });
    assert!(costs.is_sorted_by(|low, high| low.iter().zip(high).all(|(low, high)| low < high)), "{costs:?}");
}

#[test]
fn a_fly_through_holds_a_fragment_budget_within_15_percent() {
    let (mut rig, mut free) = (herd(), herd());
    for budget in [160_000, 172_000] {
        rig.view.settings.budget.fragments = Some(budget);
        let mut pressed = false;
        for (frame, camera) in fly_through().enumerate() {
            let load = |rig: &mut Rig| rig.overdraw(&camera).fragments.shaded as f32 / budget as f32;
            let held = load(&mut rig);
            assert!(held < 1.15, "frame {frame} shades {held} of {budget}");
            if frame % 4 == 3 {
                let wanted = load(&mut free);
                assert!(
                    held > 0.85 * wanted.min(1.0),
                    "frame {frame} shades {held} of {budget}, and wants {wanted}"
                );
                pressed |= wanted > 1.5;
            }
        }
        assert!(pressed);
    }
}

#[test]
fn a_fly_through_holds_a_triangle_budget_and_drops_no_creature() {
    let (mut rig, mut free) = (herd(), herd());
    rig.view.settings.budget.triangles = Some(20_000);
    let mut pressed = 0;
    for (frame, camera) in fly_through().enumerate() {
        let (held, wanted) = (rig.count(&camera), free.count(&camera));
        // A coarser level may stand a little farther out, and so just reach into view.
        assert!((wanted.visible..wanted.visible + 3).contains(&held.visible));
        // A step of mesh level takes nearly half of a creature's triangles.
        let least = wanted.triangles.min(20_000) / 2;
        assert!((least..=20_000).contains(&held.triangles), "frame {frame}: {}", held.triangles);
        pressed += u32::from(wanted.triangles > 35_000);
    }
    assert!(pressed > 60);
}

#[test]
fn with_a_still_camera_detail_settles_and_stays_still() {
    let mut rig = herd();
    let budgets =
        [(Some(170_000), None), (Some(1), None), (None, Some(15_000)), (Some(200_000), Some(30_000))];
    for (fragments, triangles) in budgets {
        for z in [1.2, -2.0] {
            rig.view.settings.budget = Budget { fragments, triangles };
            let frames: Vec<_> = (0..70).map(|_| rig.count(&down_the_lane(z))).collect();
            let details: Vec<_> =
                frames.iter().map(|frame| (frame.mesh_detail, frame.shell_detail)).collect();
            assert!(
                details[60..].iter().all(|detail| *detail == details[69]),
                "{fragments:?} {triangles:?}: {details:?}"
            );
        }
    }
    rig.view.settings.budget = Budget::default();
    crate::pictures::assert_alike(&rig.draw(&down_the_lane(0.0)), &herd().draw(&down_the_lane(0.0)), 0.0);
}

#[test]
fn a_budget_that_is_not_reached_changes_nothing() {
    let (mut rig, camera) = (herd(), down_the_lane(1.0));
    let free = rig.draw(&camera);
    rig.view.settings.budget = Budget { fragments: Some(10_000_000), triangles: Some(10_000_000) };
    (0..3).for_each(|_| crate::pictures::assert_alike(&rig.draw(&camera), &free, 0.0));
}
