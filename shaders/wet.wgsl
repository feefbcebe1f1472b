// Where things are wet, and what that does to stone and to fur.

// All is soaked up to this many metres above the water. It dries over a band of the least height, and more
// for waves.
const SOAKED_ABOVE = 0.008;
const LEAST_BAND = 0.001;
const BAND_PER_WAVE = 1.35;
const SPLASH_FREQUENCY = 11.0;
// The tide mark's half-width as a share of the band, and how much paler it is.
const MARK_WIDTH = 0.14;
const MARK_PALENESS = 0.45;
// A wet colour is the dry one to this power, times this.
const WET_POWER = 1.3;
const WET_SHADE = 0.78;
const WET_ROUGHNESS = 0.32;
// Of bare stone, and of soaked fur.
const WET_GLOSS = vec2f(0.8, 0.25);
// Fur that has no clumps gathers into locks this many strands across, and this many times as tall, as water runs down.
const LOCK_STRANDS = 5.0;
const LOCK_STRETCH = 3.5;

struct Wetness {
    amount: f32,
    tide_mark: f32,
}

// It takes derivatives, and so must come before any `discard`.
fn wetness_at(shell: Shell) -> Wetness {
    if !WET {
        return Wetness();
    }
    let position = shell.position + view.eye;
    let pixel = length(fwidth(shell.position));
    let here = water(position, view.time, Water(view.water_level, view.wave_height, 0.0));
    let ragged = 1.0 + 0.7 * view.splash * octave(vec3f(position.x, 0.0, position.z), SPLASH_FREQUENCY, pixel).w;
    let band = LEAST_BAND + BAND_PER_WAVE * max(here.wave_height, 0.0) * ragged;
    // From the middle of the band. Both edges are at least a pixel soft.
    let above = position.y - here.level - SOAKED_ABOVE - 0.5 * band;
    let rise = fwidth(shell.position.y);
    let dried = saturate(0.5 + above / max(band, rise));
    let lapped = 1.0 - smoothstep(0.0, 1.0, dried * dried);
    let width = max(MARK_WIDTH * band, rise);
    let mark = (1.0 - smoothstep(0.0, width, abs(above - 0.5 * band))) * (MARK_WIDTH * band / width);
    let all_over = max(shell.grain_and_damp.w, saturate(here.wetness));
    return Wetness(max(lapped, all_over), mark * (1.0 - all_over));
}

// A fragment's ray. The vertices have shortened the fur already, as far as they knew.
fn wet_ray_through(shell: Shell, wetness: f32) -> Ray {
    var ray = ray_through(shell);
    if WET {
        let soaked = ray.coat.soak * wetness;
        shorten(&ray, wet_length(ray.coat, wetness) / shell.axis_x_and_shrunk.w);
        if has_clumps(ray.coat) {
            ray.coat.clumping = mix(ray.coat.clumping, ray.fullness, 0.7 * soaked);
            ray.coat.curl *= 1.0 - 0.5 * soaked;
        } else {
            let upright = SLANT[1] * dot(ray.root, SLANT[1]) * (1.0 - 1.0 / LOCK_STRETCH);
            let toward = nearest_cell((ray.root - upright) / LOCK_STRANDS, 0.0).offset;
            let visibility = noise_visibility(1.0 / LOCK_STRANDS, 1.5 * ray.pixel);
            ray.lock = (ray.up * dot(toward, ray.up) - toward) * (soaked * visibility * sqrt(shell.normal_and_fur.w));
            shorten(&ray, 1.0 - 0.7 * min(dot(ray.lock, ray.lock), 0.6));
            comb(&ray, ray.lock * (-0.7 * LOCK_STRANDS * ray.kept * ray.kept));
        }
    }
    return ray;
}

fn wetted(dry: Surface, wetness: Wetness, soak: f32, furriness: f32) -> Surface {
    let soaked = wetness.amount * soak * furriness;
    let darkening = wetness.amount * mix(1.0, 0.5 + 0.5 * soak, furriness);
    var surface = dry;
    surface.wetness = wetness.amount;
    surface.albedo = mix(dry.albedo, WET_SHADE * pow(max(dry.albedo, vec3f(1e-9)), vec3f(WET_POWER)), darkening);
    surface.albedo *= 1.0 + MARK_PALENESS * wetness.tide_mark * (1.0 - furriness);
    surface.roughness = mix(dry.roughness, mix(WET_ROUGHNESS, 1.0, furriness * (1.0 - soak)), wetness.amount);
    surface.gloss = max(dry.gloss, dot(WET_GLOSS, vec2f(wetness.amount * (1.0 - furriness), soaked)));
    surface.shine = mix(dry.shine, 1.0, 0.8 * soaked);
    surface.rim *= 1.0 - 0.7 * soaked;
    return surface;
}
