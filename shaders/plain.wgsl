// The methods that adaptive fur is measured against. A plain shell shows only its own slice of the coat.

@fragment
fn cut_out(shell: Shell) -> @location(0) vec4f {
    let height = shell.bend_and_height.w;
    let outside = length(to_nearest_strand(shell.root_and_cells.xyz)) > shell.strand.x * (1.0 - height);
    let kept = height == 0.0 || !(outside || height > tip_height(shell.normal_and_fur.w));
    if kept == (OUTPUT == DISCARDS) {
        discard;
    }
    return output(lit(shell, height), f32(kept), shell.strand.w);
}

@fragment
fn bare_skin(shell: Shell) -> @location(0) vec4f {
    return output(light(shell.albedo, normalize(shell.normal_and_fur.xyz)), 1.0, shell.strand.w);
}
