// The stage's waves. The water hook and the surface share them, so the wet line follows every one.

// The height above the still level, for waves one metre tall; then its slope along x and z.
fn host_waves(place: vec2f, time: f32) -> vec3f {
    let trains = mat3x2f(vec2f(2.1, 0.9), vec2f(-1.1, 2.9), vec2f(3.7, -2.3));
    let phases = place * trains - time * vec3f(1.9, 2.3, 2.9);
    let sizes = vec3f(0.25, 0.16, 0.09);
    return vec3f(dot(sin(phases), sizes), trains * (cos(phases) * sizes));
}
