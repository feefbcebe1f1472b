// One triangle that covers the viewport, at depth 0.

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) clip: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    let clip = vec2f(vec2u(index & 1, index >> 1)) * 4.0 - 1.0;
    return Screen(vec4f(clip, 0.0, 1.0), clip);
}
