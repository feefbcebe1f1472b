// The host's own outputs. They cannot carry a sample mask, so a fragment is there or it is not.

alias Fragment = GBuffer;

fn finish(fill: Fill) -> Fragment {
    let written = gbuffer(fill.surface);
    if DITHERED {
        if covered_samples(fill) == 0 {
            discard;
        }
    }
    return written;
}
