// A coat's maps, and the patterns that lie in UV space.

@group(0) @binding(24) var maps: texture_2d_array<f32>;

// The length, the density, and the comb along U and V.
fn groom_maps(coat: Coat, uv: vec2f) -> vec4f {
    let point = fract(uv) * f32(MAP_SIDE) - 0.5;
    let first = vec2i(floor(point));
    let at = vec4i(first, first + 1) & vec4i(i32(MAP_SIDE) - 1);
    let top = mix(textureLoad(maps, at.xy, coat.layers.y, 0), textureLoad(maps, at.zy, coat.layers.y, 0), fract(point.x));
    let bottom = mix(textureLoad(maps, at.xw, coat.layers.y, 0), textureLoad(maps, at.zw, coat.layers.y, 0), fract(point.x));
    let texel = mix(top, bottom, fract(point.y));
    return vec4f(texel.xy, (texel.zw * 255.0 - 128.0) / 127.0);
}

fn square_luck(square: vec2f) -> f32 {
    let bits = bitcast<vec2u>(vec2i(square));
    return chance((bits.x * 0x9e3779b1u) ^ (bits.y * 0x85ebca77u));
}

// The height of a square of the UV grid: the user's, or a random one.
fn square_height(coat: Coat, square: vec2f) -> f32 {
    let period = max(vec2f(coat.period), vec2f(1.0));
    let texel = fract((square + 0.5) / period) * min(period, vec2f(f32(MAP_SIDE)));
    let painted = textureLoad(maps, vec2u(texel), coat.layers.x, 0).r;
    return select(painted, 1.0 - coat.uneven * fract(square_luck(square) * 113.7), coat.period.x == 0);
}

fn nearest_square(coat: Coat, point: vec2f) -> Cell {
    samples_taken += 1.0;
    let square = floor(point);
    if coat.pattern == UV_CELLS {
        return Cell(vec3f(square + 0.5 - point, 0.0), square_height(coat, square), square_luck(square));
    }
    // A relief is a strand that is always underfoot.
    let corner = floor(point - 0.5);
    let share = point - 0.5 - corner;
    let left = vec2f(square_height(coat, corner), square_height(coat, corner + vec2f(0.0, 1.0)));
    let right = vec2f(square_height(coat, corner + vec2f(1.0, 0.0)), square_height(coat, corner + 1.0));
    let edges = mix(left, right, share.x);
    return Cell(vec3f(), mix(edges.x, edges.y, share.y), square_luck(square));
}
