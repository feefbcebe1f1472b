// The engine's light. It is part of a pelage hook too, so its names start with `host_`.

const host_CASCADES = 3;
const host_LANTERNS = 5;
// Linear colours: what a white surface that faces the light would show, a metre away for a lantern.
const host_SUN = vec3f(2.3, 1.25, 0.6);
const host_SKY = vec3f(0.15, 0.19, 0.38);
const host_BOUNCE = vec3f(0.1, 0.075, 0.06);
const host_LANTERN = vec3f(0.9, 0.4, 0.12);
// In square metres. It keeps a fox that brushes a lantern from burning out.
const host_SOFTENING = 0.15;
// In metres: where fog hides half.
const host_FOG_DISTANCE = 70.0;
// The share of a lantern's light that a metre of air sends to the eye.
const host_HAZE = 0.003;
// In shadow texels. It keeps a surface out of its own shadow, over the whole width of the filter.
const host_NORMAL_OFFSET = 2.0;

struct host_Cascade {
    clip_from_world: mat4x4f,
    // In metres.
    texel: f32,
}

struct host_Lights {
    eye: vec3f,
    to_sun: vec3f,
    lanterns: array<vec3f, host_LANTERNS>,
    cascades: array<host_Cascade, host_CASCADES>,
}

@group(1) @binding(0) var<uniform> host_lights: host_Lights;
@group(1) @binding(1) var host_shadow_maps: texture_depth_2d_array;
@group(1) @binding(2) var host_comparison: sampler_comparison;

// How much of the sun a point sees, in the finest cascade that holds it.
fn host_sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    for (var layer = 0; layer < host_CASCADES; layer++) {
        let cascade = host_lights.cascades[layer];
        let clip = cascade.clip_from_world * vec4f(position + normal * host_NORMAL_OFFSET * cascade.texel, 1.0);
        if all(abs(clip.xy) < vec2f(0.99)) && clip.z < 1.0 {
            return host_filter_shadow(clip.xy * vec2f(0.5, -0.5) + 0.5, layer, clip.z);
        }
    }
    return 1.0;
}

fn host_filter_shadow(uv: vec2f, layer: i32, depth: f32) -> f32 {
    let texel = 1.0 / vec2f(textureDimensions(host_shadow_maps));
    var sum = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let offset = (vec2f(vec2i(tap & 1, tap >> 1)) - 0.5) * texel;
        sum += textureSampleCompareLevel(host_shadow_maps, host_comparison, uv + offset, layer, depth);
    }
    return sum / 4.0;
}

// The colour of the air at the horizon, which is where fog and sky meet.
fn host_horizon(direction: vec3f) -> vec3f {
    let sunward = pow(saturate(0.5 + 0.5 * dot(direction, host_lights.to_sun)), 4.5);
    return mix(vec3f(0.12, 0.1, 0.22), vec3f(2.6, 0.85, 0.22), sunward);
}

// The lanterns' glow along a ray from the eye: the inverse square law, integrated.
fn host_glow(direction: vec3f, reach: f32) -> vec3f {
    var sum = 0.0;
    for (var i = 0; i < host_LANTERNS; i++) {
        let to_lantern = host_lights.lanterns[i] - host_lights.eye;
        let along = dot(to_lantern, direction);
        let miss = max(distance(to_lantern, along * direction), 1e-3);
        sum += (atan((reach - along) / miss) + atan(along / miss)) / miss;
    }
    return host_LANTERN * host_HAZE * sum;
}

// Fur and grass both carry light some way round into their shade.
fn host_diffuse(normal: vec3f, to_light: vec3f) -> f32 {
    return saturate((dot(normal, to_light) + 0.25) / 1.25);
}

// What the eye sees of a matte surface.
fn host_shade(position: vec3f, normal: vec3f, albedo: vec3f) -> vec3f {
    var light = mix(host_BOUNCE, host_SKY, 0.5 + 0.5 * normal.y);
    light += host_SUN * host_diffuse(normal, host_lights.to_sun) * host_sun_visibility(position, normal);
    for (var i = 0; i < host_LANTERNS; i++) {
        let offset = host_lights.lanterns[i] - position;
        light += host_LANTERN * host_diffuse(normal, normalize(offset)) / (dot(offset, offset) + host_SOFTENING);
    }
    let reach = distance(position, host_lights.eye);
    let direction = (position - host_lights.eye) / reach;
    let clear = exp2(-reach / host_FOG_DISTANCE);
    return mix(host_horizon(direction), albedo * light, clear) + host_glow(direction, reach);
}
