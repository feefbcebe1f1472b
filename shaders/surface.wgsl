// From a hit in the coat to the surface that is lit.

const BALD_ROUGHNESS = 0.5;
// How far a clump's flank turns the normal, and how far its strands and their tones turn the highlights.
const RELIEF = 0.45;
const CONVERGENCE = 0.25;
const GLINT_SCATTER = 0.25;
// What short, loose clumps tend to.
const SHALLOW_EXPOSURE = 0.5;
// The optical depth at the skin, for light from straight above, at full self-shadow.
const DEEPEST_SHADOW = 3.0;

// What a fragment found.
struct Fill {
    surface: Surface,
    cover: f32,
    model: u32,
    // From the last frame to this one, in texture coordinates.
    motion: vec2f,
    // Tells apart the shells that lie on one pixel.
    layer: f32,
}

// All of a surface that depends on what was hit.
struct Look {
    normal: vec3f,
    tangent: vec3f,
    albedo: vec3f,
    shade: f32,
    shadow: f32,
    furriness: f32,
}

fn to_eye(position: vec3f) -> vec3f {
    return -normalize(mix(view.forward, position, view.perspective));
}

// `hit` has a cover of 1.
fn look_of(shell: Shell, ray: Ray, hit: Hit) -> Look {
    let coat = ray.coat;
    let furry = (shell.root_and_cells.w > 0.0) & (OUTPUT < SHELLS);
    let furriness = furriness_of(shell.normal_and_fur.w * ray.kept) * f32(furry);
    let exposure = mix(SHALLOW_EXPOSURE, exposure_at(coat, hit.height), ray.fullness);
    var tangent = ray.up * (1.0 + 2.0 * hit.height * ray.sink) + ray.lean * (2.0 * hit.height / ray.cells);

    var look: Look;
    look.normal = shell.normal_and_fur.xyz;
    look.albedo = shell.albedo_and_gloss.rgb;
    look.shade = mix(1.0, mix(coat.root_shade, coat.tip_shade, exposure), furriness);
    look.furriness = furriness;
    if KIND >= STYLED {
        let relief = coat.clumping * hit.outward;
        tangent += length(tangent) * (GLINT_SCATTER * hit.tone * ray.up - CONVERGENCE * relief);
        look.normal += world_from_pattern(shell) * (RELIEF * relief);
        let color = mix(coat.root_color, coat.tip_color, exposure) * max(1.0 + coat.variation * hit.tone * mix(0.3, 1.0, ray.fullness), 0.0);
        if STONE && coat.stone > 0.0 {
            let stain = mix(vec3f(1.0), STAIN, coat.stone * smoothstep(0.0, 0.45, shell.normal_and_fur.w) * f32(furry));
            look.albedo = mix(look.albedo * stain, color * mix(look.albedo, vec3f(1.0), coat.stone), sqrt(furriness) * smoothstep(0.0, 0.1, furriness));
        } else {
            look.albedo *= mix(vec3f(1.0), color, smoothstep(0.0, 0.3, furriness));
        }
        look.shadow = DEEPEST_SHADOW * coat.self_shadow * ray.tip * (1.0 - exposure) * (1.0 - exposure) * furriness;
    }
    if WET {
        // A lock is a mound, with dark partings round it.
        look.normal += world_from_pattern(shell) * (0.45 * ray.lock);
        look.shade *= 1.0 - furriness * (min(dot(ray.lock, ray.lock), 0.6) - 0.5 * length(ray.lock));
    }
    look.tangent = world_from_pattern(shell) * tangent;
    return look;
}

fn bald_look(shell: Shell) -> Look {
    return Look(shell.normal_and_fur.xyz, shell.normal_and_fur.xyz, shell.albedo_and_gloss.rgb, 1.0, 0.0, 0.0);
}

// It takes derivatives, and so must come before any `discard`.
fn fill_of(shell: Shell, plain: Look, wetness: Wetness, cover: f32) -> Fill {
    var look = plain;
    var texels: Texels;
    if TEXTURED {
        texels = texels_at(shell);
        look = textured(shell, texels, plain);
    }
    let coat = coat_at(shell);
    if STONE && OUTPUT < SHELLS {
        look = stony(shell, coat, look);
    }
    var surface: Surface;
    surface.position = shell.position + view.eye;
    surface.normal = normalize(look.normal);
    surface.strand = normalize(look.tangent);
    surface.to_eye = to_eye(shell.position);
    surface.albedo = look.albedo * max(look.shade, 1.0);
    surface.occlusion = saturate(look.shade);
    surface.roughness = mix(mix(BALD_ROUGHNESS, STONE_ROUGHNESS, coat.stone), coat.roughness, look.furriness);
    surface.shine = coat.shine * look.furriness;
    surface.rim = coat.rim * look.furriness;
    surface.half_lambert = coat.half_lambert * look.furriness;
    surface.self_shadow = look.shadow;
    surface.gloss = shell.albedo_and_gloss.a;
    surface.pixel = shell.clip;
    if WET && OUTPUT < SHELLS {
        surface = wetted(surface, wetness, coat.soak, look.furriness);
    }
    if MASKED && is_hole(shell, texels) {
        discard;
    }
    let clip = view.clip_from_world * vec4f(shell.position, 1.0);
    let motion = (clip.xy / clip.w - shell.previous.xy / max(shell.previous.z, 1e-6)) * vec2f(0.5, -0.5);
    return Fill(surface, cover, u32(shell.strand.w) / MAX_COATS, motion, shell.bend_and_height.w);
}
