// What hooks are given. This file is public API: see docs/integration.md.

// A point of fur or skin, in world space.
struct Surface {
    // On the shell, so a little above the skin.
    position: vec3f,
    // Unit vectors: the skin's normal, the strand from root to tip, and the way to the eye.
    normal: vec3f,
    strand: vec3f,
    to_eye: vec3f,
    // Linear and tinted.
    albedo: vec3f,
    // The share of any light that reaches this deep in the coat.
    occlusion: f32,
    roughness: f32,
    // The fragment's `@builtin(position)`.
    pixel: vec4f,
}

// A vertex in the model's space, before any joint moves it.
struct RestVertex {
    position: vec3f,
    normal: vec3f,
    // From 0 (bald) to 1.
    fur: f32,
}

// Without fog, the light needs no position, and that varying is dropped.
override FOG = true;

// The built-in light: a sun, a sky over a ground, and fog. Fur this rough is all but matte.
fn daylight(surface: Surface, sun_visibility: f32) -> vec3f {
    let ambient = mix(view.ground, view.sky, 0.5 + 0.5 * surface.normal.y);
    let direct = view.sun * (max(dot(surface.normal, view.to_sun), 0.0) * sun_visibility);
    let lit = surface.albedo * surface.occlusion * (ambient + direct);
    if FOG {
        return mix(view.fog, lit, exp2(-view.fog_density * distance(surface.position, view.eye)));
    }
    return lit;
}
