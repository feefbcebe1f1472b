//! Shear and uneven scale: normals, fur, bounds and fences.

use fastrand::Rng;
use pelage::glam::{Affine3A, Mat3, UVec2, Vec3, Vec3Swizzles};
use pelage::{Coat, Creature, seat_between};

use crate::host::{error, to_floats};
use crate::pictures::{assert_alike, covered};
use crate::rig::{GPU, Rig, SIZE, lens, orthographic, random_point};
use crate::shapes::ellipsoid;
use crate::stone::sample;

#[test]
fn a_sheared_creature_looks_like_one_modelled_so() {
    let shape = Mat3::from_cols(Vec3::new(1.4, 0.7, 0.0), Vec3::new(0.0, 0.55, 0.0), Vec3::Z * 0.5);
    // Its mean scale is 1, so the fur keeps its length.
    assert!((shape.to_cols_array().iter().map(|x| x * x).sum::<f32>() / 3.0 - 1.0).abs() < 0.01);
    for (length, tolerance) in [(0.0, 0.005), (0.08, 0.08)] {
        let coat = Coat { length, density: 1500.0, droop: 0.0, ..Coat::PLUSH };
        let [placed, modelled] =
            [(Mat3::IDENTITY, shape), (shape, Mat3::IDENTITY)].map(|(mesh, transform)| {
                let (mut rig, id) = Rig::with(&ellipsoid(mesh * 0.4, 48, |_| [1.0; 4]), coat);
                rig.view.settings.mesh_error = 0.0;
                rig.crowd.move_creature(id, Affine3A::from_mat3(transform)).unwrap();
                rig.draw(&orthographic(Vec3::ZERO, 1.1))
            });
        let [area, wanted] = [&placed, &modelled].map(|picture| covered(picture).count() as f32);
        // Strands spread out with the skin, so they stand in other places and hide a little more or less.
        let [placed, modelled] =
            [placed, modelled].map(|picture| to_floats(&image::imageops::blur(&picture, 2.0)));
        let error = error(&placed, &modelled);
        assert!(error < tolerance && (area / wanted - 1.0).abs() < 0.02, "{error}, {area} and {wanted}");
    }
}

#[test]
fn sheared_instances_are_never_wrongly_culled() {
    let (random, mut rig) = (&mut Rng::with_seed(4), Rig::new());
    let fence = rig.species(&sample("fence"), Coat { length: 0.15, ..Coat::MOSSY_STONE });
    for _ in 0..60 {
        let from = 5.0 * random_point(random);
        let mut transform =
            seat_between(2.0, from, from + Vec3::new(2.0, 6.0, 2.0) * random_point(random)).unwrap();
        transform.matrix3.z_axis *= 0.05 + 3.0 * random.f32();
        rig.crowd.add_creature(Creature { transform, ..fence }).unwrap();
    }
    let mut culled = 0;
    for _ in 0..8 {
        let camera = lens(
            7.0 * random_point(random).normalize(),
            2.0 * random_point(random),
            25.0,
            UVec2::new(161, 119),
        );
        let [off, on] = [false, true].map(|culling| {
            rig.view.settings.culling = culling;
            rig.draw(&camera)
        });
        assert_alike(&on, &off, 0.0);
        culled += 60 - GPU.counters(&rig.view).unwrap().visible;
    }
    assert!(culled > 200, "only {culled} were culled");
}

#[test]
fn a_seated_fence_has_both_ends_on_the_ground_and_its_posts_upright() {
    let random = &mut Rng::with_seed(9);
    for _ in 0..50 {
        let (from, to) = (9.0 * random_point(random), 9.0 * random_point(random));
        let seat = seat_between(2.0, from, to).unwrap();
        assert!(
            seat.transform_point3(Vec3::ZERO) == from
                && seat.transform_point3(2.0 * Vec3::X).abs_diff_eq(to, 1e-5)
        );
        let [up, across] = [Vec3::Y, Vec3::Z].map(|axis| seat.transform_vector3(axis));
        assert!(up == Vec3::Y && across.is_normalized() && across.xz().dot((to - from).xz()).abs() < 1e-4);
        assert!(seat.matrix3.determinant() > 0.0);
    }
    for (length, to) in
        [(0.0, Vec3::X), (f32::NAN, Vec3::X), (2.0, Vec3::Y), (2.0, Vec3::NAN), (2.0, Vec3::ZERO)]
    {
        assert!(seat_between(length, Vec3::ZERO, to).is_err());
    }

    // At a centimetre to the pixel, on a slope of 1 in 2. The posts go 15 cm into the ground.
    let (mut rig, id) = Rig::with(&sample("fence"), Coat::STONE);
    rig.crowd.move_creature(id, seat_between(2.0, Vec3::new(-1.0, -1.0, 0.0), Vec3::X).unwrap()).unwrap();
    let picture = rig.draw(&orthographic(Vec3::ZERO, 2.4));
    for x in [67, 252] {
        let rows: Vec<_> = covered(&picture).filter(|at| at.0 == x).map(|at| at.1).collect();
        let ground = SIZE.y / 2 + (260 - x) / 2;
        assert!(rows.len() > 110 && rows[rows.len() - 1].abs_diff(ground + 15) < 5, "{rows:?}");
    }
}
