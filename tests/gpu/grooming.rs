//! Each grooming control, pattern and map must change the picture in the way that it says.

use std::f32::consts::FRAC_PI_2;

use image::RgbImage;
use pelage::glam::{Mat4, Vec2, Vec3, Vec4};
use pelage::{Camera, Coat, Creature, Map, Maps, Mesh, Method, Model, Pattern};

use crate::pictures::{assert_alike, centroid, deviation, difference, light, linear, mean, reds};
use crate::rig::{Rig, SIZE, orthographic};
use crate::shapes::{ball, painted_ball};

/// Light is height: 0 at the skin, and 0.8 at the tips.
const GAUGE: Coat = Coat {
    length: 0.1,
    density: 200.0,
    droop: 0.0,
    root_shade: 0.0,
    tip_shade: 1.0,
    clump_size: 0.03,
    ..Coat::PLUSH
};

/// A pixel is 2 mm, so the skin of `ball(0.1)` is 50 pixels from the middle, and the tips 100.
fn around() -> Camera {
    orthographic(Vec3::ZERO, 0.48)
}

/// A square that fills `face_on`, with U to the right and V down.
fn wall(comb: Option<Vec3>) -> Model {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
    Model::from_mesh(Mesh {
        positions: &corners.map(|[u, v]| [0.32 * (u - 0.5), 0.32 * (0.5 - v), 0.0]),
        uvs: &corners,
        combs: &comb.map_or(Vec::new(), |comb| vec![comb.into(); 4]),
        indices: &[0, 1, 2, 0, 2, 3],
        ..Mesh::default()
    })
    .unwrap()
}

/// A pixel is 1 mm.
fn face_on() -> Camera {
    orthographic(Vec3::ZERO, 0.24)
}

fn shoot(model: &Model, coat: Coat, maps: &Maps, camera: &Camera, method: Method) -> RgbImage {
    let (mut rig, id) = Rig::with(model, coat);
    rig.crowd.set_coat_maps(rig.crowd.creature(id).unwrap().coat, maps).unwrap();
    rig.light_evenly();
    rig.draw_as(method, camera)
}

fn on_ball(coat: Coat) -> RgbImage {
    shoot(&ball(0.1), Coat { root_shade: 1.0, ..coat }, &Maps::default(), &around(), Method::Adaptive)
}

/// The default method's picture of a wall, and the reference's.
fn on_wall(coat: Coat, maps: &Maps) -> [RgbImage; 2] {
    [Method::Adaptive, Method::Reference].map(|method| shoot(&wall(None), coat, maps, &face_on(), method))
}

fn all(picture: &RgbImage) -> Vec<f32> {
    reds(picture, 0..SIZE.x, 0..SIZE.y)
}

/// The share of a ring around the middle, in pixels, that fur covers.
fn ring(picture: &RgbImage, radii: std::ops::Range<f32>) -> f32 {
    let inside = |&(x, y, _): &(u32, u32, _)| radii.contains(&(x as f32 - 159.5).hypot(y as f32 - 119.5));
    mean(picture.enumerate_pixels().filter(inside).map(|(.., pixel)| linear(pixel).x / 0.8))
}

/// How much blocks of `side` pixels differ from each other.
fn patchiness(picture: &RgbImage, side: u32) -> f32 {
    let block = |x: u32, y: u32| mean(reds(picture, x * side..(x + 1) * side, y * side..(y + 1) * side));
    deviation(
        &(0..SIZE.y / side).flat_map(|y| (0..SIZE.x / side).map(move |x| block(x, y))).collect::<Vec<_>>(),
    )
}

/// How much the picture changes from a pixel to the one at `step`.
fn change(picture: &RgbImage, [dx, dy]: [u32; 2]) -> f32 {
    let (here, there) =
        (reds(picture, 60..260, 20..220), reds(picture, 60 + dx..260 + dx, 20 + dy..220 + dy));
    mean(here.iter().zip(there).map(|(a, b)| (a - b).abs()))
}

#[test]
fn spread_rounds_or_sharpens_the_tips_and_uneven_strands_are_shorter() {
    let tips = |coat| ring(&on_ball(coat), 80.0..100.0);
    let usual = tips(GAUGE);
    assert!(tips(Coat { spread: 0.5, ..GAUGE }) > 1.4 * usual);
    assert!(tips(Coat { spread: 2.0, ..GAUGE }) < 0.6 * usual);
    let uneven = tips(Coat { uneven: 0.6, ..GAUGE });
    assert!((0.02 * usual..0.6 * usual).contains(&uneven), "{uneven} against {usual}");
}

#[test]
fn the_automatic_comb_runs_from_the_nose_back_and_down() {
    // Where the fur of a small patch of the model goes, seen along `view_from_model`.
    let lean = |model: &Model, view_from_model: Mat4| {
        let camera = Camera { view_from_world: around().view_from_world * view_from_model, ..around() };
        let [combed, upright] = [0.7, 0.0].map(|comb| {
            centroid(&shoot(model, Coat { comb, ..GAUGE }, &Maps::default(), &camera, Method::Reference))
        });
        combed - upright
    };
    // A flank, with +Z to the right.
    let patched = painted_ball(0.1, 32, |direction| Vec4::splat(f32::from(direction.x < -0.95)).into());
    let flank = lean(&patched, Mat4::from_rotation_y(FRAC_PI_2));
    assert!(flank.x < -5.0 && flank.y > 3.0, "{flank}");

    // A long model that rises towards -X has its head there.
    let positions =
        &[[-1.0, -0.2], [-1.0, 0.2], [1.0, 0.2], [1.0, -0.2]].map(|[x, z]| [0.1 * x, -0.01 * x, z * 0.1]);
    let sideways =
        Model::from_mesh(Mesh { positions, indices: &[0, 1, 2, 0, 2, 3], ..Mesh::default() }).unwrap();
    let back = lean(&sideways, Mat4::from_rotation_x(FRAC_PI_2));
    assert!(back.x > 5.0 && back.y.abs() < 2.0, "{back}");
}

#[test]
fn a_comb_attribute_and_a_comb_map_lay_the_fur_their_own_way() {
    let coat = Coat { length: 0.04, comb: 0.6, ..GAUGE };
    let streaks = |picture: &RgbImage| change(picture, [0, 2]) / change(picture, [2, 0]);
    for method in [Method::Adaptive, Method::Reference] {
        let [along_x, along_y] = [Vec3::X, Vec3::Y]
            .map(|comb| shoot(&wall(Some(comb)), coat, &Maps::default(), &face_on(), method));
        assert!(streaks(&along_x) > 1.5 && streaks(&along_y) < 1.0 / 1.5);
    }
    let mapped = |texel: [u8; 4], heights| {
        let maps = Maps { comb: Some(Map::from_rgba(1, 1, &texel).unwrap()), heights, ..Maps::default() };
        let pattern = if maps.heights.is_some() { Pattern::UvCells } else { Pattern::Cells };
        on_wall(
            Coat { comb: 0.0, pattern, density: if maps.heights.is_some() { 31.0 } else { 200.0 }, ..coat },
            &maps,
        )
    };
    assert!(mapped([255, 128, 0, 0], None).iter().all(|picture| streaks(picture) > 1.5));
    assert!(mapped([128, 255, 0, 0], None).iter().all(|picture| streaks(picture) < 1.0 / 1.5));
    // One strand in the middle shows which way it leans.
    let lone = || Some(Map::from_fn(31, 31, |x, y| f32::from(x == 15 && y == 15)).unwrap());
    for picture in mapped([200, 200, 0, 0], lone()) {
        let (x, y, _) = picture.enumerate_pixels().max_by_key(|(.., pixel)| pixel[0]).unwrap();
        let lean = Vec2::new(x as f32, y as f32) - SIZE.as_vec2() / 2.0;
        assert!(lean.min_element() > 5.0, "{lean}");
    }
}

#[test]
fn clumps_make_patches_of_their_own_size() {
    let none = Maps::default();
    let [even, small, large] = [(0.0, 0.03), (0.9, 0.012), (0.9, 0.04)]
        .map(|(clumping, clump_size)| on_wall(Coat { clumping, clump_size, density: 400.0, ..GAUGE }, &none));
    for method in 0..2 {
        assert!(patchiness(&small[method], 6) > 1.3 * patchiness(&even[method], 6));
        assert!(patchiness(&large[method], 20) > 1.8 * patchiness(&small[method], 20));
    }
}

#[test]
fn clumps_still_show_at_5_to_20_metres_where_strands_do_not() {
    for (coat, metres) in [(Coat::FOX, 5.0), (Coat::WOOL, 10.0), (Coat::WOOL, 20.0), (Coat::YAK, 20.0)] {
        // 772 pixels to the metre at 1 m is a 50° view at 720p.
        let camera = orthographic(20.0 * Vec3::Z, 60.0 * metres / 772.0);
        let [far, sharp] = [1, 4].map(|times| {
            let camera = Camera { size: SIZE / 4 * times, ..camera };
            let picture = shoot(&ball(20.0), coat, &Maps::default(), &camera, Method::Adaptive);
            let block = |at: u32| {
                mean(reds(
                    &picture,
                    at % 80 * times..(at % 80 + 1) * times,
                    at / 80 * times..(at / 80 + 1) * times,
                ))
            };
            (0..80 * 60).map(block).collect::<Vec<_>>()
        });
        // What shows is the clumps themselves, and no stand-in for them.
        let (far_mean, sharp_mean) = (mean(far.clone()), mean(sharp.clone()));
        let shared = mean(far.iter().zip(&sharp).map(|(a, b)| (a - far_mean) * (b - sharp_mean)));
        let (contrast, likeness) = (deviation(&far) / far_mean, shared / deviation(&far) / deviation(&sharp));
        assert!(
            contrast > 0.08 && likeness > 0.5,
            "contrast {contrast} and likeness {likeness} at {metres} m"
        );
    }
}

#[test]
fn curls_swing_strands_aside_and_more_turns_cover_more() {
    // Seen end on, a straight strand is a dot, and a curled one an arc that hides more of the skin.
    let seen = |curl, curl_turns| {
        on_wall(Coat { curl, curl_turns, thickness: 0.3, ..GAUGE }, &Maps::default())
            .map(|picture| mean(all(&picture)))
    };
    let (straight, wavy, curly) = (seen(1e-3, 1.0), seen(0.3, 0.3), seen(0.3, 1.5));
    for method in 0..2 {
        assert!(wavy[method] > 1.3 * straight[method] && curly[method] > 1.3 * wavy[method]);
    }
}

#[test]
fn guard_hairs_alone_stand_above_the_undercoat() {
    let outer = |guard_hairs| {
        ring(&on_ball(Coat { undercoat: 0.4, clump_size: 0.02, guard_hairs, ..GAUGE }), 74.0..95.0)
    };
    assert!(outer(0.0) < 0.002);
    assert!(outer(0.3) > 0.01 && outer(1.0) > 2.0 * outer(0.3) && outer(1.0) < 0.5);
}

#[test]
fn colour_runs_from_root_to_tip_by_the_exponent() {
    let coat =
        Coat { root_color: Vec3::Z, tip_color: Vec3::X, root_shade: 1.0, shade_exponent: 1.0, ..GAUGE };
    let heights = on_wall(Coat { variation: 1e-6, ..GAUGE }, &Maps::default());
    for exponent in [1.0, 2.0] {
        let colors = on_wall(Coat { shade_exponent: exponent, ..coat }, &Maps::default());
        let miss = |(color, height)| {
            let exposure = (linear(height).x / 0.8_f32).powf(exponent);
            linear(color).distance(0.8 * Vec3::new(exposure, 0.0, 1.0 - exposure))
        };
        (0..2).for_each(|method| {
            assert!(mean(colors[method].pixels().zip(heights[method].pixels()).map(miss)) < 0.02)
        });
    }
}

#[test]
fn bleach_takes_the_hue_and_variation_scatters_the_tone() {
    let flat = Coat { root_shade: 1.0, ..GAUGE };
    let orange = painted_ball(0.1, 16, |_| [0.6, 0.2, 0.0, 1.0]);
    let middle = |bleach| {
        linear(
            &shoot(&orange, Coat { bleach, ..flat }, &Maps::default(), &around(), Method::Adaptive)
                [(160, 120)],
        )
    };
    assert!(
        middle(1.0).abs_diff_eq(Vec3::splat(0.48), 0.02)
            && middle(0.5).abs_diff_eq(Vec3::new(0.48, 0.32, 0.24), 0.02)
    );
    for picture in on_wall(Coat { variation: 0.4, ..flat }, &Maps::default()) {
        assert!(deviation(&all(&picture)) > 0.03 && (mean(all(&picture)) - 0.8).abs() < 0.02);
    }
}

#[test]
fn uv_cells_are_the_recipes_cones() {
    // Cells are 40 pixels wide. Across one, p runs from -1 to 1, and a strand is where |p| ≤ 1.5 (v - h).
    let coat = Coat { pattern: Pattern::UvCells, density: 8.0, thickness: 0.75, ..GAUGE };
    let heights = Some(Map::from_fn(2, 1, |x, _| [0.6, 0.4][x as usize]).unwrap());
    for picture in on_wall(coat, &Maps { heights, ..Maps::default() }) {
        let miss = |(x, y, pixel): (u32, u32, _)| {
            let p = (Vec2::new(x as f32, y as f32) + 0.5) % 40.0 / 20.0 - 1.0;
            (linear(pixel).x / 0.8 - ([0.6, 0.4][x as usize / 40 % 2] - p.length() / 1.5).max(0.0)).abs()
        };
        assert!(mean(picture.enumerate_pixels().map(miss)) < 0.02);
    }
    for picture in on_wall(Coat { uneven: 1.0, ..coat }, &Maps::default()) {
        let tips: Vec<_> =
            (0..48).map(|cell| linear(&picture[(cell % 8 * 40 + 20, cell / 8 * 40 + 20)]).x / 0.8).collect();
        assert!(
            (0.2..0.36).contains(&deviation(&tips)),
            "heights are not spread evenly from 0 to 1: {tips:?}"
        );
    }
}

#[test]
fn a_height_map_is_a_relief_of_its_texels() {
    let heights = Some(Map::from_fn(64, 1, |x, _| x as f32 / 63.0).unwrap());
    let coat = Coat { pattern: Pattern::HeightMap, density: 64.0, ..GAUGE };
    for picture in on_wall(coat, &Maps { heights, ..Maps::default() }) {
        for x in (20..300).step_by(20) {
            assert!((linear(&picture[(x, 120)]).x / 0.8 - x as f32 / 320.0).abs() < 0.03, "at {x}");
        }
    }
}

#[test]
fn length_and_density_maps_act_where_they_are_painted() {
    let halves = |left: f32| Some(Map::from_fn(64, 1, |x, _| if x < 32 { left } else { 1.0 }).unwrap());
    let sides = |picture: &RgbImage| [20..140, 180..300].map(|xs| mean(reds(picture, xs, 70..170)));
    for picture in on_wall(GAUGE, &Maps { density: halves(0.4), ..Maps::default() }) {
        let [thin, full] = sides(&picture);
        assert!((0.3..0.5).contains(&(thin / full)), "{thin} against {full}");
    }
    // At a slant, a ray gets deeper into a shorter coat.
    let slanted =
        Camera { view_from_world: face_on().view_from_world * Mat4::from_rotation_x(-0.6), ..face_on() };
    for method in [Method::Adaptive, Method::Reference] {
        let [short, long] = sides(&shoot(
            &wall(None),
            GAUGE,
            &Maps { length: halves(0.2), ..Maps::default() },
            &slanted,
            method,
        ));
        let [wanted, _] =
            sides(&shoot(&wall(None), Coat { length: 0.02, ..GAUGE }, &Maps::default(), &slanted, method));
        assert!(
            (short / wanted - 1.0).abs() < 0.1 && long > 1.3 * short,
            "{short}, {wanted} and {long} with {method:?}"
        );
    }
}

#[test]
fn a_black_length_map_leaves_the_skins_own_outline() {
    let maps = Maps { length: Some(Map::from_fn(1, 1, |_, _| 0.0).unwrap()), ..Maps::default() };
    let picture = shoot(&ball(0.1), Coat::YAK, &maps, &around(), Method::Adaptive);
    assert!(ring(&picture, 0.0..47.0) > 0.9 && ring(&picture, 53.0..100.0) < 0.01);
}

#[test]
fn maps_can_be_replaced_and_taken_away() {
    let (mut rig, id) = Rig::with(&wall(None), GAUGE);
    let (coat, before) = (rig.crowd.creature(id).unwrap().coat, rig.draw(&face_on()));
    for _ in 0..200 {
        let density = Some(Map::from_fn(1, 1, |_, _| 0.0).unwrap());
        rig.crowd.set_coat_maps(coat, &Maps { density, ..Maps::default() }).unwrap();
    }
    assert_eq!(light(&rig.draw(&face_on())), 0.0);
    rig.crowd.set_coat_maps(coat, &Maps::default()).unwrap();
    assert_alike(&rig.draw(&face_on()), &before, 0.0);
}

#[test]
fn each_creature_has_its_own_seed_and_length_at_no_extra_draw() {
    let (mut rig, id) = Rig::with(&ball(0.1), Coat { root_shade: 0.6, clumping: 0.8, ..GAUGE });
    let (usual, before, draws) =
        (rig.crowd.creature(id).unwrap(), rig.draw(&around()), rig.count(&around()).draws);
    rig.crowd.set_creature(id, Creature { seed: 1, ..usual }).unwrap();
    let reseeded = rig.draw(&around());
    assert!(difference(&before, &reseeded) > 0.5 && (light(&reseeded) / light(&before) - 1.0).abs() < 0.06);

    rig.crowd.set_creature(id, Creature { fur_length: 0.5, ..usual }).unwrap();
    let shorn = rig.draw(&around());
    assert!(ring(&shorn, 76.0..100.0) == 0.0 && ring(&before, 76.0..100.0) > 0.01);
    rig.crowd.add_creature(Creature { seed: 7, fur_length: 2.0, ..usual }).unwrap();
    assert_eq!(rig.count(&around()).draws, draws);
}
