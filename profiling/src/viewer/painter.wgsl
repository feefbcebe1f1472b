// Paints egui's triangles. Every colour, in and out, is premultiplied sRGB.

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

// `place` runs from 0 at the window's top left to 1 at its bottom right.
@vertex
fn vertex(@location(0) place: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Corner {
    return Corner(vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0), uv, color);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return corner.color * textureSample(image, smoothly, corner.uv);
}
