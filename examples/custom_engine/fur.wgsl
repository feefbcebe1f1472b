// pelage's lighting hook. It follows lights.wgsl, and lights fur as it does the terrain.

fn lighting(surface: Surface) -> vec3f {
    return host_shade(surface.position, surface.normal, surface.albedo * surface.occlusion);
}
