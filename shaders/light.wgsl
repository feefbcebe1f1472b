// Colour: darker towards the roots, under a sun and a sky over a ground. Fur this rough is all but matte.

fn light(albedo: vec3f, normal: vec3f) -> vec3f {
    if OUTPUT >= SHELLS {
        // Just enough to show the shape, so that colours still match the legend.
        return albedo * (0.85 + 0.15 * normal.y);
    }
    let ambient = mix(view.ground, view.sky, 0.5 + 0.5 * normal.y);
    return albedo * (ambient + view.sun * max(dot(normal, view.to_sun), 0.0));
}

// Bald skin is not darkened, and the shortest fur hardly.
fn shade(shell: Shell, height: f32) -> f32 {
    let furry = smoothstep(0.0, 0.2, shell.normal_and_fur.w) * f32(shell.root_and_cells.w > 0.0 && OUTPUT < SHELLS);
    return mix(1.0, mix(shell.strand.y, shell.strand.z, saturate(height)), furry);
}

fn lit(shell: Shell, height: f32) -> vec3f {
    return light(shell.albedo * shade(shell, height), normalize(shell.normal_and_fur.xyz));
}
