// The sky, at depth 0: infinitely far. It follows lights.wgsl and fullscreen.wgsl.

const ZENITH = vec3f(0.025, 0.05, 0.16);
// In metres: beyond every lantern.
const REACH = 1000.0;

@group(0) @binding(0) var<uniform> world_from_clip: mat4x4f;

@fragment
fn sky(screen: Screen) -> @location(0) vec4f {
    // A point at infinity has a w of 0, and is a direction.
    let direction = normalize((world_from_clip * vec4f(screen.clip, 0.0, 1.0)).xyz);
    let air = mix(1.25 * host_horizon(direction), ZENITH, smoothstep(0.03, 0.32, direction.y));
    return vec4f(air + host_glow(direction, REACH), 1.0);
}
