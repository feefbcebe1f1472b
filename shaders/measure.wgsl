// One workgroup takes one coat that has changed. It casts rays through the coat's definition, and finds the plain
// cones that rays would meet at the same heights. So every coat keeps its tone at every distance.

// The tangents of the angles that rays are cast at.
const LEANS = vec4f(0.3, 0.9, 2.0, 5.0);
const RAYS_EACH = 8u;
// Slices of the coat for each cell of strands that a ray crosses, and the fewest and most.
const SLICES_PER_CELL = 3.0;
const SLICES = vec2f(48.0, 160.0);
// What is tried, in even ratios. Each invocation tries one apex.
const APEXES = vec2f(0.15, 4.0);
const THICKNESSES = vec2f(0.02, 4.0);
const THICKNESS_STEPS = 128u;

@group(0) @binding(22) var<storage, read_write> new_profiles: array<Profile>;

var<workgroup> sums: array<mat2x4f, GROUP_SIZE>;
// The least error in the high bits, and what gave it in the low.
var<workgroup> best_fit: atomic<u32>;

// The exposure of what a ray hits, and how far that is to the near side of its clump.
fn cast_ray(coat: Coat, slope: f32, seed: u32) -> vec2f {
    let on_skin = vec2f(chance(4 * seed), chance(4 * seed + 1)) * 200.0;
    let angle = 2.0 * PI * chance(4 * seed + 2);
    let back = vec3f(cos(angle), sin(angle), 0.0);
    let flat = in_uv_space(coat);
    let start = vec3f(on_skin, 0.0);
    let frame = mat3x3f(select(SLANT * start, start, flat), select(SLANT * back, back, flat), select(SLANT[2], vec3f(0.0, 0.0, 1.0), flat));
    let slices = clamp(SLICES_PER_CELL * slope * max(coat.clump_strands, 1.0), SLICES.x, SLICES.y);
    var hit = Hit();
    for (var height = 1.0 - chance(4 * seed + 3) / slices; height > 0.0 && hit.cover == 0.0; height -= 1.0 / slices) {
        hit = slice(coat, frame[0] + frame[1] * slope * height, frame[2], height);
    }
    return vec2f(exposure_at(coat, hit.height), dot(hit.outward, frame[1]) * (slope + 1.0) / slope);
}

fn candidate(index: u32) -> Cones {
    let shares = vec2f(f32(index / GROUP_SIZE) / f32(THICKNESS_STEPS), f32(index % GROUP_SIZE) / f32(GROUP_SIZE));
    return Cones(THICKNESSES.x * pow(THICKNESSES.y / THICKNESSES.x, shares.x), APEXES.x * pow(APEXES.y / APEXES.x, shares.y));
}

@compute @workgroup_size(GROUP_SIZE)
fn measure(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let coat = coats[group.x];
    let changed = u32(coat.stamp != new_profiles[group.x].stamp && coat.kind != PLAIN);
    let slopes = LEANS * max(coat.length * coat.density, 0.5);
    var own = mat2x4f();
    for (var ray = 0u; ray < 4 * RAYS_EACH * changed; ray++) {
        let found = cast_ray(coat, slopes[ray % 4], 1 + ray * GROUP_SIZE + thread);
        own[0][ray % 4] += found.x;
        own[1][ray % 4] += found.y;
    }
    sums[thread] = own;
    atomicStore(&best_fit, NONE);
    workgroupBarrier();

    var mean = mat2x4f();
    for (var i = 0u; i < GROUP_SIZE * changed; i++) {
        mean += sums[i] * (1.0 / f32(RAYS_EACH * GROUP_SIZE));
    }
    let heights = pow(mean[0], vec4f(coat.spread / coat.shade_exponent));
    for (var index = thread; index < THICKNESS_STEPS * GROUP_SIZE * changed; index += GROUP_SIZE) {
        var misses: vec4f;
        for (var i = 0; i < 4; i++) {
            misses[i] = expect(candidate(index), 1.0, 0.0, slopes[i], 1.0).height - heights[i];
        }
        atomicMin(&best_fit, (u32(min(length(misses), 1.0) * 32768.0) << 16) | index);
    }
    workgroupBarrier();
    if thread == 0 && changed != 0 {
        let cones = candidate(atomicLoad(&best_fit) & 0xffff);
        new_profiles[group.x] = Profile(cones.thickness, cones.apex, dot(mean[1], vec4f(0.0, 0.3, 0.4, 0.3)), coat.stamp);
    }
}
