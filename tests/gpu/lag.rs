//! Fur in motion: gusts that travel, and fur that lags and settles at any frame rate.

use pelage::glam::{Affine3A, Vec3};
use pelage::{Coat, Creature, CreatureId, Mesh, Method, Model, PoseId};

use crate::import::import;
use crate::pictures::{assert_alike, centroid, covered};
use crate::rig::{Rig, SIZE, orthographic};

const LOOSE: Coat = Coat {
    length: 0.1,
    density: 200.0,
    droop: 0.0,
    sway: 0.0,
    root_shade: 0.0,
    tip_shade: 1.0,
    ..Coat::PLUSH
};
const LAGGING: Coat = Coat { lag: 1.0, ..LOOSE };

/// How far right of `x` the fur of a small patch there is, in pixels of 2 mm.
fn lean(rig: &mut Rig, x: f32) -> f32 {
    centroid(&rig.draw(&orthographic(Vec3::X * x, 0.48))).x - SIZE.x as f32 / 2.0
}

fn at(x: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::X * x)
}

fn posed(coat: Coat) -> (Rig, CreatureId, PoseId) {
    let positions = &[[-0.02, -0.02, 0.0], [0.02, -0.02, 0.0], [0.02, 0.02, 0.0], [-0.02, 0.02, 0.0]];
    let patch = Mesh { positions, indices: &[0, 1, 2, 0, 2, 3], ..Mesh::default() };
    let (mut rig, id) = Rig::with(&Model::from_mesh(patch).unwrap(), coat);
    // Plain shells show where strands are. Every method moves them alike.
    rig.view.settings.method = Method::Reference;
    let creature = rig.crowd.creature(id).unwrap();
    let pose = rig.crowd.add_pose(creature.model, &[Affine3A::IDENTITY]).unwrap();
    rig.crowd.set_creature(id, Creature { pose: Some(pose), ..creature }).unwrap();
    rig.light_evenly();
    rig.crowd.advance(0.01).unwrap();
    (rig, id, pose)
}

/// Wags for a second and then holds still. Gives the lean six times a second.
fn wag(rate: u32, by_joint: bool) -> Vec<f32> {
    let (mut rig, id, pose) = posed(LAGGING);
    let still = lean(&mut rig, 0.0);
    let mut leans = Vec::new();
    for frame in 1..=2 * rate {
        let x = 0.15 * (1.5 * std::f32::consts::TAU * (frame as f32 / rate as f32).min(1.0)).sin();
        if by_joint { rig.crowd.set_pose(pose, &[at(x)]) } else { rig.crowd.move_creature(id, at(x)) }
            .unwrap();
        rig.crowd.advance(1.0 / rate as f32).unwrap();
        leans.extend((frame % (rate / 6) == 0).then(|| lean(&mut rig, x) - still));
    }
    leans
}

#[test]
fn a_wagging_tails_fur_lags_and_settles_alike_at_30_and_144_hz() {
    let slow = wag(30, true);
    assert!(slow[0] < -4.0 && slow[1] > 4.0, "it does not trail: {slow:?}");
    assert!(slow[6..9].iter().any(|&lean| lean < -0.5), "it does not swing back: {slow:?}");
    assert!(slow[11].abs() < 0.1, "it does not settle: {slow:?}");
    for other in [wag(144, true), wag(144, false)] {
        assert!(slow.iter().zip(&other).all(|(a, b)| (a - b).abs() < 0.4), "{slow:?} against {other:?}");
    }
}

#[test]
fn a_teleport_does_not_stretch_it_and_nor_does_any_speed() {
    let (mut rig, id, _) = posed(LAGGING);
    let still = rig.draw(&orthographic(Vec3::ZERO, 0.48));
    rig.crowd.move_creature(id, at(8.0)).unwrap();
    rig.crowd.advance(1.0 / 30.0).unwrap();
    assert_alike(&rig.draw(&orthographic(Vec3::X * 8.0, 0.48)), &still, 0.002);

    // It speeds up to 100 m/s.
    let mut x = 8.0;
    for frame in 0..100 {
        x += frame as f32 / 30.0;
        rig.crowd.move_creature(id, at(x)).unwrap();
        rig.crowd.advance(1.0 / 30.0).unwrap();
    }
    assert!(lean(&mut rig, x) < -5.0);
    let picture = rig.draw(&orthographic(Vec3::X * x, 0.48));
    assert!(covered(&picture).all(|(x, y)| x > 160 - 10 - 50 && y.abs_diff(120) <= 10));

    // It stops dead, and still settles.
    (0..60).for_each(|_| rig.crowd.advance(1.0 / 30.0).unwrap());
    assert!(lean(&mut rig, x).abs() < 1.0);
}

#[test]
fn only_a_coat_with_lag_trails_and_only_as_time_passes() {
    for (coat, seconds) in [(Coat { comb: 1e-6, ..LOOSE }, 0.1), (LAGGING, 0.0)] {
        let (mut rig, id, _) = posed(coat);
        let still = lean(&mut rig, 0.0);
        rig.crowd.move_creature(id, at(0.25)).unwrap();
        rig.crowd.advance(seconds).unwrap();
        assert!((lean(&mut rig, 0.25) - still).abs() < 0.05);
    }
    assert!(Rig::new().crowd.advance(f32::NAN).is_err() && Rig::new().crowd.advance(-1.0).is_err());
}

#[test]
fn a_removed_creature_leaves_no_lag_to_the_next() {
    let (mut rig, id, pose) = posed(LAGGING);
    let (creature, still) = (rig.crowd.creature(id).unwrap(), lean(&mut rig, 0.0));
    rig.crowd.move_creature(id, at(0.1)).and(rig.crowd.set_pose(pose, &[at(0.1)])).unwrap();
    rig.crowd.advance(0.05).unwrap();
    rig.crowd.remove_creature(id).and(rig.crowd.remove_pose(pose)).unwrap();
    let pose = rig.crowd.add_pose(creature.model, &[Affine3A::IDENTITY]).unwrap();
    rig.crowd.add_creature(Creature { pose: Some(pose), ..creature }).unwrap();
    rig.crowd.advance(0.05).unwrap();
    assert_eq!(lean(&mut rig, 0.0), still);
}

#[test]
fn gusts_blow_downwind_and_travel_that_way() {
    for way in [1.0, -1.0] {
        let (mut rig, id, _) = posed(Coat { gusts: 1.0, ..LOOSE });
        (rig.view.environment.wind, rig.view.environment.wind_direction) = (1.0, Vec3::X * way);
        let mut strongest_at = |x: f32| {
            rig.crowd.move_creature(id, at(x)).unwrap();
            let leans: Vec<_> = (0..14)
                .map(|step| {
                    rig.view.environment.time = 1.0 + step as f32 * 0.2;
                    lean(&mut rig, x) * way
                })
                .collect();
            assert!(leans.iter().all(|&lean| lean > -1.0), "{leans:?}");
            let (step, most) = leans.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).unwrap();
            assert!(*most > 5.0 && leans.iter().any(|lean| *lean < 0.5 * most), "{leans:?}");
            step
        };
        assert!(strongest_at(1.5 * way) >= strongest_at(0.0) + 2);
    }
}

#[test]
fn a_small_snap_swings_the_fur_alike_at_any_rate() {
    let [slow, fast] = [30, 150].map(|rate| {
        let (mut rig, id, _) = posed(LAGGING);
        let still = lean(&mut rig, 0.0);
        rig.crowd.move_creature(id, at(0.2)).unwrap();
        (0..rate / 15).for_each(|_| rig.crowd.advance(1.0 / rate as f32).unwrap());
        lean(&mut rig, 0.2) - still
    });
    assert!(slow < -3.0 && (fast / slow - 1.0).abs() < 0.2, "{slow} and {fast}");
}

#[test]
fn an_imported_creature_trails_unless_it_jumped() {
    let (mut rig, id, _) = posed(LAGGING);
    let (creature, still) = (rig.crowd.creature(id).unwrap(), lean(&mut rig, 0.0));
    rig.crowd.set_creature(id, Creature { source: Some(0), ..creature }).unwrap();
    let [moved, jumped] = [-0.02, -5.0].map(|before| {
        import(&mut rig, [&[at(0.0)], &[at(before)]], [&[at(0.0)]; 2]);
        lean(&mut rig, 0.0) - still
    });
    assert!(moved < -3.0 && jumped.abs() < 0.05, "{moved} and {jumped}");
}
