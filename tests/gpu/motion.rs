//! Motion vectors must be right in every frame of a creature's life.

use pelage::glam::{Affine3A, Vec2, Vec3, Vec4};
use pelage::wgpu::TextureFormat;
use pelage::{Camera, Coat, Creature, CreatureId, Edges, Hooks, Target};

use crate::hooks::{TURN_AND_SLIDE, one_uniform};
use crate::host::{HDR, Host};
use crate::rig::{GPU, Rig, orthographic};
use crate::shapes::ball;

pub const MOVING: Target =
    Target { motion: Some(TextureFormat::Rgba16Float), edges: Some(Edges::Opaque), ..HDR };

/// A pixel is 2.5 mm.
pub fn front() -> Camera {
    orthographic(Vec3::ZERO, 0.6)
}

pub fn right(pixels: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::X * pixels * 0.0025)
}

fn start() -> (Rig, CreatureId, Host) {
    let (mut rig, id) = Rig::with(&ball(0.1), Coat::PLUSH);
    let host = Host::new(&mut rig, MOVING, Hooks::default());
    (rig, id, host)
}

/// Draws a frame, in which every pixel of skin and fur must have moved by `pixels`.
#[track_caller]
pub fn assert_moved(host: &Host, rig: &mut Rig, camera: &Camera, pixels: Vec2) {
    let motion = host.motion(rig, camera);
    let covered: Vec<_> =
        motion.iter().filter(|motion| motion.w > 0.0).map(|motion| motion.truncate().truncate()).collect();
    assert!(covered.len() > 20);
    assert_eq!(covered.iter().find(|motion| motion.distance(pixels) > 0.02 + 0.002 * pixels.length()), None);
}

#[test]
fn after_spawn_move_stop_and_slot_reuse() {
    let (mut rig, id, host) = start();
    rig.crowd.move_creature(id, right(30.0)).unwrap();
    assert_moved(&host, &mut rig, &front(), Vec2::ZERO);
    assert!(GPU.counters(&rig.view).unwrap().outer_triangles > 0);
    // Only the last move of a frame counts.
    [90.0, 34.0].into_iter().for_each(|pixels| rig.crowd.move_creature(id, right(pixels)).unwrap());
    assert_moved(&host, &mut rig, &front(), 4.0 * Vec2::X);
    assert_moved(&host, &mut rig, &front(), Vec2::ZERO);
    rig.crowd.move_creature(id, right(31.0)).unwrap();
    assert_moved(&host, &mut rig, &front(), -3.0 * Vec2::X);

    // It stops while something else changes.
    let creature = rig.crowd.creature(id).unwrap();
    let other = rig.crowd.add_creature(Creature { transform: right(900.0), ..creature }).unwrap();
    assert_moved(&host, &mut rig, &front(), Vec2::ZERO);

    // The other takes the freed slot, and comes into view with its own past.
    rig.crowd.remove_creature(id).unwrap();
    rig.crowd.move_creature(other, right(0.0)).unwrap();
    assert_moved(&host, &mut rig, &front(), -900.0 * Vec2::X);
    rig.crowd.remove_creature(other).unwrap();
    let new = rig.crowd.add_creature(creature).unwrap();
    rig.crowd.move_creature(new, right(-50.0)).unwrap();
    assert_moved(&host, &mut rig, &front(), Vec2::ZERO);
}

#[test]
fn after_a_change_of_level_a_return_to_view_and_a_cut() {
    let (mut rig, id, host) = start();
    host.motion(&mut rig, &front());
    let fine = GPU.counters(&rig.view).unwrap().levels;
    rig.view.settings.quality = 0.1;
    rig.view.jitter = Vec2::new(0.4, -0.3);
    assert_moved(&host, &mut rig, &front(), Vec2::ZERO);
    assert_ne!(GPU.counters(&rig.view).unwrap().levels, fine);

    let away = orthographic(Vec3::Y, 0.6);
    for pixels in [10.0, 20.0] {
        rig.crowd.move_creature(id, right(pixels)).unwrap();
        assert_eq!(rig.count(&away).visible, 0);
    }
    rig.crowd.move_creature(id, right(22.0)).unwrap();
    assert_moved(&host, &mut rig, &front(), Vec2::new(2.0, -400.0));

    rig.view.cut();
    assert_moved(&host, &mut rig, &orthographic(0.1 * Vec3::X, 0.6), Vec2::ZERO);
}

#[test]
fn poses_and_deformations_move_skin_and_fur() {
    let (mut rig, id) = Rig::with(&ball(0.1), Coat::PLUSH);
    let (layout, group) = one_uniform(0.0);
    let host = Host::new(
        &mut rig,
        MOVING,
        Hooks { deformation: Some(TURN_AND_SLIDE), layout: Some(&layout), ..Hooks::default() },
    );
    rig.view.hook_bindings = Some(group);
    host.motion(&mut rig, &front());

    let creature = rig.crowd.creature(id).unwrap();
    let pose = rig.crowd.add_pose(creature.model, &[right(5.0)]).unwrap();
    rig.crowd.set_creature(id, Creature { pose: Some(pose), ..creature }).unwrap();
    rig.crowd.set_pose(pose, &[right(0.0)]).unwrap();
    assert_moved(&host, &mut rig, &front(), Vec2::ZERO);
    rig.crowd.set_pose(pose, &[right(6.0)]).unwrap();
    assert_moved(&host, &mut rig, &front(), 6.0 * Vec2::X);
    rig.crowd.set_pose_parameters(pose, Vec4::Y * 0.0025 * 3.0).unwrap();
    assert_moved(&host, &mut rig, &front(), 3.0 * Vec2::X);
    assert_moved(&host, &mut rig, &front(), Vec2::ZERO);
}

#[test]
fn wind_moves_the_tips_more_than_the_inner_coat() {
    let (mut rig, _, host) = start();
    host.motion(&mut rig, &front());
    (rig.view.environment.wind, rig.view.environment.time) = (4.0, 0.9);
    let motion = host.motion(&mut rig, &front());
    let speeds = || motion.iter().filter(|motion| motion.w > 0.0).map(|motion| motion.x);
    let (least, most) = (speeds().fold(f32::MAX, f32::min), speeds().fold(0.0, f32::max));
    // At h, a strand has moved by up to sway · wind · length · h² = 11.2 h² pixels.
    assert!(least > 0.0 && most > 1.5 * least && most < 11.2, "{least} to {most}");
}
