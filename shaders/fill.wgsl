// The fragment stages. A filled shell follows its view ray through the coat, so that it shows the strands
// in the gap below it; a plain shell shows only its own slice.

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

// Bald skin is not darkened, and the shortest fur hardly.
fn shade(shell: Shell, height: f32) -> f32 {
    let furry = smoothstep(0.0, 0.2, shell.normal_and_fur.w) * f32(shell.root_and_cells.w > 0.0);
    return mix(1.0, mix(shell.strand.y, shell.strand.z, height), furry);
}

fn lit(shell: Shell, height: f32) -> vec3f {
    return light(shell.albedo * shade(shell, height), normalize(shell.normal_and_fur.xyz));
}

// A strand is lit by the skin at its root. On a curved body, that of a higher hit is turned more to the eye.
// The curvature on record is the skin's sharpest, and a ray seldom runs along that.
fn normal_ahead(shell: Shell, cells: f32) -> vec3f {
    let turn = clamp(0.3 * shell.up_and_curvature.w * cells, -0.3, 0.3);
    let normal = normalize(shell.normal_and_fur.xyz);
    let direction = normalize(mix(view.forward, shell.position, view.perspective));
    return normalize(normal + (direction - normal * dot(direction, normal)) * turn);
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
    return Average(slope, height, min(0.42 * (tip - height), 0.24) * sqrt(0.11 + 0.2 / max(pixel * pixel, 0.6)));
}

// The innermost shell is opaque, and shows the whole coat, above itself as well as below.
@fragment
fn fill_coat(shell: Shell) -> @location(0) vec4f {
    let ray = ray_through(shell);
    let mean = average(shell, ray);
    let visibility = strand_visibility(shell);
    var height = mean.height + grain(ray.root, shell.ray_and_pixel.w) * mean.spread * sqrt(1.0 - visibility * visibility);
    if visibility > 0.0 {
        let thickness = shell.strand.x;
        let tip = tip_height(shell.normal_and_fur.w);
        // Samples go where hits are likely: past the sparse tips, and not under a coat already solid.
        let solid = pow(PI / 9.0 * thickness * thickness * (mean.slope + 4.0 * thickness), -1.0 / 3.0);
        let start = follow(ray, clamp(1.0 - 0.22 * solid, 0.5 * tip, tip));
        let span = f32(view.samples) * CELLS_PER_SAMPLE / (mean.slope + 1e-3);
        let end = follow(ray, max(max(1.0 - solid, 0.0), start.w - span));
        let under = expect(end.w, 0.0, mean.slope * end.w, thickness, 0.0);
        height += visibility * (over(strands_between(shell, ray, start, end), under).height - mean.height);
    }
    let normal = normal_ahead(shell, mean.slope * (mean.height - height));
    return vec4f(light(shell.albedo * shade(shell, height), normal), 1.0);
}

// The innermost shell of a creature whose strands are all too small to see.
struct Distant {
    @builtin(position) clip: vec4f,
    @location(0) root_and_pixel: vec4f,
    @location(1) normal_and_shade: vec4f,
    @location(2) albedo_and_contrast: vec4f,
}

@vertex
fn distant_shell(vertex: Vertex, @builtin(instance_index) instance: u32) -> Distant {
    let shell = lift_inner(vertex, instance);
    let mean = average(shell, ray_through(shell));
    let tone = shade(shell, mean.height);
    return Distant(
        shell.clip,
        vec4f(shell.root_and_cells.xyz, shell.ray_and_pixel.w),
        vec4f(shell.normal_and_fur.xyz, tone),
        vec4f(shell.albedo, shade(shell, mean.height + mean.spread) - tone),
    );
}

@fragment
fn fill_distant(shell: Distant) -> @location(0) vec4f {
    let shade = shell.normal_and_shade.w + shell.albedo_and_contrast.w * grain(shell.root_and_pixel.xyz, shell.root_and_pixel.w);
    return vec4f(light(shell.albedo_and_contrast.rgb * shade, normalize(shell.normal_and_shade.xyz)), 1.0);
}

// An outer shell shows the strands between itself and the next shell in, premultiplied.
@fragment
fn fill_gap(shell: Shell) -> @location(0) vec4f {
    let ray = ray_through(shell);
    let start = vec4f(ray.root, ray.height);
    let end = follow(ray, shell.floor_need_presence.x);
    let visibility = strand_visibility(shell);
    // Some pixels hold more strands than others, which keeps the outline ragged when no single one shows.
    let luck = 1.0 + 0.8 * grain(end.xyz, 1.5 * shell.ray_and_pixel.w);
    var hit = expect(start.w, end.w, max(luck, 0.0) * distance(start.xyz, end.xyz), shell.strand.x, 0.0);
    if visibility > 0.0 {
        let strands = strands_between(shell, ray, start, end);
        hit = Hit(mix(hit.cover, strands.cover, visibility), mix(hit.height, strands.height, visibility));
    }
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
