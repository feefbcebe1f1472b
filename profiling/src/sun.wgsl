// The stage's lighting hook: the built-in light, with a shadow map.

struct host_Sun {
    // From the world to the map: -1 to 1 across, and depth from 0 to 1.
    map_from_world: mat4x4f,
    // In metres.
    offset: f32,
}

@group(1) @binding(0) var<uniform> host_sun: host_Sun;
@group(1) @binding(1) var host_map: texture_depth_2d;
@group(1) @binding(2) var host_compare: sampler_comparison;

fn lighting(surface: Surface) -> vec3f {
    let place = (host_sun.map_from_world * vec4f(surface.position + surface.normal * host_sun.offset, 1.0)).xyz;
    let lit = textureSampleCompareLevel(host_map, host_compare, place.xy * vec2f(0.5, -0.5) + 0.5, min(place.z, 1.0));
    return daylight(surface, max(lit, smoothstep(0.85, 1.0, length(place.xy))));
}
