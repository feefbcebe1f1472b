// The water's surface: clear over the shallows, and a mirror for the sky at a low angle.

struct Frame {
    clip_from_world: mat4x4f,
    eye_and_time: vec4f,
    to_sun_and_level: vec4f,
    sun_and_waves: vec4f,
    sky_and_rain: vec4f,
    background_and_fog: vec4f,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) depth: f32,
}

const SILT = vec3f(0.018, 0.045, 0.04);
// Halvings of clarity for each metre of water.
const MURK = 1.5;
const DROPS_PER_METRE = 4.0;

@group(0) @binding(0) var<uniform> frame: Frame;

@vertex
fn lift(@location(0) bed: vec3f) -> Point {
    // Far out, the grid is too coarse for waves.
    let waves = frame.sun_and_waves.w * (1.0 - smoothstep(40.0, 80.0, length(bed.xz)));
    let height = frame.to_sun_and_level.w + waves * host_waves(bed.xz, frame.eye_and_time.w).x;
    let position = vec3f(bed.x, height, bed.z);
    return Point(frame.clip_from_world * vec4f(position, 1.0), position, height - bed.y);
}

// The slope of the ring that spreads from one drop in each cell.
fn rings(place: vec2f, time: f32) -> vec2f {
    let cell = floor(place);
    let luck = fract(sin(cell * mat3x2f(12.9, 78.2, 39.3, 11.1, 73.1, 52.2)) * 437.5);
    let away = place - cell - 0.35 - 0.3 * luck.xy;
    let age = fract(1.3 * time + luck.z);
    let behind = (length(away) - 0.3 * age) / 0.05;
    return away / (length(away) + 0.01) * sin(3.0 * behind) * exp(-behind * behind) * (1.0 - age);
}

@fragment
fn shade(point: Point) -> @location(0) vec4f {
    let time = frame.eye_and_time.w;
    let place = point.position.xz;
    let pixel = length(fwidth(place));
    var slope = frame.sun_and_waves.w * host_waves(place, time).yz / (1.0 + pixel);
    // Ripples are the same waves, smaller, turned, and carried downstream.
    var turn = mat2x2f(1.9, 1.5, -1.5, 1.9);
    for (var size = 2.4; size < 20.0; size *= 2.4) {
        let ripples = host_waves(turn * (place + 1.5 * slope - vec2f(0.25 * time, 0.0)), time * sqrt(size)).yz * turn / size;
        slope += frame.sun_and_waves.w * ripples * (1.0 - smoothstep(0.15, 0.5, pixel * size));
        turn = turn * mat2x2f(1.9, 1.5, -1.5, 1.9);
    }
    let drops = rings(place * DROPS_PER_METRE, time) + rings(place * (1.4 * DROPS_PER_METRE) + 7.3, time);
    slope += 0.4 * frame.sky_and_rain.w * drops * (1.0 - smoothstep(0.015, 0.06, pixel));

    let normal = normalize(vec3f(-slope.x, 1.0, -slope.y));
    let metres = distance(frame.eye_and_time.xyz, point.position);
    let to_eye = (frame.eye_and_time.xyz - point.position) / metres;
    let mirrored = reflect(-to_eye, normal);
    let depth = max(point.depth, 0.0);
    let edge = smoothstep(0.0, 0.015, depth);
    let fresnel = edge * (0.03 + 0.97 * pow(1.0 - saturate(dot(normal, to_eye)), 5.0));
    let light = frame.sky_and_rain.rgb + frame.sun_and_waves.rgb * max(frame.to_sun_and_level.y, 0.0);
    // Low down, it is the banks that are mirrored.
    let above = mix(1.4 * SILT * light, frame.background_and_fog.rgb, 0.1 + 0.9 * smoothstep(0.05, 0.42, mirrored.y));
    let glint = 40.0 * frame.sun_and_waves.rgb * pow(saturate(dot(mirrored, frame.to_sun_and_level.xyz)), 400.0);
    let murk = 1.0 - exp2(-MURK * depth * (1.0 + 1.0 / (abs(to_eye.y) + 0.15)));
    let own = mix(vec4f(SILT * light, 1.0) * murk, vec4f(above + glint, 1.0), fresnel);
    let clarity = exp2(-frame.background_and_fog.w * metres);
    return vec4f(mix(frame.background_and_fog.rgb * own.a, own.rgb, clarity), own.a);
}
