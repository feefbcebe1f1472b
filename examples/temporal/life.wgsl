// pelage's deformation hook. It knows the fox by its shape at rest, in metres, and uses no joint.
// The parameters are the head's turn in radians, a blink from 0 to 1, and a breath from -1 to 1.

const host_NECK = vec3f(0.0, 0.4, 0.24);
// From the shoulders towards the head.
const host_ALONG_NECK = vec3f(0.0, 0.75, 0.66);
const host_LEFT_EYE = vec3f(0.0345, 0.459, 0.344);
const host_CHEST = vec3f(0.0, 0.29, 0.05);
// The share by which a full breath widens the chest.
const host_BREATH = 0.06;

fn deform(vertex: RestVertex, parameters: vec4f) -> mat4x4f {
    let at = vertex.position;
    return host_turn(at, parameters.x) * host_blink(at, parameters.y) * host_breathe(at, parameters.z);
}

// The angle grows along the neck, which twists and does not tear.
fn host_turn(at: vec3f, turn: f32) -> mat4x4f {
    let angle = turn * smoothstep(-0.09, 0.03, dot(at - host_NECK, host_ALONG_NECK));
    return host_about(host_NECK, mat3x3f(cos(angle), 0.0, -sin(angle), 0.0, 1.0, 0.0, sin(angle), 0.0, cos(angle)));
}

// Squeezes each eye to a slit, which draws the fur around it in as lids.
fn host_blink(at: vec3f, blink: f32) -> mat4x4f {
    let near = 1.0 - smoothstep(0.016, 0.034, distance(vec3f(abs(at.x), at.yz), host_LEFT_EYE));
    return host_scale(host_LEFT_EYE, vec3f(1.0, 1.0 - 0.9 * blink * near, 1.0));
}

fn host_breathe(at: vec3f, breath: f32) -> mat4x4f {
    let near = 1.0 - smoothstep(0.08, 0.2, distance(at, host_CHEST));
    return host_scale(host_CHEST, vec3f(vec2f(1.0 + host_BREATH * breath * near), 1.0));
}

fn host_scale(pivot: vec3f, by: vec3f) -> mat4x4f {
    return host_about(pivot, mat3x3f(by.x, 0.0, 0.0, 0.0, by.y, 0.0, 0.0, 0.0, by.z));
}

fn host_about(pivot: vec3f, m: mat3x3f) -> mat4x4f {
    return mat4x4f(vec4f(m[0], 0.0), vec4f(m[1], 0.0), vec4f(m[2], 0.0), vec4f(pivot - m * pivot, 1.0));
}
