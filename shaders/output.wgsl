// What a fragment writes: the picture, a debug view of it, or its own cost.

override OUTPUT: u32 = PICTURE;

// The counting pass draws everything once for each model, so that the depth test is the real one.
@group(0) @binding(19) var<uniform> counted_model: u32;

var<private> samples_taken: f32;

fn output(color: vec3f, cover: f32, model: f32) -> vec4f {
    if OUTPUT == COUNTS || OUTPUT == DISCARDS {
        let shaded_kept_samples = vec3f(1.0, step(0.5 / 255.0, cover), samples_taken);
        return vec4f(shaded_kept_samples * f32(u32(model) == counted_model), 1.0);
    }
    return vec4f(color * cover, cover);
}

// The outer shells that grazing adds at a vertex.
fn boost(site: Site) -> f32 {
    var shells = 0.0;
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
