// The built-in light. `reflected` and `daylight` are public API: see docs/integration.md.

// Without fog, the light needs no position, and that varying is dropped.
override FOG = true;

// The scales on a hair tilt its white highlight towards the root, and the coloured one, from inside, towards the tip.
const HIGHLIGHT_SHIFTS = vec2f(0.08, -0.14);
// The peaks of those two, and the share of the matte light that they take, at full shine.
const HIGHLIGHT_PEAKS = vec2f(0.2, 0.8);
const SHINE_SHARE = 0.25;
const RIM_PEAK = 1.6;
// A clear coat's glint: its peak, and its half-width in radians.
const GLINT_PEAK = 1.5;
const GLINT_WIDTH = 0.22;

// 0 face on, and 1 on the outline.
fn grazing(surface: Surface) -> f32 {
    let away = 1.0 - saturate(dot(surface.normal, surface.to_eye));
    return away * away * away;
}

// What a surface sends to the eye of a light that would make a white, matte one facing it show 1.
fn reflected(surface: Surface, to_light: vec3f) -> vec3f {
    let facing = dot(surface.normal, to_light);
    let lambert = max(facing, 0.0);
    var light = surface.albedo * lambert;
    if KIND >= STYLED {
        let half_lambert = (0.5 * lambert + 0.5) * (0.5 * lambert + 0.5);
        let matte = mix(lambert, half_lambert, surface.half_lambert) * (1.0 - SHINE_SHARE * surface.shine);
        // A strand is a mirror all round its own axis.
        let tilt = 0.5 * dot(surface.strand, to_light + surface.to_eye);
        let off = (tilt + HIGHLIGHT_SHIFTS) / (surface.roughness * vec2f(0.5, 0.9));
        let lobes = max(1.0 - off * off, vec2f());
        let highlights = HIGHLIGHT_PEAKS * lobes * lobes * surface.shine * saturate(1.5 * facing + 0.1);
        let behind = 0.5 - 0.5 * dot(surface.to_eye, to_light);
        let rim = RIM_PEAK * surface.rim * grazing(surface) * (0.15 + 0.85 * behind * behind) * saturate(facing + 0.7);
        let through = 1.0 / (1.0 + surface.self_shadow / (0.4 + lambert));
        // Light that has passed through only a strand or two is paler than the coat.
        light = (surface.albedo * (matte + highlights.y) + sqrt(surface.albedo) * (rim + highlights.x)) * through;
    }
    let miss = 1.0 - (2.0 * facing * dot(surface.normal, surface.to_eye) - dot(to_light, surface.to_eye));
    let glint = saturate(1.0 - miss * (2.0 / (GLINT_WIDTH * GLINT_WIDTH)) * surface.gloss);
    return light * surface.occlusion + GLINT_PEAK * glint * glint * surface.gloss * surface.gloss;
}

// A sun, a sky over a ground, and fog.
fn daylight(surface: Surface, sun_visibility: f32) -> vec3f {
    let ambient = mix(view.ground, view.sky, 0.5 + 0.5 * surface.normal.y);
    var scattered = surface.albedo;
    if KIND >= STYLED {
        scattered += sqrt(surface.albedo) * (0.5 * surface.rim * grazing(surface));
    }
    let mirrored = surface.gloss * (0.04 + 0.5 * grazing(surface)) * saturate(0.5 + 2.0 * surface.normal.y);
    let lit = ambient * scattered * surface.occlusion + view.sky * mirrored + view.sun * sun_visibility * reflected(surface, view.to_sun);
    if FOG {
        return mix(view.fog, lit, exp2(-view.fog_density * distance(surface.position, view.eye)));
    }
    return lit;
}
