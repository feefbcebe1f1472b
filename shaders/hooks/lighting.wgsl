// The default lighting hook.

fn lighting(surface: Surface) -> vec3f {
    return daylight(surface, 1.0);
}
