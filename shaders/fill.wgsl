// Filled shells and fins: one invocation follows one view ray, and so shows the strands along a stretch of it.

// A skimming ray goes in and out again, and lingers low: it meets this many times the strands of a straight fall.
const FIN_DENSITY = 1.8;
// Between these covers, a fin's samples move from the middle of the ray's way to the front.
const FIN_DENSE = vec2f(0.4, 0.95);
// For any but a plain coat, the cones are only a likeness, and the search goes this much of the way to all heights.
const LOOSE = 0.7;
// The share of the skin's turn that a hit's light follows.
const TURN = 0.7;

fn strand_visibility(ray: Ray) -> f32 {
    return 1.0 - smoothstep(STRAND_FADE.x, STRAND_FADE.y, ray.pixel * select(1.0, shrink_of(ray), ray.skims));
}

// Some pixels hold more strands than others, which keeps the outline ragged when no single one shows.
fn raggedness(ray: Ray, root: vec3f) -> f32 {
    return max(1.0 + 0.8 * grain(root, 1.5 * ray.pixel), 0.0);
}

// A strand is lit by the skin at its root. On a curved body, that of a higher hit is turned more to the eye.
fn lit_ahead(shell: Shell, ray: Ray, hit: Hit) -> Look {
    let turn = clamp(TURN * curl_of(ray) * way_to(ray, hit.height), -0.7, 0.7);
    let normal = normalize(shell.normal_and_fur.xyz);
    let direction = -to_eye(shell.position);
    var look = look_of(shell, ray, hit);
    look.normal += (direction - normal * dot(direction, normal)) * turn;
    return look;
}

// The innermost shell is opaque, and shows the whole coat, above itself as well as below.
@fragment
fn fill_coat(shell: Shell) -> Fragment {
    let wetness = wetness_at(shell);
    let ray = wet_ray_through(shell, wetness.amount);
    let mean = average(ray);
    let visibility = strand_visibility(ray);
    var hit = mean.hit;
    if visibility > 0.0 {
        // Samples go where hits are likely: past the sparse tips, and not under a coat already solid.
        let thickness = ray.cones.thickness;
        let solid = pow(PI / 9.0 * thickness * thickness * (mean.slope + 4.0 * thickness), -1.0 / 3.0);
        let span = f32(view.samples) * CELLS_PER_SAMPLE / (mean.slope + 1e-3);
        var highest = ray.cones.apex - 0.22 * solid;
        var lowest = ray.cones.apex - solid;
        if KIND >= STYLED && ray.coat.kind != PLAIN {
            let doubt = select(LOOSE, 1.0, ray.coat.kind == MAPPED);
            highest = min(mix(highest, 1.0, doubt), mean.hit.height + 0.5 * span);
            lowest *= 1.0 - doubt;
        }
        let top = clamp(highest, 0.3 * ray.tip, ray.tip);
        let ways = vec2f(way_to(ray, top), way_to(ray, max(max(lowest, 0.0), top - span)));
        let end = point_along(ray, ways.y);
        let strands = march(ray, point_along(ray, ways.x), point_along(ray, 0.5 * (ways.x + ways.y)), end);
        var under = expect(ray.cones, end.w, 0.0, mean.slope * end.w, 0.0);
        under.cover = 1.0;
        hit = blend(hit, over(strands, under), visibility);
    }
    hit = add(hit, mean.spread, grain(ray.root, ray.pixel) * sqrt(1.0 - visibility * visibility));
    return finish(fill_of(shell, lit_ahead(shell, ray, hit), wetness, 1.0));
}

// An outer shell shows the strands between itself and the next shell in. A fin shows all that a ray meets as it
// skims the body. It looks at those around the ray's lowest point or, in a dense coat, where the ray goes in.
@fragment
fn fill_gap(shell: Shell) -> Fragment {
    let wetness = wetness_at(shell);
    var ray = wet_ray_through(shell, wetness.amount);
    ray.skims = true;
    let is_fin = shell.extra.w > 0.5;
    ray.facing = select(ray.facing, -dot(normalize(shell.ray_and_pixel.xyz), ray.up), is_fin);
    let top = select(ray.height, max(ray.tip, ray.height + 1e-3), is_fin);
    let first = way_to(ray, top);
    let deepest = select(way_to(ray, shell.extra.x / ray.kept), ray.facing / curl_of(ray), is_fin);
    let bottom = point_along(ray, deepest);
    let stretch = (deepest - first) * select(1.0, 2.0, is_fin);
    let cells = distance(point_along(ray, first).xyz, bottom.xyz) * select(1.0, FIN_DENSITY, is_fin);
    var hit = expect(ray.cones, top, bottom.w, cells * raggedness(ray, bottom.xyz), 0.0);

    let visibility = strand_visibility(ray);
    if visibility > 0.0 {
        let dense = select(0.0, smoothstep(FIN_DENSE.x, FIN_DENSE.y, hit.cover), is_fin);
        let window = select(stretch, min(stretch, f32(view.samples) * CELLS_PER_SAMPLE / shrink_of(ray)), is_fin);
        let center = max(mix(first + 0.5 * stretch, way_to(ray, mean_of(hit).height), dense), first + 0.5 * window);
        let strands = march(ray, point_along(ray, center - 0.5 * window), point_along(ray, center), point_along(ray, center + 0.5 * window));
        hit = blend(hit, over(strands, add(Hit(), hit, dense * (1.0 - window / max(stretch, 1e-6)))), visibility);
    }
    return finish(fill_of(shell, lit_ahead(shell, ray, mean_of(hit)), wetness, hit.cover * saturate(shell.extra.y) * shell.extra.z));
}
