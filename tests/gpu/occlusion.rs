//! Occlusion must hide much, and never change the picture.

use fastrand::Rng;
use image::RgbImage;
use pelage::glam::camera::rh::proj::directx;
use pelage::glam::{Affine3A, UVec2, Vec3};
use pelage::wgpu::{TextureFormat, TextureUsages};
use pelage::{Camera, Coat, Counters, Creature, CreatureId, Edges, Hooks, Target};
use pelage_cli::Canvas;

use crate::host::{HDR, Host, read};
use crate::pictures::assert_alike;
use crate::rig::{FOX, GPU, Rig, SIZE, camera, lens, orthographic, random_point, random_transform};
use crate::shapes::{UPRIGHT, ball, carpet};

const BALD: Coat = Coat { length: 0.0, ..Coat::PLUSH };

/// It faces +Z, and its right edge is at `right`.
fn wall_at(right: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(right - 20.0, 0.0, z)) * UPRIGHT
}

fn add_wall(rig: &mut Rig, right: f32, z: f32) -> CreatureId {
    let wall = rig.species(&carpet(40.0, 1), BALD);
    rig.crowd.add_creature(Creature { transform: wall_at(right, z), ..wall }).unwrap()
}

/// Ten rows of ten balls, from x = -2.25 to 2.25, behind z = -2.
fn balls() -> Rig {
    let mut rig = Rig::new();
    let ball = rig.species(&ball(0.1), Coat { length: 0.08, density: 100.0, ..Coat::PLUSH });
    for i in 0..100 {
        let place =
            Vec3::new((i % 10) as f32 * 0.5 - 2.25, (i / 10) as f32 * 0.3 - 1.35, -2.5 - (i % 3) as f32);
        rig.crowd.add_creature(Creature { transform: Affine3A::from_translation(place), ..ball }).unwrap();
    }
    rig
}

fn in_phases(rig: &mut Rig, camera: &Camera) -> (RgbImage, Counters) {
    let (canvas, mut encoder) = (Canvas::new(&GPU, camera.size).unwrap(), GPU.encoder());
    rig.view.prepare_early(&mut encoder, &mut rig.crowd, camera).unwrap();
    canvas.draw_early(&mut encoder, &mut rig.view, Vec3::ZERO).unwrap();
    canvas.draw_with(&mut encoder, &rig.view, None, |_| {});
    GPU.finish(encoder).unwrap();
    (canvas.read(&GPU).unwrap(), GPU.counters(&rig.view).unwrap())
}

/// Draws a frame in two phases, and holds it to one without occlusion.
fn checked(rig: &mut Rig, camera: &Camera) -> Counters {
    let (picture, counters) = in_phases(rig, camera);
    assert_alike(&picture, &rig.draw(camera), 0.0);
    assert_eq!(counters.visible + counters.culled.hidden, GPU.counters(&rig.view).unwrap().visible);
    counters
}

#[test]
fn creatures_hide_each_other_exactly_through_cuts_resizes_wind_and_removals() {
    let (random, mut rig) = (&mut Rng::with_seed(3), Rig::new());
    let fox = rig.species(&FOX, Coat { length: 0.08, density: 100.0, droop: 1.0, sway: 1.0, ..Coat::PLUSH });
    let boulder = rig.species(&ball(1.3), BALD);
    rig.view.environment.wind = 2.0;
    let mut ids = Vec::new();
    for index in 0..150 {
        let mut transform = random_transform(random, if index < 8 { 3.0 } else { 14.0 });
        transform.matrix3.y_axis += transform.matrix3.x_axis * random.f32();
        ids.push(
            rig.crowd.add_creature(Creature { transform, ..if index < 8 { boulder } else { fox } }).unwrap(),
        );
    }
    let mut hidden = 0;
    for _ in 0..8 {
        let size = UVec2::new(random.u32(20..120), random.u32(20..90)) * 2 + 1;
        let camera = lens(9.0 * random_point(random).normalize(), random_point(random), 40.0, size);
        // The first frame guesses from another camera, and the second from this one.
        checked(&mut rig, &camera);
        rig.crowd.remove_creature(ids.swap_remove(random.usize(8..ids.len()))).unwrap();
        hidden += checked(&mut rig, &camera).culled.hidden;
    }
    assert!(hidden > 40, "only {hidden} were hidden");
}

#[test]
fn a_wall_hides_from_the_first_frame_and_nothing_comes_back_late_when_it_moves() {
    let (mut rig, camera) = (balls(), camera(Vec3::Z, Vec3::ZERO));
    let wall = add_wall(&mut rig, 19.0, -1.0);
    let behind = checked(&mut rig, &camera);
    assert_eq!((behind.visible, behind.culled.hidden, behind.triangles), (1, 100, 4));
    for step in 0..12 {
        rig.crowd.move_creature(wall, wall_at(1.2 - 0.21 * step as f32, -1.0)).unwrap();
        checked(&mut rig, &camera);
    }
    assert!(checked(&mut rig, &camera).culled.hidden < 5);
}

#[test]
fn a_creature_shows_in_the_last_column_of_any_width() {
    let (mut rig, id) = Rig::with(&ball(0.2), BALD);
    let wall = add_wall(&mut rig, 0.0, 1.0);
    for width in [61, 62, 63, 64, 65, 257] {
        // A pixel is 1 cm, and the wall leaves a slit that the creature's corners are not in.
        let (size, half) = (UVec2::new(width, 101), 0.005 * width as f32);
        let clip_from_view = directx::orthographic(-half, half, -0.505, 0.505, 10.0, 0.0);
        let camera = Camera { clip_from_view, size, ..orthographic(Vec3::ZERO, 1.0) };
        rig.crowd.move_creature(id, Affine3A::from_translation(half * Vec3::X)).unwrap();
        for (gap, hidden) in [(0.0, 1), (0.01, 0)] {
            rig.crowd.move_creature(wall, wall_at(half - gap, 1.0)).unwrap();
            in_phases(&mut rig, &camera);
            assert_eq!(checked(&mut rig, &camera).culled.hidden, hidden, "{width} wide");
        }
    }
}

#[test]
fn a_creature_shows_through_a_slit_one_pixel_wide_at_every_level_of_the_pyramid() {
    let (mut rig, id) = Rig::with(&ball(1.0), BALD);
    let (left, right) = (add_wall(&mut rig, 0.0, 2.0), add_wall(&mut rig, 0.0, 2.0));
    let camera = orthographic(Vec3::ZERO, 2.4);
    for (radius, x) in [(0.1, 0.03), (0.5, -0.31), (1.1, 0.64), (1.1, -0.01)] {
        rig.crowd.move_creature(id, Affine3A::from_scale(Vec3::splat(radius))).unwrap();
        rig.crowd.move_creature(left, wall_at(x, 2.0)).unwrap();
        for (gap, hidden) in [(0.0, 1), (0.01, 0)] {
            rig.crowd.move_creature(right, wall_at(x + gap + 40.0, 2.0)).unwrap();
            in_phases(&mut rig, &camera);
            assert_eq!(checked(&mut rig, &camera).culled.hidden, hidden, "{radius} m at {x}");
        }
    }
}

#[test]
fn the_hosts_depth_hides_creatures_in_every_format_and_viewport() {
    let standard = |depth| Target { reversed_depth: false, depth, ..HDR };
    let inset = (UVec2::new(37, 21), UVec2::new(201, 149));
    for (target, viewport) in [
        (Target { samples: 4, ..HDR }, None),
        (standard(TextureFormat::Depth24PlusStencil8), Some(inset)),
        (standard(TextureFormat::Depth16Unorm), None),
    ] {
        let (corner, size) = viewport.unwrap_or((UVec2::ZERO, SIZE));
        let planes = if target.reversed_depth { [50.0, 0.1] } else { [0.1, 50.0] };
        let clip_from_view = directx::perspective(0.9, 4.0 / 3.0, planes[0], planes[1]);
        let camera = Camera { clip_from_view, size, ..camera(Vec3::Z, Vec3::ZERO) };
        // Another crowd stands in for the host's buildings.
        let (mut rig, mut town) = (balls(), Rig::new());
        add_wall(&mut town, 0.3, -1.0);
        let mut host = Host::new(&mut rig, target, Hooks::default());
        (town.view, host.viewport, rig.view.corner) = (pelage::View::new(&host.renderer), viewport, corner);
        town.count(&camera);
        let [(on, hidden), (off, none)] = [true, false].map(|occlusion| {
            let (depth, mut encoder) = (host.depth(), GPU.encoder());
            host.pass(&[], &depth, true, |pass| town.view.draw_prepass(pass));
            rig.view.settings.occlusion = occlusion;
            rig.view.prepare_behind(&mut encoder, &mut rig.crowd, &camera, depth.texture()).unwrap();
            GPU.finish(encoder).unwrap();
            let colors = host.pass(&target.colors, &depth, false, |pass| {
                rig.view.draw_opaque(pass);
                rig.view.draw_blended(pass);
            });
            (colors, GPU.counters(&rig.view).unwrap().culled.hidden)
        });
        assert!(on == off && on[0].iter().any(|pixel| pixel.x > 0.1), "{target:?}");
        assert!((50..70).contains(&hidden) && none == 0, "{hidden} hidden in {target:?}");
    }
}

#[test]
fn a_prepass_in_two_phases_and_then_one_colour_pass_draw_everything() {
    let (mut rig, camera) = (balls(), camera(Vec3::Z, Vec3::ZERO));
    let wall = add_wall(&mut rig, 0.5, -1.0);
    let target = Target { edges: Some(Edges::Opaque), ..HDR };
    let host = Host::new(&mut rig, target, Hooks::default());
    let mut frame = |right: f32| {
        rig.crowd.move_creature(wall, wall_at(right, -1.0)).unwrap();
        let (depth, mut encoder) = (host.depth(), GPU.encoder());
        rig.view.prepare_early(&mut encoder, &mut rig.crowd, &camera).unwrap();
        GPU.finish(std::mem::replace(&mut encoder, GPU.encoder())).unwrap();
        host.pass(&[], &depth, true, |pass| rig.view.draw_prepass(pass));
        rig.view.prepare_late(&mut encoder, depth.texture()).unwrap();
        GPU.finish(encoder).unwrap();
        host.pass(&[], &depth, false, |pass| rig.view.draw_late_prepass(pass));
        let prepass = read(&depth);
        let color = host.pass(&target.colors, &depth, false, |pass| rig.view.draw_opaque(pass)).remove(0);
        assert!(prepass == read(&depth), "the prepass left some out");
        assert!(prepass.iter().zip(color).all(|(depth, color)| (depth.x > 0.0) == (color.w > 0.0)));
        GPU.counters(&rig.view).unwrap().visible
    };
    assert!(frame(0.5) + 20 < frame(-0.5));
}

#[test]
fn a_budget_gives_the_same_picture_and_a_frozen_view_keeps_its_verdicts() {
    let (mut rig, front) = (balls(), camera(Vec3::Z, Vec3::ZERO));
    add_wall(&mut rig, 0.3, -1.0);
    // Outer shells would take up what occlusion leaves of the budget.
    (rig.view.settings.budget.triangles, rig.view.settings.outer_shells) = (Some(1500), 0);
    let counters = checked(&mut rig, &front);
    assert!(counters.mesh_detail < 1.0 && counters.culled.hidden > 40, "{counters:?}");
    rig.view.settings.freeze_culling = true;
    let (_, frozen) = in_phases(&mut rig, &camera(9.0 * Vec3::NEG_Z, Vec3::ZERO));
    assert_eq!((frozen.visible, frozen.culled), (counters.visible, counters.culled));
}

#[test]
fn a_depth_texture_that_cannot_be_the_targets_is_refused() {
    let (mut rig, camera, mut encoder) = (balls(), camera(Vec3::Z, Vec3::ZERO), GPU.encoder());
    let (format, usage) = (Canvas::TARGET.depth, TextureUsages::TEXTURE_BINDING);
    for (size, format, samples, usage, cause) in [
        (SIZE - 1, format, 1, usage, "does not fit"),
        (SIZE, TextureFormat::Depth16Unorm, 1, usage, "format"),
        (SIZE, format, 4, usage, "samples"),
        (SIZE, format, 1, TextureUsages::empty(), "TEXTURE_BINDING"),
    ] {
        let depth = pelage_cli::texture(&GPU, size, format, samples, usage);
        let refusal = rig.view.prepare_behind(&mut encoder, &mut rig.crowd, &camera, depth.texture());
        assert!(refusal.unwrap_err().to_string().contains(cause));
        assert!(
            rig.view
                .prepare_late(&mut encoder, depth.texture())
                .unwrap_err()
                .to_string()
                .contains("prepare_early")
        );
    }
}
