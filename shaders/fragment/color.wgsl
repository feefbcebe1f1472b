// One colour, blended by its cover.

struct Fragment {
    @location(0) color: vec4f,
}

fn finish(fill: Fill) -> Fragment {
    return Fragment(color_of(fill) * select(fill.cover, 1.0, COUNTING));
}
