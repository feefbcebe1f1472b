// pelage's lighting hook. It follows lights.wgsl.

fn lighting(surface: Surface) -> vec3f {
    return host_shade(surface.position, surface.normal, surface.albedo * surface.occlusion);
}
