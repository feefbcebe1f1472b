// One opaque colour, on as many of the pixel's samples as the fragment covers.

struct Fragment {
    @location(0) color: vec4f,
    @builtin(sample_mask) samples: u32,
}

fn finish(fill: Fill) -> Fragment {
    let fragment = Fragment(color_of(fill), covered_samples(fill));
    // Without MSAA, some back ends ignore the mask.
    if fragment.samples == 0 {
        discard;
    }
    return fragment;
}
