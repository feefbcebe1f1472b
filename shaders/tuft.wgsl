// The fur at one posed vertex.
// Heights, h, run from 0 at the skin to 1 at the tip of a whole strand.

// Turns the pattern off the model's axes. A flat floor then cuts it at a slant, and never repeats.
const SLANT = mat3x3f(
    0.6889631, 0.6299848, -0.3583978,
    -0.4394813, 0.7563163, 0.4846049,
    0.5763558, -0.1763658, 0.7979405,
);
// A strand that curled down by more would cross a height twice.
const DEEPEST_SINK = -0.45;
// No skin is quite straight for long, even along a limb.
const FLATTEST = 0.85;
// A transform is even if its greatest stretch, squared, is within this of the mean. The CPU is stricter.
const EVEN = 1.01;
// How wet full rain makes things, and the share of its length that soaked fur keeps.
const RAIN_WETNESS = 0.85;
const SOAKED_LENGTH = 0.6;
// Under still water, a vertex shortens over this many metres.
const SINKING = 0.02;

struct Tuft {
    // In the world: the skin, its normal, and a strand, whose point at h is h·strand + h²·sag from the skin.
    skin: vec3f,
    normal: vec3f,
    strand: vec3f,
    sag: vec3f,
    world_from_pattern: mat3x3f,
    // In the pattern's space, where the unit is a cell: of strands or, if the coat has them, of clumps.
    root: vec3f,
    up: vec3f,
    // The view ray to the root, and how much it changes along a strand.
    ray: vec3f,
    parallax: f32,
    bend: vec3f,
    cells: f32,
    // The skin's, along the view ray; and how far the tips' shell is turned from the skin by leaning over it.
    curvature: f32,
    turn: vec3f,
    // A pixel's width. It is negative behind the eye, so that it interpolates across the near plane.
    pixel: f32,
    // The way that U grows, and whether V grows to its left or right.
    along_u: vec4f,
    uv: vec2f,
    albedo: vec3f,
    gloss: f32,
    fur: f32,
    // Its place in the stone's grain, and the wetness that is the same all over the creature.
    grain: vec3f,
    damp: f32,
    // The share of its length that water has left it.
    shrunk: f32,
}

// Where a root lies in the pattern.
struct Chart {
    pattern_from_model: mat3x3f,
    cells_per_metre: f32,
    place: vec3f,
}

// Three whole numbers under 256.
fn shift_of(seed: u32) -> vec3f {
    return vec3f((vec3u(seed) * vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du)) >> vec3u(24));
}

fn chart_of(root: Root, coat: Coat, seed: u32) -> Chart {
    let shift = shift_of(seed);
    if in_uv_space(coat) {
        let normal = root.normal_and_curvature.xyz;
        let u = root.uv_gradients.xyz;
        let v = cross(normal, u) * (root.uv_gradients.w / max(length(u), 1e-9));
        let rate = max(sqrt(length(u) * length(v)), 1e-4);
        // The user's own heights stay where they were painted.
        let place = root.uv * coat.density + shift.xy * f32(coat.period.x == 0);
        return Chart(transpose(mat3x3f(u / rate, v / rate, normal)), coat.density * rate, vec3f(place, 0.0));
    }
    return Chart(SLANT, coat.density, SLANT * root.position * coat.density + shift / 16.0);
}

// Short fur is cropped, not only scaled, so that it stays dense.
fn crop_of(fur: f32) -> f32 {
    return select(min(1.15 * fur + 0.05, 1.0), 0.0, fur < 0.02);
}

// Cropped clumps would be stumps. They are scaled further instead, and loosen.
fn tip_height(coat: Coat, fur: f32) -> f32 {
    return select(crop_of(fur), ceil(crop_of(fur)), coat.clump_strands > 0.0);
}

// Bald skin is not darkened or coloured, and the shortest fur hardly.
fn furriness_of(fur: f32) -> f32 {
    return smoothstep(0.0, 0.2, fur);
}

// Noses and eyes keep their colour. Stone need not.
fn bleach_of(coat: Coat, furry: bool) -> f32 {
    return coat.bleach * f32(furry || (STONE && coat.stone > 0.0));
}

fn bleached(color: vec3f, share: f32) -> vec3f {
    return mix(color, vec3f(max(color.r, max(color.g, color.b))), share);
}

fn wet_length(coat: Coat, wetness: f32) -> f32 {
    return mix(1.0, SOAKED_LENGTH, coat.soak * wetness);
}

// The inverse transpose, times the determinant.
fn cofactors_of(m: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// From the rest pose to the world. The skin takes any shear or uneven scale; the fur stays upright on it, and
// takes the mean scale.
fn upright_frame(world: mat3x3f, joint: mat3x3f, normal: vec3f, stretch: f32) -> mat3x3f {
    let m = world * joint;
    let mean_square = (dot(world[0], world[0]) + dot(world[1], world[1]) + dot(world[2], world[2])) / 3.0;
    if !SHEARED || stretch * stretch < EVEN * mean_square {
        return m;
    }
    let leaning = m * normal;
    let upright = cofactors_of(m) * normal;
    let wanted = mean_square * dot(joint * normal, joint * normal);
    let change = upright * (sign(dot(upright, leaning)) * sqrt(wanted / (dot(upright, upright) + 1e-36))) - leaning;
    return m + mat3x3f(change * normal.x, change * normal.y, change * normal.z);
}

// In the world's metres, on axes that turn with the creature. So grain neither swims nor stretches.
fn grain_point(world: mat3x3f, position: vec3f, seed: u32) -> vec3f {
    let x = normalize(world[0]);
    let z = normalize(cross(x, world[1]));
    return (world * position) * mat3x3f(x, cross(z, x), z) + 0.61 * shift_of(seed);
}

fn grow(root: Root, creature: Creature, coat: Coat, moment: Moment) -> Tuft {
    let normal = root.normal_and_curvature.xyz;
    let posed = vec4f(root.position, 1.0) * root.model_from_rest;
    let skin = to_world(moment.world_from_model, posed);
    let m = upright_frame(linear_part(moment.world_from_model), linear_part(root.model_from_rest), normal, creature.stretch);
    // The inverse transpose: it takes normals out to the world, and from the left brings vectors back.
    let cofactors = cofactors_of(m);
    let volume = dot(m[0], cofactors[0]);
    let inverse = cofactors * (1.0 / select(volume, 1.0, abs(volume) < 1e-30));
    let scale = length(m * normal);

    var tuft: Tuft;
    var metres = coat.length * root.paint.a * fur_length_of(creature);
    if WET {
        tuft.damp = max(unpack2x16float(creature.length_and_wetness).y, RAIN_WETNESS * view.rain);
        // The hook runs only in fragments, which make up the difference.
        let sunk = saturate((view.water_level - view.eye.y - skin.y) / (view.wave_height + SINKING));
        tuft.shrunk = wet_length(coat, max(tuft.damp, sunk));
        metres *= tuft.shrunk;
    }
    if STONE {
        tuft.grain = grain_point(linear_part(moment.world_from_model), root.position, creature.seed);
    }
    var bend = droop_and_flutter(coat, root.position, moment) * scale * inverse;
    var albedo = root.paint.rgb * root.paint.rgb;
    if KIND >= STYLED {
        let moving = (gust(coat, skin, moment) + trail(coat, root, posed, creature)) * scale * inverse;
        let push = COMB_PUSH * coat.comb * root.comb_and_gloss.xyz + moving;
        let stretch = max(length(normal + push), 1.0);
        metres *= select(1.0, sqrt(crop_of(root.paint.a)), coat.clump_strands > 0.0) / stretch;
        bend = bend * stretch + push;
        albedo = bleached(albedo, bleach_of(coat, metres > 0.0));
    }
    bend += normal * max(DEEPEST_SINK - dot(bend, normal), 0.0);

    let ray = mix(view.forward, skin, view.perspective) * inverse;
    let ahead = ray - normal * dot(ray, normal);
    let curvature = root.normal_and_curvature.w;
    let flatness = FLATTEST * dot(root.flat, ahead) * dot(root.flat, ahead) / (dot(ahead, ahead) + 1e-12);
    let lean = bend - normal * dot(bend, normal) - FLATTEST * root.flat * dot(root.flat, bend);
    let chart = chart_of(root, coat, creature.seed);
    let clip_w = mix(1.0, dot(view.forward, skin), view.perspective);

    tuft.skin = skin;
    tuft.normal = inverse * normal * scale;
    tuft.strand = m * normal * metres;
    tuft.sag = m * bend * metres;
    tuft.world_from_pattern = m * transpose(chart.pattern_from_model) * (1.0 / max(scale, 1e-12));
    tuft.root = chart.place;
    tuft.up = chart.pattern_from_model * normal;
    tuft.ray = chart.pattern_from_model * ray;
    tuft.parallax = metres * view.perspective;
    tuft.bend = chart.pattern_from_model * bend;
    tuft.cells = metres * chart.cells_per_metre;
    tuft.curvature = curvature * (1.0 - flatness) / chart.cells_per_metre;
    tuft.turn = chart.pattern_from_model * lean * (metres * curvature / (1.0 + 0.7 * metres * curvature));
    tuft.pixel = clip_w * chart.cells_per_metre / max(view.focal_length * scale, 1e-12);
    tuft.along_u = vec4f(chart.pattern_from_model * root.uv_gradients.xyz, sign(root.uv_gradients.w) * sign(determinant(chart.pattern_from_model)));
    tuft.uv = root.uv;
    tuft.albedo = albedo * creature.tint;
    tuft.gloss = root.comb_and_gloss.w;
    tuft.fur = root.paint.a;
    return tuft;
}

fn grow_now(vertex: Vertex, creature: Creature) -> Tuft {
    return grow(root_of(vertex, now(creature)), creature, coat_of(creature), now(creature));
}
