// A model's own images: base colour, holes, and a normal map for bald skin.

@group(0) @binding(27) var textures: texture_2d_array<f32>;
@group(0) @binding(28) var trilinear: sampler;

const NO_LAYER = 255u;
const CLAMP = 1u;
const MIRROR = 2u;

fn wrapped(uv: vec2f, modes: vec2u) -> vec2f {
    let edge = vec2f(0.5 / f32(TEXTURE_SIDE));
    let folded = select(uv, 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv)), modes == vec2u(MIRROR));
    return select(uv, clamp(folded, edge, 1.0 - edge), modes >= vec2u(CLAMP));
}

struct Texels {
    material: vec4u,
    uv: vec2f,
    color: vec4f,
}

fn texels_at(shell: Shell) -> Texels {
    let material = (vec4u(shell.material) >> vec4u(0, 8, 16, 24)) & vec4u(255);
    let uv = wrapped(vec2f(shell.axis_y_and_u.w, shell.axis_z_and_v.w), (material.ww >> vec2u(0, 2)) & vec2u(3));
    return Texels(material, uv, select(textureSample(textures, trilinear, uv, material.x), vec4f(1.0, 1.0, 1.0, 0.0), material.x == NO_LAYER));
}

fn is_hole(shell: Shell, texels: Texels) -> bool {
    // In a mip, alpha is the share that is solid. Cut at one level, a sparse mane would vanish.
    let minified = saturate(log2(length(fwidth(texels.uv)) * f32(TEXTURE_SIDE) + 1e-6) - 1.0);
    let pixel = vec2u(shell.clip.xy);
    let cutoff = mix(f32(texels.material.z) / 255.0, 0.01 + 0.98 * chance(pixel.x + pixel.y * 0x9e3779b1u), minified);
    return texels.material.z != 0 && texels.color.a < cutoff;
}

fn textured(shell: Shell, texels: Texels, plain: Look) -> Look {
    let bump = textureSample(textures, trilinear, texels.uv, texels.material.y).xyz * 2.0 - 1.0;
    var look = plain;
    if OUTPUT < SHELLS {
        look.albedo *= bleached(texels.color.rgb, bleach_of(coat_at(shell), plain.furriness > 0.0));
    }
    if texels.material.y != NO_LAYER {
        let tilt = world_from_pattern(shell) * (uv_axes(shell) * vec2f(bump.x, -bump.y));
        look.normal = mix(normalize(plain.normal) * max(bump.z, 0.05) + tilt, plain.normal, plain.furriness);
    }
    return look;
}
