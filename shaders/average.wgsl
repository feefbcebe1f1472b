// The coat where its strands and clumps are too small to see: its average, and a grain in their place.

// A strand leans more towards its tip. Its slope is taken about where rays meet it.
const USUAL_HEIGHT = 0.7;

// The whole coat along one ray, on average.
struct Average {
    // Cells that the ray crosses for a unit of height.
    slope: f32,
    hit: Hit,
    // One standard deviation from pixel to pixel.
    spread: Hit,
}

fn average(ray: Ray) -> Average {
    let back = ray.ahead * (way_to(ray, ray.height + 0.2) * shrink_of(ray) / 0.2) - ray.lean * (2.0 * USUAL_HEIGHT * ray.tip);
    let slope = length(back);
    let height = expect(ray.cones, ray.tip, 0.0, slope * ray.tip, 1.0).height;
    let outward = back * (ray.near_side / (slope + 1.0));
    // Hits scatter in proportion to their depth, and a pixel averages more of them the wider it is.
    let share = sqrt(0.08 + 0.13 / max(ray.pixel * ray.pixel, 0.6));
    let scatter = min(0.42 * (min(ray.tip, ray.cones.apex) - height), 0.24);
    return Average(slope, Hit(1.0, height, 0.0, outward), Hit(0.0, scatter * share, 0.35 * share, vec3f()));
}

// White noise of unit variance on a grid.
fn speckle(point: vec3f) -> f32 {
    let cell = bitcast<vec3u>(vec3i(floor(point)));
    let seed = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca77u) ^ (cell.z * 0xc2b2ae3du);
    return f32(bitcast<i32>((seed ^ (seed >> 15)) * 0x2c1b3c6du)) * (sqrt(3.0) / 2147483648.0);
}

// Noise of unit variance and about a pixel wide that sticks to the skin.
fn grain(root: vec3f, pixel: f32) -> f32 {
    let octave = log2(max(pixel, 1e-3));
    let fine = root * exp2(-floor(octave));
    let coarse = fract(octave);
    return sqrt(1.0 - coarse) * speckle(fine) + sqrt(coarse) * speckle(fine * 0.5);
}
