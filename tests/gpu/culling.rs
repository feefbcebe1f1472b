//! Culling must never change the picture.

use fastrand::Rng;
use pelage::glam::{Affine3A, UVec2, Vec3};
use pelage::{Camera, Coat, Creature};

use crate::pictures::{assert_alike, covered};
use crate::rig::{FOX, GPU, Rig, lens, orthographic, random_point, random_transform};
use crate::shapes::ball;

/// Returns how many creatures were culled.
fn compare(rig: &mut Rig, camera: &Camera) -> u32 {
    let [(on, kept), (off, all)] = [true, false].map(|culling| {
        rig.view.settings.culling = culling;
        (rig.draw(camera), GPU.counters(&rig.view).unwrap().visible)
    });
    assert_eq!(all as usize, rig.crowd.creature_count());
    assert_alike(&on, &off, 0.0);
    all - kept
}

#[test]
fn culling_on_equals_culling_off_with_wild_poses_wind_odd_sizes_and_cuts() {
    let random = &mut Rng::with_seed(7);
    let mut rig = Rig::new();
    let fox = rig.species(&FOX, Coat { length: 0.08, density: 100.0, droop: 1.0, sway: 1.0, ..Coat::PLUSH });
    rig.view.environment.wind = 2.0;
    for _ in 0..40 {
        // Flung far from the rest pose, whose bounds would then be wrong.
        let fling = random_transform(random, 2.0);
        let run = FOX.skeleton().sample(FOX.clip("Run").unwrap(), random.f32());
        let palette: Vec<_> = run.into_iter().map(|joint| fling * joint).collect();
        let pose = Some(rig.crowd.add_pose(fox.model, &palette).unwrap());
        let mut transform = random_transform(random, 3.0);
        transform.matrix3.y_axis += transform.matrix3.x_axis * random.f32();
        rig.crowd.add_creature(Creature { pose, transform, ..fox }).unwrap();
    }
    let mut culled = 0;
    for _ in 0..8 {
        rig.view.environment.time = 9.0 * random.f32();
        let size = UVec2::new(random.u32(50..120), random.u32(40..100)) * 2 + 1;
        culled += compare(&mut rig, &lens(4.0 * random_point(random), random_point(random), 40.0, size));
    }
    assert!(culled > 80, "only {culled} were culled");
}

#[test]
fn fur_that_blows_into_view_is_drawn_though_the_body_is_outside() {
    let (mut rig, id) =
        Rig::with(&ball(0.05), Coat { length: 0.2, density: 150.0, sway: 1.0, ..Coat::PLUSH });
    rig.view.environment.wind = 3.0;
    rig.view.environment.time = std::f32::consts::FRAC_PI_2 / 1.7;
    // The view's left edge is at x = -2/3.
    rig.crowd.move_creature(id, Affine3A::from_translation(Vec3::NEG_X * (2.0 / 3.0 + 0.26))).unwrap();
    let camera = orthographic(Vec3::ZERO, 1.0);
    assert_eq!(compare(&mut rig, &camera), 0);
    assert!(covered(&rig.draw(&camera)).count() > 20);
}
