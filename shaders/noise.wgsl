// Smooth noise, for stone and for the edge of the wet.

// Noise fades out between these pixel widths, in its own cells, before it can shimmer.
const NOISE_FADE = vec2f(0.45, 0.95);

// Its gradient, then its value from -1 to 1.
fn noise(point: vec3f) -> vec4f {
    let cell = bitcast<vec3u>(vec3i(floor(point)));
    let seeds = ((cell.x + vec4u(0, 1, 0, 1)) * 0x9e3779b1u) ^ ((cell.y + vec4u(0, 0, 1, 1)) * 0x85ebca77u);
    let near = corner_values(seeds ^ vec4u(cell.z * 0xc2b2ae3du));
    let far = corner_values(seeds ^ vec4u((cell.z + 1) * 0xc2b2ae3du));
    let share = fract(point);
    let eased = share * share * (3.0 - 2.0 * share);
    let square = mix(near, far, eased.z);
    let line = mix(square.xy, square.zw, eased.y);
    let deeper = mix((far - near).xy, (far - near).zw, eased.y);
    let slopes = vec3f(line.y - line.x, mix(square.z - square.x, square.w - square.y, eased.x), mix(deeper.x, deeper.y, eased.x));
    return vec4f(6.0 * share * (1.0 - share) * slopes, mix(line.x, line.y, eased.x));
}

fn corner_values(seeds: vec4u) -> vec4f {
    return vec4f(bitcast<vec4i>((seeds ^ (seeds >> vec4u(15))) * 0x2c1b3c6du)) / 2147483648.0;
}

fn noise_visibility(frequency: f32, pixel: f32) -> f32 {
    return 1.0 - smoothstep(NOISE_FADE.x, NOISE_FADE.y, frequency * pixel);
}

// Noise with `frequency` cells to the metre, as a pixel `pixel` metres wide sees it.
fn octave(point: vec3f, frequency: f32, pixel: f32) -> vec4f {
    let found = noise(SLANT * point * frequency);
    return vec4f(found.xyz * SLANT, found.w) * noise_visibility(frequency, pixel);
}
