//! Large crowds: bulk moves, scattered edits and memory.

use fastrand::Rng;
use pelage::glam::{Affine3A, Vec3};
use pelage::{Coat, Creature, CreatureId, Method};

use crate::pictures::assert_alike;
use crate::rig::{Rig, camera, random_transform};
use crate::shapes::ball;

fn crowd_at(places: &[Affine3A]) -> (Rig, Vec<CreatureId>) {
    let mut rig = Rig::new();
    let creature = rig.species(&ball(0.1), Coat::PLUSH);
    let ids = places
        .iter()
        .map(|&transform| rig.crowd.add_creature(Creature { transform, ..creature }).unwrap())
        .collect();
    (rig, ids)
}

#[test]
fn bulk_and_scattered_moves_give_the_crowd_that_was_asked_for() {
    let (random, camera) = (&mut Rng::with_seed(2), camera(12.0 * Vec3::Z, Vec3::ZERO));
    let (mut rig, ids) = crowd_at(&[Affine3A::from_translation(20.0 * Vec3::Z); 1500]);
    rig.count(&camera);
    let mut places: Vec<_> = ids.iter().map(|_| random_transform(random, 4.0)).collect();
    rig.crowd.move_creatures(&ids, &places).unwrap();
    assert_alike(&rig.draw(&camera), &crowd_at(&places).0.draw(&camera), 0.0);
    for index in [0, 255, 256, 1023, 1499] {
        places[index] = Affine3A::from_translation(Vec3::new(index as f32 / 700.0 - 1.0, 0.0, 9.0));
        rig.crowd.move_creature(ids[index], places[index]).unwrap();
    }
    assert_alike(&rig.draw(&camera), &crowd_at(&places).0.draw(&camera), 0.0);
}

#[test]
fn a_refused_bulk_move_moves_nobody() {
    let (mut rig, ids) = crowd_at(&[Affine3A::IDENTITY; 3]);
    let away = Affine3A::from_translation(Vec3::X);
    rig.crowd.remove_creature(ids[2]).unwrap();
    assert!(rig.crowd.move_creatures(&ids, &[away; 3]).is_err());
    assert!(rig.crowd.move_creatures(&ids[..2], &[away]).is_err());
    assert!(rig.crowd.move_creatures(&ids[..2], &[away, Affine3A::NAN]).is_err());
    assert_eq!(rig.crowd.creature(ids[0]).unwrap().transform, Affine3A::IDENTITY);
}

#[test]
fn a_further_creature_takes_at_most_256_bytes_with_any_number_of_shells() {
    for (method, outer_shells) in [(Method::Adaptive, 8), (Method::Adaptive, 0), (Method::Bare, 0)] {
        let [few, many] = [1, 20_001].map(|count| {
            let (mut rig, _) = crowd_at(&vec![Affine3A::from_translation(20.0 * Vec3::Z); count]);
            (rig.view.settings.method, rig.view.settings.outer_shells) = (method, outer_shells);
            rig.count(&camera(Vec3::Z, Vec3::ZERO)).gpu_bytes
        });
        assert!((160..=256).contains(&((many - few) / 20_000)), "{few} and {many} bytes");
    }
}
