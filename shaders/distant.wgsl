// The innermost shell of a creature whose strands are all too small to see. Such triangles are tiny, so
// the coat's average is worked out for each vertex, and a fragment adds only the grain.

struct Distant {
    @builtin(position) clip: vec4f,
    @location(0) root_and_pixel: vec4f,
    @location(1) normal_and_shade: vec4f,
    @location(2) albedo_and_contrast: vec4f,
    @location(3) @interpolate(flat, either) model: f32,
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
        shell.strand.w,
    );
}

@fragment
fn fill_distant(shell: Distant) -> @location(0) vec4f {
    let shade = shell.normal_and_shade.w + shell.albedo_and_contrast.w * grain(shell.root_and_pixel.xyz, shell.root_and_pixel.w);
    return output(light(shell.albedo_and_contrast.rgb * shade, normalize(shell.normal_and_shade.xyz)), 1.0, shell.model);
}
