// Reads the counting pass's texture: adds it up, or shows it as a heat map.

// One model's fragments, and the whole picture's pixels.
struct Sums {
    shaded: atomic<u32>,
    kept: atomic<u32>,
    samples: atomic<u32>,
    covered: atomic<u32>,
    peak: atomic<u32>,
}

// The counted model's fragments shaded, fragments kept and samples taken; then all models' fragments shaded.
@group(0) @binding(0) var counts: texture_2d<f32>;
@group(0) @binding(1) var<uniform> counted_model: u32;
@group(0) @binding(2) var<storage, read_write> sums: array<Sums>;

// One invocation adds up one column of pixels.
@compute @workgroup_size(GROUP_SIZE)
fn add_up(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(counts);
    var own = vec3u();
    var covered = 0u;
    var peak = 0u;
    for (var y = 0u; y < size.y && id.x < size.x; y++) {
        let count = vec4u(textureLoad(counts, vec2u(id.x, y), 0));
        own += count.rgb;
        covered += min(count.a, 1);
        peak = max(peak, count.a);
    }
    atomicAdd(&sums[counted_model].shaded, own.r);
    atomicAdd(&sums[counted_model].kept, own.g);
    atomicAdd(&sums[counted_model].samples, own.b);
    atomicAdd(&sums[counted_model].covered, covered);
    atomicMax(&sums[counted_model].peak, peak);
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover_viewport(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index & 1), f32(index >> 1)) * 2.0;
    return Corner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.5, 1.0), uv);
}

@fragment
fn heat_map(corner: Corner) -> @location(0) vec4f {
    let pixel = vec2u(corner.uv * vec2f(textureDimensions(counts)));
    return vec4f(doubling_scale(textureLoad(counts, pixel, 0).a), 1.0);
}
