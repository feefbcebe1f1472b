// From HDR to the display, as film does it: bright colours bleach towards white.

const EXPOSURE = 1.9;
const CONTRAST = 1.25;
// The share of light lost at the middle of each edge.
const VIGNETTE = 0.16;

@group(0) @binding(0) var hdr: texture_2d<f32>;

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let exposure = EXPOSURE * (1.0 - VIGNETTE * dot(screen.clip, screen.clip));
    let light = exposure * textureLoad(hdr, vec2u(screen.pixel.xy), 0).rgb;
    return vec4f(pow(1.0 - exp(-light), vec3f(CONTRAST)), 1.0);
}
