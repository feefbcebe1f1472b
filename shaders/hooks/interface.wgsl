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
    // The coat's settings of these names, fading to those of matte skin where it is bald.
    roughness: f32,
    shine: f32,
    rim: f32,
    half_lambert: f32,
    // The optical depth of the coat above this point.
    self_shadow: f32,
    // The strength of a clear coat, from 0 to 1.
    gloss: f32,
    // From 0 to 1. The values above already allow for it.
    wetness: f32,
    // The fragment's `@builtin(position)`.
    pixel: vec4f,
}

// The water at one place.
struct Water {
    // The height of its surface, and of its waves from trough to crest.
    level: f32,
    wave_height: f32,
    // From 0 to 1, whatever the height: spray, a puddle.
    wetness: f32,
}

// A vertex in the model's space, before any joint moves it.
struct RestVertex {
    position: vec3f,
    normal: vec3f,
    // From 0 (bald) to 1.
    fur: f32,
}
