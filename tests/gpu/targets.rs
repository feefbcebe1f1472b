//! Every kind of target and camera must give the same picture.

use pelage::glam::camera::{lh, rh};
use pelage::glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4};
use pelage::wgpu::TextureFormat::*;
use pelage::{Camera, Coat, Edges, Hooks, Measure, Method, Renderer, Target};

use crate::host::{Floats, HDR, Host, at, error, read, to_floats};
use crate::rig::{FOX, GPU, Rig, SIZE, camera};

const FLUFFY: Coat = Coat { length: 0.06, density: 120.0, ..Coat::PLUSH };
const EYE: Vec3 = Vec3::new(0.7, 0.45, 0.45);
const CHEST: Vec3 = Vec3::new(0.0, 0.3, 0.0);

fn fox() -> (Rig, Camera, Floats) {
    let (mut rig, camera) = (Rig::with(&FOX, FLUFFY).0, camera(EYE, CHEST));
    let expected = Host::new(&mut rig, HDR, Hooks::default()).color(&mut rig, &camera);
    (rig, camera, expected)
}

/// Averages blocks of pixels, as the eye does with dither.
fn blurred(picture: &Floats) -> Floats {
    let block = |i: u32| (0..16).map(|n| at(picture, i % 80 * 4 + n % 4, i / 80 * 4 + n / 4)).sum::<Vec4>();
    (0..80 * 60).map(block).collect()
}

#[test]
fn the_matrix_of_targets_and_edges_gives_one_picture() {
    let (mut rig, reversed, expected) = fox();
    let standard = Camera {
        clip_from_view: rh::proj::directx::perspective(50_f32.to_radians(), 4.0 / 3.0, 0.2, 5.0),
        ..reversed
    };
    let colors = [Rgba8UnormSrgb, Bgra8Unorm, Rgb10a2Unorm, Rgba16Float];
    let depths = [Depth16Unorm, Depth24PlusStencil8, Depth24Plus, Depth32Float];
    let modes =
        [(1, None), (1, Some(Edges::Opaque)), (4, None), (4, Some(Edges::Blended)), (4, Some(Edges::Opaque))];
    // Every colour format meets every mode, and so does every depth format.
    let mut targets = vec![Target::new(Rgba32Float, Depth32Float)];
    for (i, color) in colors.into_iter().enumerate() {
        for (j, (samples, edges)) in modes.into_iter().enumerate() {
            let depth = depths[(i + j) % 4];
            targets.push(Target {
                samples,
                edges,
                reversed_depth: depth == Depth32Float,
                ..Target::new(color, depth)
            });
        }
    }
    for target in targets {
        let host = Host::new(&mut rig, target, Hooks::default());
        let picture = host.color(&mut rig, if target.reversed_depth { &reversed } else { &standard });
        let error = error(&blurred(&picture), &blurred(&expected));
        // One frame of dither is meant to be averaged with others.
        let dithered = target.edges == Some(Edges::Opaque) || target.colors[0] == Some(Rgba32Float);
        assert!(error < if dithered { 0.05 } else { 0.02 }, "{error} with {target:?}");
    }
}

#[test]
fn overdraw_can_be_counted_and_shown_on_a_multisampled_target() {
    let (mut rig, camera, _) = fox();
    let plain = rig.overdraw(&camera).fragments;
    let host = Host::new(&mut rig, Target { samples: 4, ..HDR }, Hooks::default());
    rig.view.settings.debug_view = Some(pelage::DebugView::Overdraw);
    assert!(at(&host.color(&mut rig, &camera), 160, 120).z > 0.4);
    let mut encoder = GPU.encoder();
    rig.view.profile(&mut encoder, Measure::Overdraw);
    GPU.finish(encoder).unwrap();
    assert_eq!(rig.view.report().unwrap().overdraw.as_ref().unwrap().fragments, plain);
}

#[test]
fn a_left_handed_camera_sees_the_mirror_image() {
    let (mut rig, _, expected) = fox();
    let camera = Camera {
        view_from_world: lh::view::look_at_mat4(EYE, CHEST, Vec3::Y),
        clip_from_view: lh::proj::directx::perspective_infinite_reverse(50_f32.to_radians(), 4.0 / 3.0, 0.01),
        size: SIZE,
    };
    let mut picture = Host::new(&mut rig, HDR, Hooks::default()).color(&mut rig, &camera);
    picture.chunks_mut(SIZE.x as usize).for_each(<[_]>::reverse);
    assert!(error(&picture, &expected) < 0.01);
}

#[test]
fn a_viewport_holds_the_same_picture_and_nothing_leaks_out() {
    let (mut rig, camera, _) = fox();
    let (camera, corner) = (Camera { size: SIZE / 2, ..camera }, UVec2::new(96, 64));
    let mut host = Host::new(&mut rig, HDR, Hooks::default());
    let [home, moved] = [UVec2::ZERO, corner].map(|corner| {
        host.viewport = Some((corner, camera.size));
        host.color(&mut rig, &camera)
    });
    let mut expected = home;
    expected.rotate_right((corner.y * SIZE.x + corner.x) as usize);
    assert!(error(&moved, &expected) < 0.002);
}

#[test]
fn fur_does_not_swim_10_km_from_the_origin() {
    let (mut rig, id) = Rig::with(&FOX, FLUFFY);
    let host = Host::new(&mut rig, HDR, Hooks::default());
    // Offsets that floats hold exactly out there, so that any change is the renderer's.
    let [near, far] = [Vec3::ZERO, Vec3::new(8192.0, 0.0, -6144.0)].map(|place| {
        rig.crowd
            .move_creature(id, Affine3A::from_translation(place) * Affine3A::from_rotation_y(1.0))
            .unwrap();
        let view_from_world = Mat4::from_translation(-(place + Vec3::new(0.0, 0.25, 1.0)));
        host.color(&mut rig, &Camera { view_from_world, ..camera(EYE, CHEST) })
    });
    assert!(error(&far, &near) < 1e-4);
}

#[test]
fn the_prepass_writes_the_depth_of_the_colour_pass_which_then_passes_it() {
    let (mut rig, camera, _) = fox();
    let cases = [
        (Edges::Blended, Method::Adaptive),
        (Edges::Opaque, Method::Adaptive),
        (Edges::Blended, Method::Classic),
    ];
    for (edges, method) in cases {
        let host = Host::new(&mut rig, Target { edges: Some(edges), ..HDR }, Hooks::default());
        rig.view.settings.method = method;
        rig.count(&camera);
        let [early, late] = [host.depth(), host.depth()];
        host.pass(&[], &early, true, |pass| rig.view.draw_prepass(pass));
        let alone = host.pass(&HDR.colors, &late, true, |pass| rig.view.draw_opaque(pass));
        assert!(read(&early) == read(&late), "{edges:?} {method:?}");
        assert!(read(&early).iter().zip(&alone[0]).all(|(depth, color)| (depth.x > 0.0) == (color.w > 0.0)));
        assert!(host.pass(&HDR.colors, &early, false, |pass| rig.view.draw_opaque(pass)) == alone);
    }
}

#[test]
fn sixteen_frames_come_closer_to_the_reference_with_the_shell_shift() {
    let (mut rig, camera) = (Rig::with(&FOX, FLUFFY).0, camera(EYE, CHEST));
    let samples = to_floats(&rig.draw_as(Method::Reference, &Camera { size: 3 * SIZE, ..camera }));
    let sample =
        |i: u32, n: u32| samples[((i / SIZE.x * 3 + n / 3) * 3 * SIZE.x + i % SIZE.x * 3 + n % 3) as usize];
    let truth =
        (0..SIZE.element_product()).map(|i| (0..9).map(|n| sample(i, n)).sum::<Vec4>() / 9.0).collect();

    let [still, shifted] = [false, true].map(|shell_shift| {
        let host = Host::new(&mut rig, Target { edges: Some(Edges::Opaque), ..HDR }, Hooks::default());
        rig.view.settings.shell_shift = shell_shift;
        let mut mean = vec![Vec4::ZERO; SIZE.element_product() as usize];
        for frame in 0..16 {
            rig.view.jitter = (Vec2::new((frame % 4) as f32, (frame / 4) as f32) - 1.5) / 4.0;
            mean.iter_mut()
                .zip(host.color(&mut rig, &camera))
                .for_each(|(mean, pixel)| *mean += pixel / 16.0);
        }
        error(&mean, &truth)
    });
    assert!(shifted < 0.98 * still, "{shifted} with the shift, {still} without");
}

#[test]
fn hdr_output_is_finite_and_bounded_for_every_light_and_view() {
    let (mut rig, _) = Rig::with(&crate::shapes::ball(0.1), FLUFFY);
    let host = Host::new(&mut rig, HDR, Hooks::default());
    let random = &mut fastrand::Rng::with_seed(2);
    for _ in 0..24 {
        let eye = crate::rig::random_point(random).normalize() * (0.115 + random.f32().powi(3));
        let light = &mut rig.view.environment;
        (light.to_sun, light.sun, light.wind) =
            (crate::rig::random_point(random), Vec3::splat(100.0), 3.0 * random.f32());
        let most = (100.0 + light.sky.max_element()) * FLUFFY.tip_shade * 1.1;
        let picture = host.color(&mut rig, &camera(eye, Vec3::ZERO));
        assert!(
            picture
                .iter()
                .all(|pixel| pixel.is_finite() && pixel.min_element() >= 0.0 && pixel.max_element() <= most)
        );
        assert_eq!(
            at(&picture, 160, 120).w,
            1.0,
            "the creature is lost from {eye}, even if that is in its fur"
        );
    }
}

#[test]
fn a_target_that_cannot_work_is_an_error() {
    let message = |target| Renderer::new(&GPU.device, &GPU.queue, target).err().unwrap().to_string();
    assert!(message(Target { samples: 3, ..HDR }).contains("1 or 4"));
    assert!(message(Target { edges: Some(Edges::Coverage), ..HDR }).contains("Coverage"));
    assert!(message(HDR.with_color(Rgba8Unorm)).contains("GBuffer"));
    assert!(message(Target { samples: 4, ..Target::new(Rgba32Float, Depth32Float) }).contains("Rgba32Float"));
}

#[test]
fn a_near_plane_far_from_the_eye_as_in_a_mirror_leaves_the_coat_alone() {
    let (mut rig, _) = Rig::with(&FOX, FLUFFY);
    let host = Host::new(&mut rig, HDR, Hooks::default());
    let [usual, mirror] = [0.01, 2.0].map(|near| {
        let clip_from_view = rh::proj::directx::perspective_infinite_reverse(0.3, 4.0 / 3.0, near);
        host.color(&mut rig, &Camera { clip_from_view, ..camera(3.0 * Vec3::X, CHEST) })
    });
    assert!(error(&mirror, &usual) < 0.002);
}

#[test]
fn tiny_multisampled_triangles_keep_their_colours_in_range() {
    let (mut rig, id) = Rig::with(&FOX, Coat::PLUSH);
    let random = &mut fastrand::Rng::with_seed(9);
    for _ in 0..300 {
        let transform = crate::rig::random_transform(random, 10.0);
        rig.crowd.add_creature(pelage::Creature { transform, ..rig.crowd.creature(id).unwrap() }).unwrap();
    }
    rig.light_evenly();
    let picture = Host::new(&mut rig, Target { samples: 4, ..HDR }, Hooks::default())
        .color(&mut rig, &camera(25.0 * Vec3::Z, CHEST));
    assert!(picture.iter().filter(|pixel| pixel.w > 0.0).count() > 2000);
    let in_range = |pixel: &&Vec4| pixel.min_element() >= 0.0 && pixel.truncate().max_element() < 0.8 * 1.2;
    assert_eq!(picture.iter().find(|pixel| !in_range(pixel)), None);
}
