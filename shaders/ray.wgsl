// The way that a view ray takes through the coat, in the pattern's space.

// A view ray through a shell, seen from the skin. The skin falls away under it as a parabola.
struct Ray {
    root: vec3f,
    up: vec3f,
    // The ray's direction along the skin, and down into it.
    ahead: vec3f,
    facing: f32,
    // A strand's point at h is h²·lean to the side, and cells · (h + h²·sink) above the skin.
    lean: vec3f,
    sink: f32,
    cells: f32,
    height: f32,
    curvature: f32,
}

fn ray_through(shell: Shell) -> Ray {
    let up = normalize(shell.up_and_curvature.xyz);
    let direction = normalize(shell.ray_and_pixel.xyz);
    let bend = shell.bend_and_height.xyz;
    var ray: Ray;
    ray.root = shell.root_and_cells.xyz;
    ray.up = up;
    ray.ahead = direction - up * dot(direction, up);
    ray.facing = max(abs(dot(direction, up)), 0.01);
    ray.cells = max(shell.root_and_cells.w, 1e-3);
    ray.lean = (bend - up * dot(bend, up)) * ray.cells;
    // A strand that curls back down would cross a height twice.
    ray.sink = max(dot(bend, up), -0.48);
    ray.height = shell.bend_and_height.w;
    ray.curvature = max(shell.up_and_curvature.w, 1e-5);
    return ray;
}

// The root of the strand that the ray would meet at `height`, and that height. A ray that leaves the coat
// again without getting so low stops at its lowest point.
fn follow(ray: Ray, height: f32) -> vec4f {
    let rise = ray.height * (1.0 + ray.sink * ray.height);
    let shrink = 1.0 / (1.0 + ray.curvature * ray.cells * rise);
    let level = dot(ray.ahead, ray.ahead) * shrink;
    let curl = 2.0 * ray.curvature * level + 1e-9;
    let steepness = ray.facing * ray.facing;
    let fall = min(ray.cells * (rise - height * (1.0 + ray.sink * height)), steepness / curl);
    let way = 2.0 * fall / (ray.facing + sqrt(max(steepness - curl * fall, 0.0)));
    let risen = rise - fall / ray.cells;
    let reached = 2.0 * risen / (1.0 + sqrt(max(1.0 + 4.0 * ray.sink * risen, 0.0)));
    let across = way * shrink * (ray.ahead - ray.up * (0.5 * ray.curvature * level * way));
    return vec4f(ray.root + across - ray.lean * (reached * reached - ray.height * ray.height), reached);
}

// The whole coat along one ray, on average.
struct Average {
    // Cells that the ray crosses for a unit of height.
    slope: f32,
    // The mean height of a pixel's hits, and its standard deviation from pixel to pixel.
    height: f32,
    spread: f32,
}

fn average(shell: Shell, ray: Ray) -> Average {
    let tip = tip_height(shell.normal_and_fur.w);
    let slope = distance(follow(ray, ray.height + 0.2).xyz, ray.root) / 0.2;
    let height = expect(tip, 0.0, slope * tip, shell.strand.x, 1.0).height;
    // Hits scatter in proportion to their depth, and a pixel averages more of them the wider it is.
    let pixel = shell.ray_and_pixel.w;
    return Average(slope, height, min(0.42 * (tip - height), 0.24) * sqrt(0.08 + 0.13 / max(pixel * pixel, 0.6)));
}
