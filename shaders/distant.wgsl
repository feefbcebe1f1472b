// The innermost shell of a creature whose strands are all too small to see. Such triangles are tiny, so
// the coat's look is worked out for each vertex, and a fragment adds only the grain.

// A vertex stands for the skin some pixels around it. On a tight bend, most of that is seen at this n·v or more,
// even if the vertex itself is on the outline, where only the pale tips show.
const USUAL_FACING = 0.3;
const VERTEX_PIXELS = 4.0;

fn brightness(look: Look) -> f32 {
    return look.shade * dot(look.albedo, vec3f(1.0)) / (1.0 + 0.5 * look.shadow) + 1e-9;
}

// A `Shell` that has been looked at already. Not every driver drops the varyings that a fragment leaves unread.
struct Distant {
    @builtin(position) @invariant clip: vec4f,
    @location(0) root_and_pixel: vec4f,
    @location(1) normal_and_shadow: vec4f,
    @location(2) tangent_and_u: vec4f,
    @location(3) position_and_v: vec4f,
    // Under MSAA, the centroid keeps these within those of the corners.
    @location(4) @interpolate(perspective, centroid) albedo_and_gloss: vec4f,
    @location(5) @interpolate(perspective, centroid) shade_contrast_furriness: vec3f,
    @location(6) @interpolate(flat, either) indices_and_material: vec2u,
    @location(7) previous: vec3f,
    @location(8) grain_and_damp: vec4f,
    // In the world, and with the side that V grows to.
    @location(9) along_u: vec4f,
}

@vertex
fn distant_shell(vertex: Vertex, @builtin(instance_index) instance: u32) -> Distant {
    let shell = lift_inner(vertex, instance);
    var ray = ray_through(shell);
    let least_facing = min(VERTEX_PIXELS * ray.pixel * ray.curvature / view.quality, USUAL_FACING);
    ray.facing = max(ray.facing, least_facing);
    ray.ahead *= min(sqrt(1.0 - ray.facing * ray.facing + 1e-6) / (length(ray.ahead) + 1e-6), 1.0);
    let mean = average(ray);
    let look = look_of(shell, ray, mean.hit);
    let contrast = brightness(look_of(shell, ray, add(mean.hit, mean.spread, 1.0))) / brightness(look) - 1.0;
    let axes = world_from_pattern(shell);
    return Distant(
        shell.clip,
        vec4f(shell.root_and_cells.xyz, ray.pixel),
        vec4f(look.normal, look.shadow),
        vec4f(look.tangent, shell.axis_y_and_u.w),
        vec4f(shell.position, shell.axis_z_and_v.w),
        vec4f(look.albedo, shell.albedo_and_gloss.a),
        vec3f(look.shade, look.shade * contrast, look.furriness),
        vec2u(u32(shell.strand.w), shell.material),
        shell.previous,
        shell.grain_and_damp,
        select(vec4f(), vec4f(axes * shell.along_u.xyz, shell.along_u.w * sign(determinant(axes))), TEXTURED),
    );
}

// All that `fill_of` reads, with the world's axes for the pattern's.
fn shell_of(far: Distant) -> Shell {
    var shell: Shell;
    shell.clip = far.clip;
    shell.up_and_curvature = far.normal_and_shadow;
    shell.albedo_and_gloss = far.albedo_and_gloss;
    shell.strand.w = f32(far.indices_and_material.x);
    shell.position = far.position_and_v.xyz;
    shell.previous = far.previous;
    shell.axis_x_and_shrunk.x = 1.0;
    shell.axis_y_and_u = vec4f(0.0, 1.0, 0.0, far.tangent_and_u.w);
    shell.axis_z_and_v = vec4f(0.0, 0.0, 1.0, far.position_and_v.w);
    shell.along_u = far.along_u;
    shell.material = far.indices_and_material.y;
    shell.grain_and_damp = far.grain_and_damp;
    return shell;
}

@fragment
fn fill_distant(far: Distant) -> Fragment {
    let mean = far.shade_contrast_furriness;
    let shade = mean.x + mean.y * grain(far.root_and_pixel.xyz, far.root_and_pixel.w);
    let look = Look(far.normal_and_shadow.xyz, far.tangent_and_u.xyz, far.albedo_and_gloss.rgb, shade, far.normal_and_shadow.w, mean.z);
    let shell = shell_of(far);
    return finish(fill_of(shell, look, wetness_at(shell), 1.0));
}
