// Filled shells: one invocation follows one view ray, and so shows the strands in the gap below its shell.

fn strands_between(shell: Shell, ray: Ray, start: vec4f, end: vec4f) -> Hit {
    // The midpoint of the way, not of the heights, keeps the strides even where the ray levels out.
    let middle = follow(ray, mix(start.w, end.w, 0.55));
    return march(start, middle, end, ray.up, shell.strand.x, shell.ray_and_pixel.w);
}

fn strand_visibility(shell: Shell) -> f32 {
    return 1.0 - smoothstep(STRAND_FADE.x, STRAND_FADE.y, shell.ray_and_pixel.w);
}

// A strand is lit by the skin at its root. On a curved body, that of a higher hit is turned more to the eye.
// The curvature on record is the skin's sharpest, and a ray seldom runs along that.
fn normal_ahead(shell: Shell, cells: f32) -> vec3f {
    let turn = clamp(0.2 * shell.up_and_curvature.w * cells, -0.3, 0.3);
    let normal = normalize(shell.normal_and_fur.xyz);
    let direction = -to_eye(shell.position);
    return normal + (direction - normal * dot(direction, normal)) * turn;
}

// The innermost shell is opaque, and shows the whole coat, above itself as well as below.
@fragment
fn fill_coat(shell: Shell) -> Fragment {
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
    return finish(fill_of(shell, normal, shade(shell, height), furriness(shell), 1.0));
}

// An outer shell shows the strands between itself and the next shell in.
@fragment
fn fill_gap(shell: Shell) -> Fragment {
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
    return finish(fill_at(shell, hit.height / max(hit.cover, 1e-5), cover));
}
