// The debug views' colours. `DebugView::legend` labels them.

fn ramp(stop: f32) -> vec3f {
    let below = u32(clamp(stop, 0.0, 7.0));
    return mix(RAMP[below], RAMP[below + 1], saturate(stop - f32(below)));
}

// The stops are 0, 1, 2, 4 and so on up to 128.
fn doubling_scale(value: f32) -> vec3f {
    return ramp(min(value, 1.0 + log2(max(value, 1.0))));
}
