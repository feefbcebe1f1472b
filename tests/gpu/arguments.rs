//! The indirect arguments, against a plain calculation on the CPU.

use std::collections::HashMap;

use fastrand::Rng;
use pelage::glam::{Affine3A, Mat4, UVec2, Vec3, Vec4};
use pelage::{Camera, Coat, Counters, Creature, Method, Model, ModelId, Settings};

use crate::rig::{Rig, lens, random_point, random_transform};
use crate::shapes::{ball, painted_ball};

const COAT: Coat = Coat::PLUSH;

/// What should become of a creature that is in view.
#[derive(Clone, Copy, PartialEq)]
struct Verdict {
    level: usize,
    near: bool,
    classic_shells: u32,
}

/// `slack` scales the creature's box and its size on screen, to find those too near a threshold to call.
fn verdict(model: &Model, transform: Affine3A, camera: &Camera, slack: f32) -> Option<Verdict> {
    let half = model.bounds(&model.skeleton().rest()).unwrap().size() / 2.0 * slack;
    let corner =
        |i: u32| half * (2.0 * Vec3::new((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) - 1.0);
    let corners = [0, 1, 2, 3, 4, 5, 6, 7].map(|i| transform.transform_point3(corner(i)).extend(1.0));
    let scale = transform.to_scale_rotation_translation().0.abs().max_element();
    let margin = COAT.length * scale * (1.0 + COAT.droop);

    let [x, y, z, w] = [0, 1, 2, 3].map(|row| (camera.clip_from_view * camera.view_from_world).row(row));
    // A coarse level may stand out of the box by a few pixels.
    let overhang = f32::from(slack > 1.0) * 4.0 * w.dot(corners[0]).abs()
        / (camera.clip_from_view.y_axis.y * camera.size.y as f32 / 2.0);
    let outside = |plane: Vec4| {
        corners.iter().all(|&corner| plane.dot(corner) < -(margin + overhang) * plane.truncate().length())
    };
    if [w + x, w - x, w + y, w - y, z, w - z].into_iter().any(outside) {
        return None;
    }
    // Detail follows the nearest point of the ellipsoid in the box.
    let view_from_model = camera.view_from_world * Mat4::from(transform);
    let center = view_from_model.w_axis.truncate();
    let reach = |unit: Vec3| (view_from_model.transpose().transform_vector3(unit) * half).length() + margin;
    let nearest = (-center.z - reach(Vec3::Z)).max(0.5 * (center.length() - reach(center.normalize())));
    let pixels =
        camera.clip_from_view.y_axis.y * camera.size.y as f32 / 2.0 / nearest.max(0.01) * scale * slack;
    let metres = center.length() * slack;
    let band = [(3.0, 24), (7.0, 14), (16.0, 6), (40.0, 3)].into_iter().find(|&(reach, _)| metres < reach);
    // A creature that is large on screen is allowed less error, but not so little as to need the full mesh.
    let axes = transform.matrix3.abs() * half;
    let share = (400.0 / (axes.element_sum() * pixels / scale)).powf(1.5).clamp(0.33, 1.2);
    let within = |share: f32| {
        model
            .levels()
            .iter()
            .rposition(|level| level.error() * pixels < Settings::default().mesh_error * share)
    };
    Some(Verdict {
        level: within(share)?.max(within(1.0)?.min(1)),
        near: COAT.length * pixels > 3.5,
        classic_shells: band.map_or(0, |(_, shells)| shells),
    })
}

/// Instances and triangles for each model, level and winding.
type Draws = HashMap<(ModelId, usize, bool), (u32, usize)>;

fn draws(counters: &Counters) -> Draws {
    let mut draws = Draws::new();
    for batch in &counters.batches {
        let key = (batch.model, batch.level as usize, batch.mirrored);
        draws.entry(key).or_insert((0, batch.triangles as usize)).0 += batch.instances;
    }
    draws
}

#[test]
fn the_arguments_agree_with_the_cpu_on_random_scenes() {
    let models =
        [ball(0.3), ball(0.1), painted_ball(0.6, 20, |direction| [direction.x.abs(), 0.5, 0.5, 1.0])];
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let size = UVec2::new(random.u32(300..1500), random.u32(300..1100));
        let camera = lens(random_point(random), 9.0 * random_point(random), 25.0 + 60.0 * random.f32(), size);
        let mut rig = Rig::new();
        let species = models.each_ref().map(|model| (model, rig.species(model, COAT)));

        let (mut adaptive, mut classic, mut visible, mut near) = (Draws::new(), Draws::new(), 0, 0);
        for _ in 0..2000 {
            let (model, creature) = species[random.usize(..species.len())];
            let reach = 4.0 + 50.0 * random.f32();
            let transform = random_transform(random, reach);
            let [low, high] = [0.93, 1.07].map(|slack| verdict(model, transform, &camera, slack));
            if low != high {
                continue;
            }
            rig.crowd.add_creature(Creature { transform, ..creature }).unwrap();
            let Some(verdict) = low else { continue };
            let add = |draws: &mut Draws, level: usize, instances| {
                let key = (creature.model, level, transform.matrix3.determinant() < 0.0);
                draws.entry(key).or_insert((0, model.levels()[level].triangles())).0 += instances;
            };
            add(&mut adaptive, verdict.level, 1);
            add(&mut classic, 0, 1 + verdict.classic_shells);
            visible += 1;
            near += u32::from(verdict.near);
        }
        assert!(visible > 10 && adaptive.len() > 5, "seed {seed} makes too plain a scene");

        let counters = rig.count(&camera);
        assert_eq!((counters.visible, counters.shells[1..].iter().sum()), (visible, near), "seed {seed}");
        assert_eq!(draws(&counters), adaptive, "seed {seed}");
        rig.view.settings.method = Method::Classic;
        assert_eq!(draws(&rig.count(&camera)), classic, "seed {seed}");
    }
}

#[test]
fn the_number_of_draws_does_not_depend_on_the_number_of_creatures() {
    let (mut rig, first) = Rig::with(&ball(0.3), COAT);
    let camera = crate::rig::camera(Vec3::Z, Vec3::ZERO);
    let alone = rig.count(&camera).draws;
    let (creature, random) = (rig.crowd.creature(first).unwrap(), &mut Rng::with_seed(1));
    for _ in 0..20_000 {
        let transform = Affine3A::from_translation(100.0 * random_point(random));
        rig.crowd.add_creature(Creature { transform, ..creature }).unwrap();
    }
    let crowded = rig.count(&camera);
    assert!(crowded.visible > 1000);
    assert_eq!(crowded.draws, alone);
}
