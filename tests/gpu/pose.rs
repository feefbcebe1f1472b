//! Fur must go with the joints.

use std::f32::consts::FRAC_PI_2;

use pelage::glam::{Affine3A, Mat4, Vec3};
use pelage::{Camera, Coat, Creature, CreatureId, Method};

use crate::pictures::{assert_alike, covered, difference};
use crate::rig::{FOX, Rig, SIZE, camera, orthographic};
use crate::shapes::{ball, painted_ball};

fn pose(rig: &mut Rig, id: CreatureId, palette: &[Affine3A]) {
    let creature = rig.crowd.creature(id).unwrap();
    let pose = Some(rig.crowd.add_pose(creature.model, palette).unwrap());
    rig.crowd.set_creature(id, Creature { pose, ..creature }).unwrap();
}

#[test]
fn with_a_joint_turned_90_degrees_the_tips_are_where_the_cpu_puts_them() {
    let (radius, fur, coat) = (0.2, 0.4, Coat { length: 0.4, density: 300.0, droop: 0.8, ..Coat::PLUSH });
    let capped =
        painted_ball(radius, 48, |direction| [1.0, 1.0, 1.0, if direction.y > 0.5 { fur } else { 0.0 }]);
    let (mut rig, id) = Rig::with(&capped, coat);
    // The furry cap turns from +Y to -X, and its strands must still droop towards -Y.
    pose(&mut rig, id, &[Affine3A::from_rotation_z(FRAC_PI_2)]);

    let (length, tip) = (coat.length * fur, 1.15 * fur + 0.05);
    let expected = Vec3::new(-radius - tip * length, -coat.droop * tip * tip * length, 0.0);
    let pixels_per_metre = SIZE.y as f32 / 0.6;
    for method in [Method::Adaptive, Method::Reference] {
        let picture = rig.draw_as(method, &orthographic(Vec3::ZERO, 0.6));
        let (left, right) = (covered(&picture).min().unwrap().0, covered(&picture).max().unwrap().0);
        let rows: Vec<_> = covered(&picture).filter(|&(x, _)| x < left + 4).map(|(_, y)| y as f32).collect();
        let found =
            Vec3::new(left as f32 - 160.0, 120.0 - crate::pictures::mean(rows), 0.0) / pixels_per_metre;
        assert!(found.distance(expected) < 0.008, "{method:?}: the tips are at {found}, not {expected}");
        assert!(
            ((right as f32 - 160.0) / pixels_per_metre - radius).abs() < 0.005,
            "the bald side has moved"
        );
    }
}

#[test]
fn strands_do_not_swim_when_a_joint_turns() {
    let (mut rig, id) = Rig::with(&ball(0.1), Coat { density: 150.0, droop: 0.0, ..Coat::PLUSH });
    rig.light_evenly();
    let camera = camera(Vec3::new(0.1, 0.1, 0.3), Vec3::ZERO);
    let at_rest = rig.draw(&camera);

    let turn = Affine3A::from_rotation_x(FRAC_PI_2);
    pose(&mut rig, id, &[turn]);
    assert!(
        difference(&at_rest, &rig.draw(&camera)) > 0.5,
        "the strands must show for this test to mean anything"
    );
    let following = Camera { view_from_world: camera.view_from_world * Mat4::from(turn.inverse()), ..camera };
    assert_alike(&rig.draw(&following), &at_rest, 0.01);
}

#[test]
fn the_skin_is_where_the_cpu_skins_it() {
    let (mut rig, id) = Rig::with(&FOX, Coat::PLUSH);
    let side_on = Affine3A::from_rotation_y(FRAC_PI_2);
    let (walk, run) = (FOX.clip("Walk").unwrap(), FOX.clip("Run").unwrap());
    let palette: Vec<_> =
        FOX.skeleton().cross_fade((walk, 0.3), (run, 0.1), 0.7).iter().map(|&m| side_on * m).collect();
    pose(&mut rig, id, &palette);
    rig.view.settings.mesh_error = 0.0;
    let picture = rig.draw_as(Method::Bare, &orthographic(Vec3::ZERO, 1.5));

    let point = |(x, y): (u32, u32)| Vec3::new(x as f32 - 159.5, 119.5 - y as f32, 0.0) * 1.5 / SIZE.y as f32;
    let (seen, expected) =
        (pelage::Bounds::around(covered(&picture).map(point)), FOX.bounds(&palette).unwrap());
    assert!(seen.min.abs_diff_eq(expected.min.with_z(0.0), 0.01), "{seen:?} is not {expected:?}");
    assert!(seen.max.abs_diff_eq(expected.max.with_z(0.0), 0.01), "{seen:?} is not {expected:?}");
}

#[test]
fn setting_a_shared_pose_moves_every_creature_that_names_it() {
    let (mut rig, first) = Rig::with(&ball(0.1), Coat::PLUSH);
    pose(&mut rig, first, &[Affine3A::IDENTITY]);
    let creature = rig.crowd.creature(first).unwrap();
    rig.crowd
        .add_creature(Creature { transform: Affine3A::from_translation(0.3 * Vec3::X), ..creature })
        .unwrap();
    let before = rig.draw(&orthographic(Vec3::ZERO, 1.0));

    rig.crowd.set_pose(creature.pose.unwrap(), &[Affine3A::from_translation(4.0 * Vec3::Y)]).unwrap();
    assert_eq!(rig.count(&orthographic(Vec3::ZERO, 1.0)).visible, 0);
    assert_alike(&rig.draw(&orthographic(4.0 * Vec3::Y, 1.0)), &before, 0.02);
}
