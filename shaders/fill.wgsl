// The fragment stages. A filled shell follows its view ray through the coat, so that it shows the strands
// in the gap below it; a plain shell shows only its own slice.

// Single strands give way to their average between these pixel widths, in cells.
const STRAND_FADE = vec2f(0.8, 1.6);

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

fn strands_between(shell: Shell, ray: Ray, start: vec4f, end: vec4f) -> Hit {
    // The midpoint of the way, not of the heights, keeps the strides even where the ray levels out.
    let middle = follow(ray, mix(start.w, end.w, 0.55));
    return march(start, middle, end, ray.up, shell.strand.x, shell.ray_and_pixel.w);
}

fn strand_visibility(shell: Shell) -> f32 {
    return 1.0 - smoothstep(STRAND_FADE.x, STRAND_FADE.y, shell.ray_and_pixel.w);
}

fn lit(shell: Shell, height: f32) -> vec3f {
    // Skin is dark under fur, and plain where it is bald.
    let furry = smoothstep(0.0, 0.05, shell.normal_and_fur.w) * f32(shell.root_and_cells.w > 0.0);
    let shade = mix(1.0, mix(shell.strand.y, shell.strand.z, height), furry);
    return light(shell.albedo * shade, normalize(shell.normal_and_fur.xyz));
}

// The innermost shell is opaque, and shows the whole coat, above itself as well as below.
@fragment
fn fill_coat(shell: Shell) -> @location(0) vec4f {
    let ray = ray_through(shell);
    let thickness = shell.strand.x;
    let pixel = shell.ray_and_pixel.w;
    let tip = tip_height(shell.normal_and_fur.w);
    let upper = follow(ray, ray.height + 0.2);
    let slope = distance(upper.xyz, ray.root) / 0.2;
    let mean = expect(tip, 0.0, slope * tip, thickness, 1.0).height;
    var height = mean;

    let visibility = strand_visibility(shell);
    if visibility > 0.0 {
        // Samples go where hits are likely: past the sparse tips, and not under a coat already solid.
        let solid = pow(PI / 9.0 * thickness * thickness * (slope + 4.0 * thickness), -1.0 / 3.0);
        let start = follow(ray, clamp(1.0 - 0.22 * solid, 0.5 * tip, tip));
        let end = follow(ray, max(max(1.0 - solid, 0.0), start.w - f32(view.samples) * CELLS_PER_SAMPLE / (slope + 1e-3)));
        let under = expect(end.w, 0.0, slope * end.w, thickness, 0.0);
        height = mix(mean, over(strands_between(shell, ray, start, end), under).height, visibility);
    }
    // Hits spread in proportion to their depth, and a pixel averages more of them the wider it is.
    let spread = min(0.42 * (tip - mean), 0.24) * sqrt(0.11 + 0.2 / max(pixel * pixel, 0.6));
    height += grain(ray.root, pixel) * spread * sqrt(1.0 - visibility * visibility);
    return vec4f(lit(shell, height), 1.0);
}

// An outer shell shows the strands between itself and the next shell in, premultiplied.
@fragment
fn fill_gap(shell: Shell) -> @location(0) vec4f {
    let ray = ray_through(shell);
    let start = vec4f(ray.root, ray.height);
    let end = follow(ray, shell.floor_need_presence.x);
    var hit = expect(start.w, end.w, distance(start.xyz, end.xyz), shell.strand.x, 0.0);
    let visibility = strand_visibility(shell);
    if visibility > 0.0 {
        let strands = strands_between(shell, ray, start, end);
        hit = Hit(mix(hit.cover, strands.cover, visibility), mix(hit.height, strands.height, visibility));
    }
    // The shell's far side is not drawn, and the ray meets as much on its way out as on its way in.
    hit = over(hit, hit);
    let cover = hit.cover * saturate(shell.floor_need_presence.y) * shell.floor_need_presence.z;
    return vec4f(lit(shell, hit.height / max(hit.cover, 1e-5)) * cover, cover);
}

@fragment
fn cut_out(shell: Shell) -> @location(0) vec4f {
    let height = shell.bend_and_height.w;
    let outside = length(to_nearest_strand(shell.root_and_cells.xyz)) > shell.strand.x * (1.0 - height);
    if height > 0.0 && (outside || height > tip_height(shell.normal_and_fur.w)) {
        discard;
    }
    return vec4f(lit(shell, height), 1.0);
}

@fragment
fn bare_skin(shell: Shell) -> @location(0) vec4f {
    return vec4f(light(shell.albedo, normalize(shell.normal_and_fur.xyz)), 1.0);
}
