// From a hit in the coat to the surface that is lit.

const FUR_ROUGHNESS = 0.95;
const BALD_ROUGHNESS = 0.5;

// What a fragment found.
struct Fill {
    surface: Surface,
    cover: f32,
    model: f32,
    // From the last frame to this one, in texture coordinates.
    motion: vec2f,
    // Tells apart the shells that lie on one pixel.
    layer: f32,
}

// Bald skin is not darkened, and the shortest fur hardly.
fn furriness(shell: Shell) -> f32 {
    return smoothstep(0.0, 0.2, shell.normal_and_fur.w) * f32((shell.root_and_cells.w > 0.0) & (OUTPUT < SHELLS));
}

fn shade(shell: Shell, height: f32) -> f32 {
    return mix(1.0, mix(shell.strand.y, shell.strand.z, saturate(height)), furriness(shell));
}

fn to_eye(position: vec3f) -> vec3f {
    return -normalize(mix(view.forward, position, view.perspective));
}

fn fill_of(shell: Shell, normal: vec3f, shade: f32, furriness: f32, cover: f32) -> Fill {
    var surface: Surface;
    surface.position = shell.position + view.eye;
    surface.normal = normalize(normal);
    surface.strand = normalize(shell.tangent);
    surface.to_eye = to_eye(shell.position);
    surface.albedo = shell.albedo * max(shade, 1.0);
    surface.occlusion = saturate(shade);
    surface.roughness = mix(BALD_ROUGHNESS, FUR_ROUGHNESS, furriness);
    surface.pixel = shell.clip;
    let clip = view.clip_from_world * vec4f(shell.position, 1.0);
    let motion = (clip.xy / clip.w - shell.previous.xy / max(shell.previous.z, 1e-6)) * vec2f(0.5, -0.5);
    return Fill(surface, cover, shell.strand.w, motion, shell.bend_and_height.w);
}

fn fill_at(shell: Shell, height: f32, cover: f32) -> Fill {
    return fill_of(shell, shell.normal_and_fur.xyz, shade(shell, height), furriness(shell), cover);
}
