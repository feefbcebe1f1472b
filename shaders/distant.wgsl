// The innermost shell of a creature whose strands are all too small to see. Such triangles are tiny, so
// the coat's look is worked out for each vertex, and a fragment adds only the grain.

// A vertex stands for the skin some pixels around it. On a tight bend, most of that is seen at this n·v or more,
// even if the vertex itself is on the outline, where only the pale tips show.
const USUAL_FACING = 0.3;
const VERTEX_PIXELS = 4.0;

fn brightness(look: Look) -> f32 {
    return look.shade * dot(look.albedo, vec3f(1.0)) / (1.0 + 0.5 * look.shadow) + 1e-9;
}

@vertex
fn distant_shell(vertex: Vertex, @builtin(instance_index) instance: u32) -> Shell {
    var shell = lift_inner(vertex, instance);
    var ray = ray_through(shell);
    let least_facing = min(VERTEX_PIXELS * ray.pixel * ray.curvature / view.quality, USUAL_FACING);
    ray.facing = max(ray.facing, least_facing);
    ray.ahead *= min(sqrt(1.0 - ray.facing * ray.facing + 1e-6) / (length(ray.ahead) + 1e-6), 1.0);
    let mean = average(ray);
    let look = look_of(shell, ray, mean.hit);
    let contrast = brightness(look_of(shell, ray, add(mean.hit, mean.spread, 1.0))) / brightness(look) - 1.0;
    shell.normal_and_fur = vec4f(look.normal, 0.0);
    shell.bend_and_height = vec4f(look.tangent, ray.height);
    shell.ray_and_pixel.w = look.shadow;
    shell.albedo_and_gloss = vec4f(look.albedo, shell.albedo_and_gloss.a);
    shell.extra = vec4f(look.shade, look.shade * contrast, ray.pixel, look.furriness);
    return shell;
}

@fragment
fn fill_distant(shell: Shell) -> Fragment {
    let shade = shell.extra.x + shell.extra.y * grain(shell.root_and_cells.xyz, shell.extra.z);
    let look = Look(shell.normal_and_fur.xyz, shell.bend_and_height.xyz, shell.albedo_and_gloss.rgb, shade, shell.ray_and_pixel.w, shell.extra.w);
    return finish(fill_of(shell, look, wetness_at(shell), 1.0));
}
