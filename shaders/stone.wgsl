// Granite on bald skin, and the tufts in which moss ends. Frequencies are in cells to the world's metre.

const VEIN_FREQUENCY = 1.4;
const LUMP_FREQUENCY = 6.0;
const PIT_FREQUENCY = 21.0;
const CRUMB_FREQUENCY = 62.0;
// Mica, then feldspar: their frequencies, their colours, and the share of the stone that each takes.
const FLECK_FREQUENCIES = vec2f(216.0, 375.0);
const FLECK_SHADES = vec2f(0.6, 1.35);
const FLECK_SHARE = 0.27;
// A vein's half-width, in metres.
const VEIN_WIDTH = 0.006;
// The slopes of lumps, pits, crumbs and flecks. Together they make about 12 mm of relief.
const SLOPES = vec4f(0.09, 0.11, 0.1, 0.1);
const STONE_ROUGHNESS = 0.85;
const TUFT_FREQUENCIES = vec3f(11.0, 34.0, 120.0);
// Stone is stained this dark and green around moss.
const STAIN = vec3f(0.5, 0.56, 0.36);

// The share of its length that moss has here. Where the paint fades, it breaks up into tufts.
fn tufts(shell: Shell, pixel: f32) -> f32 {
    let point = shell.grain_and_damp.xyz;
    let sizes = vec3f(octave(point, TUFT_FREQUENCIES.x, pixel).w, octave(point, TUFT_FREQUENCIES.y, pixel).w, octave(point, TUFT_FREQUENCIES.z, pixel).w);
    return smoothstep(0.15, 0.8, shell.normal_and_fur.w + dot(sizes, vec3f(0.3, 0.28, 0.2)));
}

// Tilts `normal` by a height's change over the `steps` to the next pixels across and down.
fn bumped(normal: vec3f, steps: mat2x3f, change: vec2f) -> vec3f {
    let across = cross(steps[1], normal);
    let down = cross(normal, steps[0]);
    let area = dot(steps[0], across);
    return normal - (change.x * across + change.y * down) * (sign(area) / (abs(area) + 1e-20));
}

fn stony(shell: Shell, coat: Coat, plain: Look) -> Look {
    let point = shell.grain_and_damp.xyz / coat.grain;
    let steps = mat2x3f(dpdx(point), dpdy(point));
    let world_steps = mat2x3f(dpdx(shell.position), dpdy(shell.position));
    var look = plain;
    if coat.stone > 0.0 {
        let found = granite(point, sqrt(0.5 * (dot(steps[0], steps[0]) + dot(steps[1], steps[1]))) + 1e-9, coat.veins);
        look.albedo *= mix(vec3f(1.0), mix(found.color, found.moss_color, plain.furriness), coat.stone);
        look.normal = bumped(normalize(plain.normal), world_steps, found.slope * steps * (coat.grain * coat.stone));
    }
    return look;
}

// The colours multiply the paint.
struct Granite {
    color: vec3f,
    moss_color: vec3f,
    slope: vec3f,
}

fn granite(point: vec3f, pixel: f32, veins: f32) -> Granite {
    let lumps = octave(point, LUMP_FREQUENCY, pixel);
    let pits = octave(point, PIT_FREQUENCY, pixel);
    let crumbs = octave(point, CRUMB_FREQUENCY, pixel);
    let mica = octave(point, FLECK_FREQUENCIES.x, pixel);
    let feldspar = octave(point, FLECK_FREQUENCIES.y, pixel);

    // Flecks gather here and there, which still shows when no single one does.
    let gathering = 0.2 * crumbs.w + 0.17 * pits.w;
    let sharp = smoothstep(vec2f(0.1), vec2f(0.4), vec2f(mica.w, feldspar.w));
    let seen = vec2f(noise_visibility(FLECK_FREQUENCIES.x, pixel), noise_visibility(FLECK_FREQUENCIES.y, pixel));
    let flecks = mix(vec2f(1.0), FLECK_SHADES, mix(vec2f(FLECK_SHARE), sharp, seen));
    // A vein runs where broad noise crosses 0. Thinner than a pixel, it grows faint instead.
    let broad = octave(point, VEIN_FREQUENCY, pixel);
    let aside = abs(broad.w + 0.05 * lumps.w + 0.015 * pits.w) / (VEIN_FREQUENCY * length(broad.xyz) + 0.3);
    let width = max(VEIN_WIDTH, 1.5 * pixel);
    let vein = veins * (1.0 - smoothstep(0.0, width, aside)) * (VEIN_WIDTH / width) * smoothstep(-0.5, 0.3, lumps.w);
    let mottle = 1.0 + broad.w * vec3f(0.14, 0.1, 0.05) + 0.17 * lumps.w;
    return Granite(
        mottle * (flecks.x * flecks.y * (1.0 + gathering)) + 1.6 * vein,
        1.0 + lumps.w * vec3f(0.5, 0.3, 0.1) + 0.25 * pits.w,
        mat4x3f(lumps.xyz, pits.xyz, crumbs.xyz, mica.xyz) * SLOPES,
    );
}
