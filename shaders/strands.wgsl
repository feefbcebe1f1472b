// What a stretch of a view ray meets in the coat: single strands up close, and their average from afar.
// A strand is a cone: at height h it fills a ball of radius thickness · (1 - h) around its place in the pattern.

@group(0) @binding(21) var pattern: texture_3d<u32>;

// The longest step that still visits the cell of nearly every strand that a ray touches.
const CELLS_PER_SAMPLE = 0.8;
// A sample sees only its nearest strand, so a wider pixel cannot be filtered from it.
const WIDEST_FILTER = 0.6;

// The reference's shells step over some thin strands. With this share of them, the average has its tone.
const SIDEWAYS_SHARE = 0.68;

// What was hit: how much of the pixel, and that times the mean height of the hits.
struct Hit {
    cover: f32,
    height: f32,
}

fn over(front: Hit, back: Hit) -> Hit {
    let rest = 1.0 - front.cover;
    return Hit(front.cover + rest * back.cover, front.height + rest * back.height);
}

fn to_nearest_strand(point: vec3f) -> vec3f {
    samples_taken += 1.0;
    let texel = floor(point * TEXELS_PER_CELL);
    let stored = textureLoad(pattern, vec3i(texel) & vec3i(PATTERN_SIDE - 1), 0).x;
    let steps = bitcast<vec3i>(vec3u(stored) << vec3u(24, 16, 8)) >> vec3u(24);
    return (texel / TEXELS_PER_CELL - point) + vec3f(steps) / STEPS_PER_CELL;
}

// The average over all rays that fall from `top` to `bottom` while crossing `cells` sideways.
// `entering` is 1 for rays that come from outside the coat, and so can land on the cropped end of a strand.
fn expect(top: f32, bottom: f32, cells: f32, thickness: f32, entering: f32) -> Hit {
    let way = vec4f(0.17, 0.5, 0.83, 1.0);
    let first = 1.0 - top;
    let sunk = first + way * (top - bottom);
    // Optical depth: the volume that the strands' balls sweep along the way, there being one to a cell.
    let sideways = SIDEWAYS_SHARE * cells * way * (first * first + sunk * (first + sunk));
    let end_on = 4.0 * thickness * (sunk * sunk * sunk - (1.0 - entering) * first * first * first);
    let depth = PI / 3.0 * thickness * thickness * (sideways + end_on);
    // exp(-depth), to within 0.01.
    let clear = 1.0 / (1.0 + depth * (1.0 + depth * (0.46 + 0.27 * depth)));
    let cover = 1.0 - clear.w;
    return Hit(cover, cover * top - (top - bottom) * (dot(clear.xyz, vec3f(1.0 / 3.0)) - clear.w));
}

// Follows the parabola through three points, each a place in the pattern and a height. Every sample names a
// strand, whose share of the pixel then follows from geometry: no steps show, and edges are smooth.
fn march(start: vec4f, middle: vec4f, end: vec4f, up: vec3f, thickness: f32, pixel: f32) -> Hit {
    let cells = distance(start.xyz, middle.xyz) + distance(middle.xyz, end.xyz);
    let samples = clamp(ceil(cells / CELLS_PER_SAMPLE), 1.0, f32(view.samples));
    let turn = 4.0 * (start + end - 2.0 * middle) / (samples * samples);
    var stride = (end - start) / samples - 0.5 * (samples - 1.0) * turn;
    var point = start + 0.5 * stride - 0.125 * turn;
    let sharpness = 1.0 / clamp(pixel, 1e-3, WIDEST_FILTER);

    var hit = Hit();
    // The last strand seen, and its cover: two samples in a row often name the same.
    var last = vec4f();
    for (var done = 0.5; done < samples && hit.cover < 0.96; done += 1.0) {
        let to_strand = to_nearest_strand(point.xyz);
        let per_cell = inverseSqrt(dot(stride.xyz, stride.xyz) + 1e-6);
        // The nearest approach, in strides. A cone is wider lower down, which matters to a steep ray.
        let nearest = (dot(to_strand, stride.xyz) - 0.15 * stride.w) * per_cell * per_cell;
        let along = clamp(nearest, max(-done, -1.5), min(samples - done, 1.5));
        let miss = to_strand - along * stride.xyz;
        let height = point.w + along * stride.w;
        // The skin cuts the ball off-centre, and leaves a smaller disc.
        let sunk = dot(miss, up) * dot(miss, up);
        let radius = thickness * (1.0 - height);
        let width = sqrt(max(radius * radius - sunk, 0.0));
        let aside = sqrt(max(dot(miss, miss) - sunk, 0.0));
        let cover = saturate(min((width - aside) * sharpness + 0.5, 2.0 * width * sharpness));

        let strand = point.xyz + to_strand;
        let known = select(0.0, last.w, dot(abs(strand - last.xyz), vec3f(1.0)) < 0.01);
        let gain = max(cover - known, 0.0) / max(1.0 - known, 1e-3);
        let entry = height - stride.w * per_cell * 0.8 * width;
        hit = over(hit, Hit(gain, gain * min(entry, min(start.w, max(1.0 - length(miss) / thickness, height)))));
        last = vec4f(strand, max(cover, known));
        point += stride + 0.5 * turn;
        stride += turn;
    }
    return hit;
}

// White noise of unit variance on a grid.
fn speckle(point: vec3f) -> f32 {
    let cell = bitcast<vec3u>(vec3i(floor(point)));
    let seed = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca77u) ^ (cell.z * 0xc2b2ae3du);
    return f32(bitcast<i32>((seed ^ (seed >> 15)) * 0x2c1b3c6du)) * (sqrt(3.0) / 2147483648.0);
}

// Noise of unit variance and about a pixel wide that sticks to the skin, in place of strands too small to see.
fn grain(root: vec3f, pixel: f32) -> f32 {
    let octave = log2(max(pixel, 1e-3));
    let fine = root * exp2(-floor(octave));
    let coarse = fract(octave);
    return sqrt(1.0 - coarse) * speckle(fine) + sqrt(coarse) * speckle(fine * 0.5);
}
