// The default deformation hook. `DEFORMS` is false with it, so it is never called.

fn deform(vertex: RestVertex, parameters: vec4f) -> mat4x4f {
    return mat4x4f();
}
