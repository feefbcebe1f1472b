//! Many creatures in a few draws must look as each does alone.

use fastrand::Rng;
use image::RgbImage;
use image::imageops::flip_horizontal;
use pelage::glam::{Affine3A, Mat4, Quat, Vec3};
use pelage::{Camera, Coat, Creature, Method, View};
use pelage_cli::Canvas;

use crate::pictures::{assert_alike, covered, difference};
use crate::rig::{FOX, GPU, Rig, SIZE, camera, orthographic};
use crate::shapes::ball;

const SHAGGY: Coat = Coat { length: 0.08, density: 60.0, ..Coat::PLUSH };

#[test]
fn a_batch_equals_its_creatures_drawn_singly() {
    let mut rig = Rig::new();
    let species =
        [rig.species(&FOX, Coat::PLUSH), rig.species(&ball(0.2), SHAGGY), rig.species(&FOX, SHAGGY)];
    let mut creatures = Vec::new();
    for i in 0..9 {
        let mut creature = species[i % 3];
        if i % 3 != 1 {
            let palette = FOX.skeleton().sample(&FOX.clips()[i / 3], 0.1 * i as f32);
            creature.pose = Some(rig.crowd.add_pose(creature.model, &palette).unwrap());
        }
        let scale = Vec3::new(if i == 4 || i == 5 { -1.0 } else { 1.0 }, 1.0, 1.0) * (1.0 - 0.08 * i as f32);
        let place = Vec3::new(1.4 * ((i % 3) as f32 - 1.0), (i / 3) as f32 - 1.2, 0.0);
        creature.transform =
            Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_y(1.2), place);
        creatures.push(Creature { tint: Vec3::new(1.0, 1.0 - 0.1 * i as f32, 0.5), ..creature });
    }
    let camera = Camera { size: 2 * SIZE, ..orthographic(Vec3::ZERO, 3.4) };
    for method in [Method::Adaptive, Method::Classic] {
        let mut singly = RgbImage::new(camera.size.x, camera.size.y);
        for &creature in &creatures {
            let id = rig.crowd.add_creature(creature).unwrap();
            let alone = rig.draw_as(method, &camera);
            assert!(covered(&alone).count() > 100);
            covered(&alone).for_each(|pixel| singly[pixel] = alone[pixel]);
            rig.crowd.remove_creature(id).unwrap();
        }
        let ids: Vec<_> =
            creatures.iter().map(|&creature| rig.crowd.add_creature(creature).unwrap()).collect();
        assert_alike(&rig.draw(&camera), &singly, 0.0);
        ids.into_iter().for_each(|id| rig.crowd.remove_creature(id).unwrap());
    }
}

#[test]
fn overlapping_species_blend_far_to_near_whatever_the_order_they_were_added_in() {
    let pictures = [1, 2, 3].map(|seed| {
        let random = &mut Rng::with_seed(seed);
        let mut rig = Rig::new();
        let species = [0.2, 0.21, 0.22].map(|radius| rig.species(&ball(radius), SHAGGY));
        let mut order: Vec<usize> = (0..9).collect();
        random.shuffle(&mut order);
        for i in order {
            let transform = Affine3A::from_translation(Vec3::new(0.004 * i as f32, 0.0, -0.6 * i as f32));
            rig.crowd
                .add_creature(Creature { transform, tint: Vec3::AXES[i % 3], ..species[i % 3] })
                .unwrap();
        }
        rig.draw(&orthographic(Vec3::ZERO, 0.7))
    });
    assert_alike(&pictures[0], &pictures[1], 0.0);
    assert_alike(&pictures[0], &pictures[2], 0.0);
}

#[test]
fn a_near_creatures_fringe_lies_over_a_far_ones() {
    let mut rig = Rig::new();
    let creature = rig.species(&ball(0.2), SHAGGY);
    let camera = orthographic(Vec3::ZERO, 0.7);
    rig.crowd.add_creature(Creature { tint: Vec3::X, ..creature }).unwrap();
    let alone = rig.draw(&camera);
    rig.crowd
        .add_creature(Creature { tint: Vec3::Y, transform: Affine3A::from_translation(-Vec3::Z), ..creature })
        .unwrap();
    let both = rig.draw(&camera);
    assert!(difference(&alone, &both) > 0.01);
    assert!(alone.pixels().zip(both.pixels()).all(|(alone, both)| alone[0].abs_diff(both[0]) <= 1));
}

#[test]
fn a_mirrored_creature_or_view_gives_the_mirror_image() {
    let (mut rig, id) = Rig::with(&FOX, Coat::PLUSH);
    rig.view.environment.to_sun = Vec3::new(0.0, 1.0, 1.0);
    let turned = Affine3A::from_rotation_y(1.0);
    let (camera, mirror) = (camera(Vec3::new(0.0, 0.4, 1.0), 0.3 * Vec3::Y), Vec3::new(-1.0, 1.0, 1.0));
    rig.crowd.move_creature(id, turned).unwrap();
    let expected = flip_horizontal(&rig.draw(&camera));

    let mirrored_view =
        Camera { view_from_world: camera.view_from_world * Mat4::from_scale(mirror), ..camera };
    assert_alike(&rig.draw(&mirrored_view), &expected, 0.02);
    rig.crowd.move_creature(id, Affine3A::from_scale(mirror) * turned).unwrap();
    assert_alike(&rig.draw(&camera), &expected, 0.02);
}

#[test]
fn two_views_in_one_submit_equal_two_separate_renders() {
    let (mut rig, _) = Rig::with(&FOX, Coat::PLUSH);
    let cameras =
        [Vec3::new(0.8, 0.5, 0.5), Vec3::new(-3.0, 1.0, -1.0)].map(|eye| camera(eye, 0.3 * Vec3::Y));
    let mut encoder = GPU.encoder();
    let views = cameras.map(|camera| {
        let mut view = View::new(&GPU.renderer);
        view.prepare(&mut encoder, &mut rig.crowd, &camera).unwrap();
        (view, Canvas::new(&GPU, SIZE).unwrap())
    });
    views.iter().for_each(|(view, canvas)| canvas.draw(&mut encoder, view, Vec3::ZERO));
    GPU.finish(encoder).unwrap();
    for (camera, (_, canvas)) in cameras.iter().zip(&views) {
        assert_alike(&canvas.read(&GPU).unwrap(), &rig.draw(camera), 0.0);
    }
}

#[test]
fn handles_keep_their_creatures_through_growth_moves_and_removals() {
    let random = &mut Rng::with_seed(3);
    let (model, camera) = (ball(0.05), orthographic(Vec3::ZERO, 2.0));
    let place = |random: &mut Rng| Affine3A::from_translation(crate::rig::random_point(random));
    let mut rig = Rig::new();
    let template = rig.species(&model, Coat::PLUSH);
    let mut living = Vec::new();
    for step in 0..900 {
        match random.u8(..4) {
            0 if !living.is_empty() => {
                let (id, _) = living.swap_remove(random.usize(..living.len()));
                rig.crowd.remove_creature(id).unwrap();
            }
            1 if !living.is_empty() => {
                let index = random.usize(..living.len());
                let (id, creature): &mut (_, Creature) = &mut living[index];
                creature.transform = place(random);
                rig.crowd.move_creature(*id, creature.transform).unwrap();
            }
            _ => {
                let creature = Creature { transform: place(random), tint: Vec3::AXES[step % 3], ..template };
                living.push((rig.crowd.add_creature(creature).unwrap(), creature));
            }
        }
        if step % 13 == 0 {
            rig.count(&camera);
        }
    }
    let mut fresh = Rig::new();
    let template = fresh.species(&model, Coat::PLUSH);
    for (id, creature) in living {
        assert_eq!(rig.crowd.creature(id).unwrap(), creature);
        fresh
            .crowd
            .add_creature(Creature { transform: creature.transform, tint: creature.tint, ..template })
            .unwrap();
    }
    assert_alike(&rig.draw(&camera), &fresh.draw(&camera), 0.0);
}
