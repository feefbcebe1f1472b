//! Light on fur: highlights, rim, self-shadow and clear coat, all within bounds.

use fastrand::Rng;
use image::RgbImage;
use pelage::glam::{Vec2, Vec3};
use pelage::{Coat, Environment, Hooks, Mesh, Model};

use crate::host::{HDR, Host};
use crate::pictures::{light, linear, mean, reds};
use crate::rig::{Rig, SIZE, orthographic, random_point};
use crate::shapes::{ball, carpet, painted_ball};

/// Too fine to show strands, and one shade from root to tip.
const EVEN: Coat = Coat { density: 3000.0, droop: 0.0, root_shade: 1.0, tip_shade: 1.0, ..Coat::PLUSH };

fn sunlit(to_sun: Vec3) -> Environment {
    Environment {
        to_sun,
        sun: Vec3::splat(0.5),
        sky: Vec3::ZERO,
        ground: Vec3::ZERO,
        ..Environment::default()
    }
}

/// A ball's skin is 100 pixels from the middle.
fn shoot(model: &Model, coat: Coat, to_sun: Vec3) -> RgbImage {
    let (mut rig, _) = Rig::with(model, coat);
    rig.view.environment = sunlit(to_sun);
    rig.draw(&orthographic(Vec3::ZERO, 0.48))
}

#[test]
fn half_lambert_is_the_recipes_curve() {
    let picture = shoot(&ball(0.2), Coat { length: 0.002, half_lambert: 1.0, ..EVEN }, Vec3::X);
    for x in (80..250).step_by(10) {
        let facing = ((x as f32 - 159.5) / 100.7).max(0.0);
        assert!((linear(&picture[(x, 120)]).x - 0.5 * (0.5 * facing + 0.5).powi(2)).abs() < 0.015, "at {x}");
    }
}

#[test]
fn two_highlights_lie_across_the_strands_and_roughness_widens_them() {
    // Combed fur on a wall, with the sun passing along the strands and then across them.
    let positions = &[[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0]];
    let (colors, combs) = (&[[0.4, 0.1, 0.02, 1.0]; 3], &[[1.0, 0.0, 0.0]; 3]);
    let wall =
        Model::from_mesh(Mesh { positions, colors, combs, indices: &[0, 1, 2], ..Mesh::default() }).unwrap();
    let shine = |roughness: f32, degrees: i32| {
        let to_sun = Vec2::from_angle((degrees as f32).to_radians());
        let [with, without] = [1.0, 0.0].map(|shine| {
            let picture = shoot(
                &wall,
                Coat { comb: 1.0, shine, roughness, ..EVEN },
                Vec3::new(to_sun.y, 0.0, to_sun.x),
            );
            picture.pixels().step_by(7).map(linear).sum::<Vec3>() * 7.0 / SIZE.element_product() as f32
        });
        with - 0.75 * without
    };
    let sweep = |roughness| {
        (-70..=70).step_by(5).map(|degrees| (degrees, shine(roughness, degrees))).collect::<Vec<_>>()
    };
    let (tight, wide) = (sweep(0.2), sweep(0.7));
    let peak = |channel: usize| *tight.iter().max_by(|a, b| a.1[channel].total_cmp(&b.1[channel])).unwrap();
    let ((colored_at, colored), (pale_at, pale)) = (peak(0), peak(2));
    assert!(colored_at - pale_at >= 15, "the highlights are at {colored_at}° and {pale_at}°");
    assert!(pale.z / pale.x > 2.0 * colored.z / colored.x && pale.x > 0.02 && colored.x > 0.05);
    let width = |sweep: &[(i32, Vec3)]| sweep.iter().filter(|(_, shine)| shine.x > 0.03).count();
    assert!(2 * width(&wide) > 3 * width(&tight));
}

#[test]
fn the_rim_glows_on_the_outline_and_most_from_behind() {
    let glow = |to_sun, xs: std::ops::Range<u32>| {
        let [with, without] = [1.0, 0.0]
            .map(|rim| mean(reds(&shoot(&ball(0.2), Coat { rim, ..EVEN }, to_sun), xs.clone(), 115..125)));
        with - without
    };
    assert!(glow(Vec3::NEG_Z, 262..268) > 0.15);
    assert!(glow(Vec3::NEG_Z, 262..268) > 3.0 * glow(Vec3::Z, 262..268));
    assert!(glow(Vec3::NEG_Z, 150..170).abs() < 0.005);
}

#[test]
fn self_shadow_dims_direct_light_with_depth_and_leaves_the_tips() {
    let coat = Coat { density: 100.0, ..EVEN };
    let [shadowed, open] = [1.0, 0.0].map(|self_shadow| {
        let mut tones = reds(&shoot(&ball(0.2), Coat { self_shadow, ..coat }, Vec3::Z), 130..190, 90..150);
        tones.sort_by(f32::total_cmp);
        [tones[tones.len() / 10], tones[tones.len() - 5]]
    });
    assert!(shadowed[0] < 0.5 * open[0] && shadowed[1] > 0.85 * open[1], "{shadowed:?} against {open:?}");
}

#[test]
fn a_glossy_part_glints_where_it_mirrors_the_sun() {
    let pane = |gloss: f32| {
        let positions = &[[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0]];
        let (colors, gloss) = (&[[0.0; 4]; 3], &[gloss; 3]);
        Model::from_mesh(Mesh { positions, colors, gloss, indices: &[0, 1, 2], ..Mesh::default() }).unwrap()
    };
    for coat in [Coat::PLUSH, Coat::FOX] {
        assert!(linear(&shoot(&pane(1.0), coat, Vec3::Z)[(160, 120)]).min_element() > 0.5);
        assert_eq!(light(&shoot(&pane(1.0), coat, Vec3::new(0.5, 0.0, 1.0))), 0.0);
        assert_eq!(light(&shoot(&pane(0.0), coat, Vec3::Z)), 0.0);
    }
}

#[test]
fn light_is_finite_and_bounded_at_every_angle_and_setting() {
    let random = &mut Rng::with_seed(5);
    let models = [painted_ball(0.15, 12, |direction| [1.0, 1.0, 1.0, direction.x + 0.6]), carpet(0.4, 2)];
    let mut rig = Rig::new();
    let host = Host::new(&mut rig, HDR, Hooks::default());
    let species = models.each_ref().map(|model| rig.species(model, Coat::PLUSH));
    species.iter().for_each(|&creature| _ = rig.crowd.add_creature(creature).unwrap());
    for round in 0..24 {
        let mut coat = Coat { pattern: pelage::Pattern::ALL[round % 3], ..Coat::PLUSH };
        for setting in coat.settings() {
            let (least, most) = setting.range.into_inner();
            setting.values.fill(random.choice([least, most, least.midpoint(most)]).unwrap());
        }
        // With white fur that darkens nowhere, all the light that comes out is the model's doing.
        let white = Coat {
            root_color: Vec3::ONE,
            tip_color: Vec3::ONE,
            root_shade: 1.0,
            tip_shade: 1.0,
            variation: 0.0,
            ..coat
        };
        let coat = Coat { length: coat.length.min(0.08), ..white };
        species.iter().for_each(|creature| rig.crowd.set_coat(creature.coat, &coat).unwrap());
        rig.view.environment = Environment { sun: Vec3::ONE, wind: 3.0, ..sunlit(random_point(random)) };
        let picture =
            host.color(&mut rig, &crate::rig::camera(0.8 * random_point(random).normalize(), Vec3::ZERO));
        let brightest = picture
            .iter()
            .map(|pixel| if pixel.is_finite() { pixel.truncate().max_element() } else { f32::MAX });
        assert!(brightest.fold(0.0, f32::max) < 3.0, "{coat:?}");
        assert!(picture.iter().all(|pixel| pixel.min_element() >= 0.0), "{coat:?}");
        let lit = picture.iter().map(|pixel| pixel.x).filter(|&red| red > 0.0);
        assert!(!mean(lit).gt(&1.15), "more light comes out than went in: {coat:?}");
    }
}
