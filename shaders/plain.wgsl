// The methods that adaptive fur is measured against. A plain shell shows only its own slice of the coat.

@fragment
fn cut_out(shell: Shell) -> Fragment {
    let wetness = wetness_at(shell);
    let ray = wet_ray_through(shell, wetness.amount);
    var hit = slice(ray.coat, ray.root, ray.up, ray.height);
    hit.cover = f32(ray.height == 0.0 || (hit.cover > 0.0 && ray.height <= ray.tip));
    let fill = fill_of(shell, look_of(shell, ray, hit), wetness, hit.cover);
    if (hit.cover > 0.0) == (OUTPUT == DISCARDS) {
        discard;
    }
    return finish(fill);
}

@fragment
fn bare_skin(shell: Shell) -> Fragment {
    return finish(fill_of(shell, bald_look(shell), wetness_at(shell), 1.0));
}
