// The methods that adaptive fur is measured against. A plain shell shows only its own slice of the coat.

@fragment
fn cut_out(shell: Shell) -> Fragment {
    let height = shell.bend_and_height.w;
    let outside = length(to_nearest_strand(shell.root_and_cells.xyz)) > shell.strand.x * (1.0 - height);
    let kept = height == 0.0 || !(outside || height > tip_height(shell.normal_and_fur.w));
    if kept == (OUTPUT == DISCARDS) {
        discard;
    }
    return finish(fill_at(shell, height, f32(kept)));
}

@fragment
fn bare_skin(shell: Shell) -> Fragment {
    return finish(fill_of(shell, shell.normal_and_fur.xyz, 1.0, 0.0, 1.0));
}
