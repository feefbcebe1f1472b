//! A full list lowers detail and says so. It never loses a creature.

use pelage::glam::{Affine3A, UVec2, Vec3};
use pelage::{Camera, Coat, Creature};

use crate::pictures::{assert_alike, covered};
use crate::rig::{GPU, Rig, lens, orthographic};
use crate::shapes::{ball, painted_ball};

#[test]
fn with_too_many_near_creatures_the_smallest_lose_their_outer_shells() {
    let mut rig = Rig::new();
    let creature = rig.species(&painted_ball(0.02, 6, |_| [1.0; 4]), Coat::PLUSH);
    let spots: Vec<_> =
        (0..900).map(|i| Vec3::new((i % 30) as f32 - 14.5, (i / 30) as f32 - 14.5, 0.0)).collect();
    for (i, &spot) in spots.iter().enumerate() {
        let scale = Affine3A::from_scale(Vec3::splat(0.7 + 0.3 * i as f32 / 900.0));
        rig.crowd
            .add_creature(Creature { transform: Affine3A::from_translation(spot * 0.1) * scale, ..creature })
            .unwrap();
    }
    let camera = Camera { size: UVec2::new(800, 600), ..orthographic(Vec3::ZERO, 3.0) };
    let picture = rig.draw(&camera);
    let counters = GPU.counters(&rig.view).unwrap();
    assert_eq!(
        (counters.visible, counters.visible - counters.shells[0] + counters.creatures_without_room),
        (900, 900)
    );
    assert!((400..=512).contains(&(900 - counters.shells[0])), "{counters:?}");
    assert!(
        spots
            .iter()
            .all(|spot| picture[((400.0 + 20.0 * spot.x) as u32, (300.0 - 20.0 * spot.y) as u32)][0] > 50)
    );
    assert_alike(&rig.draw(&camera), &picture, 0.0);
}

#[test]
fn with_too_little_room_for_triangles_the_farthest_creatures_lose_theirs() {
    let (mut rig, near) = Rig::with(&ball(0.1), Coat::PLUSH);
    let camera = lens(Vec3::new(0.1, 0.0, 0.8), 0.1 * Vec3::X, 30.0, UVec2::new(640, 480));
    let needed = rig.count(&camera).outer_triangles;
    let transform = Affine3A::from_translation(Vec3::new(0.3, 0.0, -0.3));
    rig.crowd.add_creature(Creature { transform, ..rig.crowd.creature(near).unwrap() }).unwrap();
    let (whole, wanted) = (rig.draw(&camera), rig.count(&camera).outer_triangles);

    rig.view.settings.max_outer_triangles = needed;
    let (cut, counters) = (rig.draw(&camera), rig.count(&camera));
    assert_eq!((counters.outer_triangles, counters.triangles_without_room), (needed, wanted - needed));
    let half = |picture, x| image::imageops::crop_imm(picture, x, 0, 360, 480).to_image();
    assert_alike(&half(&cut, 0), &half(&whole, 0), 0.0);
    let [thinned, full] = [&cut, &whole].map(|picture| covered(&half(picture, 360)).count());
    assert!(thinned < full && thinned > full * 3 / 4);
}

#[test]
fn when_too_many_are_the_same_size_a_share_of_them_keep_their_outer_shells() {
    let (mut rig, id) = Rig::with(&painted_ball(0.02, 6, |_| [1.0; 4]), Coat::PLUSH);
    for total in [600, 20_000] {
        while rig.crowd.creature_count() < total {
            rig.crowd.add_creature(rig.crowd.creature(id).unwrap()).unwrap();
        }
        let near = total as u32 - rig.count(&orthographic(Vec3::ZERO, 0.5)).shells[0];
        assert!((220..=512).contains(&near), "{near} of {total}");
    }
}
