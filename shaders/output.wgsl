// What a fragment writes: the picture, a debug view of it, or its own cost.

override OUTPUT: u32 = PICTURE;
override COUNTING = OUTPUT == COUNTS || OUTPUT == DISCARDS;
// Whether partial cover is turned into whole samples, and how many a pixel has.
override DITHERED = false;
override SAMPLES = 1u;

// The counting pass draws everything once for each model, so that the depth test is the real one.
@group(0) @binding(19) var<uniform> counted_model: u32;

fn color_of(fill: Fill) -> vec4f {
    if COUNTING {
        let shaded_kept_samples = vec3f(1.0, step(0.5 / 255.0, fill.cover), samples_taken);
        return vec4f(shaded_kept_samples * f32(fill.model == counted_model), 1.0);
    } else if OUTPUT == MOTION {
        return vec4f(fill.motion, 0.0, 1.0);
    } else if OUTPUT == DEPTH {
        return vec4f();
    } else if OUTPUT >= SHELLS {
        // Just enough light to show the shape, so that colours still match the legend.
        return vec4f(fill.surface.albedo * (0.85 + 0.15 * fill.surface.normal.y), 1.0);
    }
    return vec4f(lighting(fill.surface), 1.0);
}

// A run of samples as long as the cover, on average. Each shell starts its run elsewhere, so they add up.
fn covered_samples(fill: Fill) -> u32 {
    let pixel = vec2u(fill.surface.pixel.xy);
    let seed = pixel.x * 0x9e3779b1u + pixel.y * 0x85ebca77u + u32(fill.layer * 64.0) * 0xc2b2ae3du;
    let run = (1u << min(u32(fill.cover * f32(SAMPLES) + fract(chance(seed) + view.dither_shift)), SAMPLES)) - 1;
    let turned = run << u32(chance(seed + 1) * f32(SAMPLES));
    return (turned | (turned >> SAMPLES)) & ((1u << SAMPLES) - 1);
}

// The layers that grazing adds at a vertex: its outer shells, and the fin along the outline.
fn boost(site: Site) -> f32 {
    var shells = site.stack.presence * f32(abs(contour(site.tuft, site.stack)) < 0.5 * GRAZING && site.stack.bulge > ROUND);
    for (var shell = 1.0; shell <= ceil(site.stack.shells); shell += 1.0) {
        shells += saturate(need(site.stack, shell, facing(site.tuft, site.stack)));
    }
    return shells * f32(view.method == ADAPTIVE);
}

fn paint(site: Site) -> vec3f {
    switch OUTPUT {
        case SHELLS: { return doubling_scale(1.0 + ceil(site.entry.shells)); }
        case LEVELS: { return ramp(f32(site.entry.level)); }
        case BOOST: { return ramp(boost(site)); }
        case LENGTHS: { return doubling_scale(1000.0 * length(site.tuft.strand)); }
        default: { return site.tuft.albedo; }
    }
}
