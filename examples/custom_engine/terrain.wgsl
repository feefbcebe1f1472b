// The terrain, for the camera or for a cascade. It follows lights.wgsl.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

struct Point {
    @builtin(position) clip: vec4f,
    // A blade can be thinner than a pixel, whose centre then lies far outside it.
    @location(0) @interpolate(perspective, centroid) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) albedo: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) albedo: vec3f) -> Point {
    return Point(clip_from_world * vec4f(position, 1.0), position, normal, albedo);
}

@fragment
fn terrain(point: Point) -> @location(0) vec4f {
    return vec4f(host_shade(point.position, normalize(point.normal), point.albedo), 1.0);
}
