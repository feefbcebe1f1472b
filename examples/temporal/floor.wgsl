// A chequered floor, unfiltered on purpose: it shows at once if the resolve shimmers or smears.

const FOXES = 5;
// In metres.
const EXTENT = 100.0;
const TILE = 0.4;

struct Frame {
    clip_from_world: mat4x4f,
    previous_clip_from_world: mat4x4f,
    // In clip space.
    jitter: vec2f,
    fog: vec3f,
    fog_distance: f32,
    foxes: array<vec3f, FOXES>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

struct Point {
    // Both passes must get the very same depth.
    @builtin(position) @invariant pixel: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Point {
    let position = EXTENT * array(vec3f(-1.0, 0.0, -1.0), vec3f(-1.0, 0.0, 3.0), vec3f(3.0, 0.0, -1.0))[index];
    let clip = frame.clip_from_world * vec4f(position, 1.0);
    return Point(vec4f(clip.xy + frame.jitter * clip.w, clip.zw), position);
}

fn uv(clip_from_world: mat4x4f, position: vec3f) -> vec2f {
    let clip = clip_from_world * vec4f(position, 1.0);
    return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

// As pelage's: from the last place to this one, without jitter.
@fragment
fn motion(point: Point) -> @location(0) vec2f {
    return uv(frame.clip_from_world, point.position) - uv(frame.previous_clip_from_world, point.position);
}

@fragment
fn color(point: Point) -> @location(0) vec4f {
    let tile = vec2i(floor(point.position.xz / TILE));
    var shade = select(vec3f(0.2, 0.23, 0.25), vec3f(0.34, 0.36, 0.36), ((tile.x + tile.y) & 1) == 0);
    // A soft blot under each fox stands in for its shadow.
    for (var i = 0; i < FOXES; i++) {
        let offset = (point.position - frame.foxes[i]).xz / vec2f(0.17, 0.4);
        shade *= 1.0 - 0.7 * exp(-dot(offset, offset));
    }
    let depth = 1.0 / point.pixel.w;
    return vec4f(mix(frame.fog, shade, exp2(-depth / frame.fog_distance)), 1.0);
}
