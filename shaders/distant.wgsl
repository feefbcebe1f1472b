// The innermost shell of a creature whose strands are all too small to see. Such triangles are tiny, so
// the coat's average is worked out for each vertex, and a fragment adds only the grain.

@vertex
fn distant_shell(vertex: Vertex, @builtin(instance_index) instance: u32) -> Shell {
    var shell = lift_inner(vertex, instance);
    let mean = average(shell, ray_through(shell));
    let tone = shade(shell, mean.height);
    shell.distant = vec4f(tone, shade(shell, mean.height + mean.spread) - tone, shell.ray_and_pixel.w, furriness(shell));
    return shell;
}

@fragment
fn fill_distant(shell: Shell) -> Fragment {
    let shade = shell.distant.x + shell.distant.y * grain(shell.root_and_cells.xyz, shell.distant.z);
    return finish(fill_of(shell, shell.normal_and_fur.xyz, shade, shell.distant.w, 1.0));
}
