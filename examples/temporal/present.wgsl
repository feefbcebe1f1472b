// Copies the history to the display, without the frame count in its alpha.

@group(0) @binding(0) var history: texture_2d<f32>;

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    return vec4f(textureLoad(history, vec2u(screen.pixel.xy), 0).rgb, 1.0);
}
