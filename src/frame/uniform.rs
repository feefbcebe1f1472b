//! Checks a frame's camera, environment and settings, and works out what the shaders need from them.

use std::f32::consts::TAU;

use glam::{Mat3, Mat4, Vec3, Vec4, Vec4Swizzles};

use super::{Camera, Environment, Method, Settings, Target, gpu};
use crate::Result;
use crate::error::ensure;

/// In radians a second: how fast fur flutters in x and in z, and how fast two trains of gusts pass.
const WIND_RATES: Vec4 = Vec4::new(1.7, 1.3, 2.1, 3.4);
/// The cull takes a level whose error is up to 1.2 times `mesh_error`, and strands vanish at 1.4 to the pixel.
const DISTANT_ERROR: f32 = 1.2 * 1.4;
/// Shaders need not handle infinity.
const NO_WATER: f32 = -1e20;

pub(super) fn uniform(
    target: Target,
    camera: &Camera,
    environment: &Environment,
    settings: &Settings,
) -> Result<gpu::View> {
    let &Camera { view_from_world, clip_from_view, size } = camera;
    let &Environment { to_sun, sun, sky, ground, fog, fog_distance, wind, wind_direction, time, .. } =
        environment;
    let &Environment { water_level, wave_height, splash, rain, .. } = environment;
    let &Settings {
        method,
        culling,
        mesh_error,
        outer_shells,
        samples_per_shell,
        max_outer_triangles,
        quality,
        budget,
        ..
    } = settings;

    let eye = view_from_world.inverse().w_axis.xyz();
    let clip_from_world = clip_from_view * Mat4::from_mat3(Mat3::from_mat4(view_from_world));
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
    let perspective = w.xyz() != Vec3::ZERO;
    let [near, far] = if target.reversed_depth { [w - z, z] } else { [z, w - z] };
    let forward = if perspective { w } else { near }.xyz().normalize();
    let handedness = Mat3::from_cols(x.xyz(), y.xyz(), forward).determinant();

    let usable = eye.is_finite() && clip_from_world.is_finite() && handedness.is_normal();
    ensure!(usable, "the camera's matrices must be finite and invertible");
    ensure!(size.min_element() > 0, "the camera's size must not be empty, and is {size}");
    let finite = [to_sun, sun, sky, ground, fog, wind_direction, Vec3::new(wind, time, wave_height)]
        .iter()
        .all(|value| value.is_finite());
    ensure!(finite, "every value in the environment must be finite: {environment:?}");
    ensure!((0.1..=4.0).contains(&quality), "quality must be from 0.1 to 4, not {quality}");
    ensure!(fog_distance > 0.0, "fog_distance must be above 0, not {fog_distance}");
    ensure!(water_level < f32::INFINITY, "water_level must be finite or minus infinity, not {water_level}");
    ensure!(wave_height >= 0.0, "wave_height must be 0 or more, not {wave_height}");
    for (name, share) in [("splash", splash), ("rain", rain)] {
        ensure!((0.0..=1.0).contains(&share), "{name} must be from 0 to 1, not {share}");
    }
    ensure!(mesh_error >= 0.0, "mesh_error must be 0 or more, not {mesh_error}");
    ensure!(
        outer_shells as usize <= gpu::MAX_SHELLS,
        "outer_shells must be from 0 to {}, not {outer_shells}",
        gpu::MAX_SHELLS
    );
    ensure!(
        (1..=64).contains(&samples_per_shell),
        "samples_per_shell must be from 1 to 64, not {samples_per_shell}"
    );

    let budget_of = |most: Option<u32>| {
        most.filter(|_| method == Method::Adaptive).map_or(0.0, |most| most.max(1) as f32)
    };
    Ok(gpu::View {
        clip_from_world,
        planes: [near, far, w + x, w - x, w + y, w - y],
        eye,
        focal_length: y.xyz().reject_from_normalized(forward).length() * size.y as f32 / 2.0,
        forward,
        perspective: perspective.into(),
        mirrored: (handedness > 0.0).into(),
        to_sun: to_sun.normalize_or_zero(),
        sun,
        sky,
        ground,
        wind: wind_direction.normalize_or_zero().extend(wind),
        wind_phases: WIND_RATES * time % TAU,
        method: method as u32,
        culling: culling.into(),
        mesh_error: if method.uses_plain_shells() { 0.0 } else { mesh_error },
        most_shells: match method {
            Method::Adaptive => outer_shells,
            Method::Classic => 24,
            Method::Bare => 0,
            Method::Reference => gpu::MAX_PLAIN_SHELLS as u32,
        },
        samples: (samples_per_shell as f32 * quality.sqrt()).ceil() as u32,
        size: size.as_vec2(),
        quality,
        fragment_budget: budget_of(budget.fragments),
        triangle_budget: budget_of(budget.triangles),
        triangle_room: if method == Method::Adaptive { max_outer_triangles } else { 0 },
        fog,
        fog_density: fog_distance.recip().min(f32::MAX),
        water_level: water_level.max(NO_WATER),
        wave_height,
        splash,
        rain,
        time,
        distant_error: match (method, budget.triangles) {
            (Method::Adaptive, None) => {
                (DISTANT_ERROR * mesh_error / quality).clamp(f32::MIN_POSITIVE, f32::MAX)
            }
            _ => f32::MAX,
        },
        far_depth: if target.reversed_depth { 0.0 } else { 1.0 },
        depth_step: target.depth_step(),
        ..Default::default()
    })
}
