// The default water hook.

fn water(position: vec3f, time: f32, still: Water) -> Water {
    return still;
}
