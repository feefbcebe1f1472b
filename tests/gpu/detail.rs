//! Detail must follow angle and size on screen, without steps or gaps.

use pelage::glam::{Affine3A, UVec2, Vec3};
use pelage::{Camera, Coat, Method};

use crate::pictures::{assert_alike, deviation, linear, mean, reds};
use crate::rig::{FOX, Rig, SIZE, camera, lens, orthographic};
use crate::shapes::{ball, carpet, painted_ball};

fn from_above(degrees: f32, metres: f32) -> Camera {
    let (rise, run) = degrees.to_radians().sin_cos();
    lens(Vec3::new(0.0, rise, run) * metres, Vec3::ZERO, 20.0, 2 * SIZE)
}

#[test]
fn a_surface_gets_more_shells_at_5_degrees_than_face_on_and_fewer_with_distance() {
    let (mut rig, _) = Rig::with(&carpet(0.1, 1), Coat::PLUSH);
    let mut shells = |camera| {
        let counters = rig.count(&camera);
        counters.triangles as f32 / counters.batches[0].triangles as f32
    };
    assert_eq!(shells(from_above(89.0, 0.7)), 1.0);
    assert_eq!(shells(from_above(45.0, 0.7)), 1.0);
    let receding = [0.7, 1.5, 3.0, 30.0].map(|metres| shells(from_above(5.0, metres)));
    assert!(receding.is_sorted_by(|near, far| near > far), "{receding:?}");
    assert!(receding[0] >= 5.0 && receding[3] == 1.0, "{receding:?}");
}

#[test]
fn triangles_fall_with_distance() {
    let (mut rig, _) = Rig::with(&FOX, Coat::PLUSH);
    let triangles =
        [0.5, 1.5, 4.5, 13.5, 100.0].map(|x| rig.count(&camera(Vec3::X * x, 0.3 * Vec3::Y)).triangles);
    assert!(triangles.is_sorted_by(|&near, &far| near > far + far / 2), "{triangles:?}");
    assert!(triangles[4] < 100, "{triangles:?}");
}

#[test]
fn a_long_lens_more_pixels_and_a_giant_get_the_detail_of_a_near_creature() {
    let (mut rig, id) = Rig::with(&ball(0.2), Coat::PLUSH);
    let near = rig.count(&lens(3.0 * Vec3::Z, Vec3::ZERO, 20.0, 2 * SIZE));
    assert!(near.outer_triangles > 0);
    let long = rig.count(&lens(27.0 * Vec3::Z, Vec3::ZERO, 2.07, 2 * SIZE));
    let sharp = rig.count(&lens(11.3 * Vec3::Z, Vec3::ZERO, 20.0, 8 * SIZE));
    rig.crowd.move_creature(id, Affine3A::from_scale(Vec3::splat(10.0))).unwrap();
    let giant = rig.count(&lens(30.0 * Vec3::Z, Vec3::ZERO, 20.0, 2 * SIZE));
    for other in [long, sharp, giant] {
        assert_eq!(other.batches[0].level, near.batches[0].level);
        assert!(other.outer_triangles.abs_diff(near.outer_triangles) < near.outer_triangles / 4);
    }
}

#[test]
fn on_a_dolly_from_half_a_metre_to_100_tone_and_coverage_change_without_a_step() {
    let (mut rig, _) = Rig::with(&ball(0.12), Coat::PLUSH);
    rig.light_evenly();
    let mut measures = Vec::new();
    for step in 0..=60 {
        let metres = 0.5 * 200.0_f32.powf(step as f32 / 60.0);
        // The ball's area shrinks to a few pixels, so the far ones are measured at several offsets.
        let shots = if metres < 4.0 { 1 } else { 12 };
        let (mut cover, mut light) = (0.0, 0.0);
        for shot in 0..shots {
            let offset = Vec3::new((shot % 4) as f32 / 4.0, (shot / 4) as f32 / 3.0, 0.0) * metres / 772.0;
            let pixels = ((300.0 / metres) as u32).max(16);
            let degrees = 2.0 * (pixels as f32 / 2.0 / 772.0).atan().to_degrees();
            let camera = lens(offset + metres * Vec3::Z, offset, degrees, UVec2::splat(pixels));
            // White fur on blue: red is the fur's own light, and the surplus of blue is what it leaves open.
            for pixel in rig.draw_on(&camera, Vec3::Z).pixels().map(linear) {
                cover += 1.0 - (pixel.z - pixel.x);
                light += pixel.x;
            }
        }
        let tangent = (cover / shots as f32 / std::f32::consts::PI).sqrt() / 772.0;
        measures.push((metres, light / cover, metres * tangent.atan().sin()));
    }
    for pair in measures.windows(2) {
        let [(_, tone, radius), (metres, next_tone, next_radius)] = [pair[0], pair[1]];
        assert!((next_tone / tone - 1.0).abs() < 0.015, "the tone steps at {metres} m: {measures:?}");
        let pixels = (next_radius - radius).abs() * 772.0 / metres;
        assert!(pixels < 0.5, "the outline steps by {pixels} pixels at {metres} m");
        assert!(
            (next_tone / measures[0].1 - 1.0).abs() < 0.05,
            "the tone has drifted by {metres} m: {measures:?}"
        );
        assert!(
            next_radius > 0.12 + 0.3 * 0.028 - 0.2 * metres / 772.0,
            "shaved at {metres} m: {measures:?}"
        );
    }
}

#[test]
fn no_layers_show_on_a_carpet_seen_at_5_degrees() {
    let (mut rig, _) = Rig::with(&carpet(2.0, 16), Coat::PLUSH);
    rig.light_evenly();
    // The middle of a 50° view at 720p, at 4K, and at 4K under a 3× zoom.
    for degrees in [17.7, 5.9, 2.0] {
        let camera = lens(Vec3::new(0.0, 0.085, 0.8), 0.015 * Vec3::Y, degrees, SIZE);
        let [ours, truth] = [Method::Adaptive, Method::Reference].map(|method| {
            let picture = rig.draw_as(method, &camera);
            (110..SIZE.y).map(|y| mean(reds(&picture, 0..SIZE.x, y..y + 1))).collect::<Vec<_>>()
        });
        let jumps: Vec<_> = ours.windows(2).map(|rows| (rows[1] - rows[0]).abs()).collect();
        assert!(jumps.iter().all(|&jump| jump < 0.02), "rows show at {degrees}°: {jumps:?}");
        let ratio = mean(ours) / mean(truth);
        assert!((ratio - 1.0).abs() < 0.05, "the tone is {ratio} of the reference's at {degrees}°");
    }
}

#[test]
fn the_outline_has_no_gaps_between_shells_at_any_resolution() {
    let (mut rig, _) = Rig::with(&painted_ball(0.5, 128, |_| [1.0; 4]), Coat { droop: 0.0, ..Coat::PLUSH });
    rig.light_evenly();
    for metres in [0.25, 0.08, 0.04] {
        let picture = rig.draw(&orthographic(0.517 * Vec3::Y, metres));
        let rows: Vec<_> = (0..SIZE.y).map(|y| mean(reds(&picture, 80..240, y..y + 1))).collect();
        assert!(rows[0] < 0.01 && rows[SIZE.y as usize - 1] > 0.5, "the outline is not in view");
        // From the sky to the body, it only gets more solid.
        let mut most = 0.0_f32;
        for (y, &row) in rows.iter().enumerate() {
            most = most.max(row);
            assert!(row > most - 0.12, "a gap at row {y} with {metres} m in view: {rows:?}");
        }
    }
}

#[test]
fn strands_do_not_depend_on_tessellation() {
    let [coarse, fine] = [1, 24].map(|divisions| {
        let (mut rig, _) = Rig::with(&carpet(0.3, divisions), Coat::PLUSH);
        rig.view.settings.mesh_error = 0.0;
        rig.draw(&lens(Vec3::new(0.0, 0.4, 0.2), Vec3::ZERO, 15.0, SIZE))
    });
    assert!(deviation(&reds(&coarse, 0..SIZE.x, 0..SIZE.y)) > 0.03, "no strands show");
    assert_alike(&coarse, &fine, 0.02);
}

#[test]
fn coarse_levels_keep_the_markings() {
    let striped = painted_ball(0.3, 64, |direction| [f32::from(direction.y.abs() < 0.2), 0.2, 0.2, 1.0]);
    let (mut rig, _) = Rig::with(&striped, Coat::PLUSH);
    rig.light_evenly();
    let camera = orthographic(Vec3::ZERO, 3.0);
    assert!(rig.count(&camera).triangles < 2000);
    let picture = rig.draw(&camera);
    // The stripe covers 5 rows either side of the middle.
    assert!(reds(&picture, 150..170, 117..123).iter().all(|&red| red > 0.4));
    assert!(reds(&picture, 150..170, 100..112).iter().all(|&red| red < 0.05));
}
