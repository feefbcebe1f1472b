// The fur at one posed vertex, and where its shells lie. The cull and the draw share this, so they agree.
// Heights, h, run from 0 at the skin to 1 at the tip of a whole strand.

const PI = 3.14159265;
// Turns the pattern off the model's axes. A flat floor then cuts it at a slant, and never repeats.
const PATTERN_FROM_MODEL = mat3x3f(
    0.6889631, 0.6299848, -0.3583978,
    -0.4394813, 0.7563163, 0.4846049,
    0.5763558, -0.1763658, 0.7979405,
);
// Optical depths along a ray that skims the body: where strands thin out to dust, and where they are solid.
const OUTLINE_DEPTHS = vec2f(0.65, 4.0);
// Skin with a larger radius than this, in cells, has the same outline.
const FLAT_RADIUS = 400.0;
// The innermost shell stays low enough to be near the strands that it shows.
const HIGHEST_INNER_SHELL = 0.55;
// Even a flat coat gets more shells where n·v is under this. They fade in over the same range.
const GRAZING = 0.2;
// Shells lean with the fur, so a triangle can show in them while its skin has turned this far away.
const TURNED_AWAY = -0.3;
// Fur gets outer shells from the first of these lengths in pixels, and has them in full by the second.
const SOFT_OUTLINE_PIXELS = vec2f(2.5, 5.0);
const PIXELS_PER_OUTER_SHELL = 9.0;
// Single strands give way to their average between these pixel widths, in cells.
const STRAND_FADE = vec2f(0.8, 1.4);

struct Tuft {
    // In the world: the skin, its normal, and a strand, whose point at h is h·strand + h²·sag from the skin.
    skin: vec3f,
    normal: vec3f,
    strand: vec3f,
    sag: vec3f,
    // In the pattern's space, where the unit is a cell.
    root: vec3f,
    up: vec3f,
    // The view ray to the root, and how much it changes along a strand.
    ray: vec3f,
    parallax: f32,
    bend: vec3f,
    cells: f32,
    curvature: f32,
    // A pixel's width. It is negative behind the eye, so that it interpolates across the near plane.
    pixel: f32,
    albedo: vec3f,
    fur: f32,
}

fn blend_joints(first_joint: u32, vertex: Vertex) -> mat3x4f {
    var indices = (vertex.joints.xxyy >> vec4u(0, 16, 0, 16)) & vec4u(0xffff);
    var weights = vec4f(unpack2x16unorm(vertex.weights.x), unpack2x16unorm(vertex.weights.y));
    var blend = mat3x4f();
    loop {
        blend += joints[first_joint + indices.x] * weights.x;
        indices = indices.yzww;
        weights = vec4f(weights.yzw, 0.0);
        // The heaviest come first, and most vertices have one or two.
        continuing { break if weights.x == 0.0; }
    }
    return blend;
}

fn bend_in_world(coat: Coat, position: vec3f) -> vec3f {
    let phases = view.wind_phases + vec2f(9.0 * position.y, 7.0 * position.x);
    let sway = coat.sway * view.wind;
    return vec3f(sway * sin(phases.x), -coat.droop, sway * cos(phases.y));
}

fn grow(vertex: Vertex, creature: Creature, coat: Coat) -> Tuft {
    let paint = unpack4x8unorm(vertex.paint);
    let shape = vec4f(unpack2x16float(vertex.shape.x), unpack2x16float(vertex.shape.y));
    let model_from_rest = blend_joints(creature.first_joint, vertex);
    let m = linear_part(creature.world_from_model) * linear_part(model_from_rest);
    // The inverse transpose: it takes normals out to the world, and from the left brings vectors back.
    let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let volume = dot(m[0], cofactors[0]);
    let inverse = cofactors * (1.0 / select(volume, 1.0, abs(volume) < 1e-30));
    let outward = m * shape.xyz;
    let scale = length(outward);
    let metres = coat.length * paint.a;
    let bend = bend_in_world(coat, vertex.position) * scale;

    var tuft: Tuft;
    tuft.skin = to_world(creature.world_from_model, vec4f(vertex.position, 1.0) * model_from_rest);
    tuft.normal = inverse * shape.xyz * scale;
    tuft.strand = outward * metres;
    tuft.sag = bend * metres;
    tuft.root = PATTERN_FROM_MODEL * vertex.position * coat.density;
    tuft.up = PATTERN_FROM_MODEL * shape.xyz;
    tuft.ray = PATTERN_FROM_MODEL * (mix(view.forward, tuft.skin, view.perspective) * inverse);
    tuft.parallax = metres * view.perspective;
    tuft.bend = PATTERN_FROM_MODEL * (bend * inverse);
    tuft.cells = metres * coat.density;
    tuft.curvature = shape.w / coat.density;
    let clip_w = mix(1.0, dot(view.forward, tuft.skin), view.perspective);
    tuft.pixel = clip_w * coat.density / max(view.focal_length * scale, 1e-12);
    tuft.albedo = paint.rgb * paint.rgb * creature.tint;
    tuft.fur = paint.a;
    return tuft;
}

// Short fur is cropped, not only scaled, so that it stays dense.
fn tip_height(fur: f32) -> f32 {
    return select(min(1.15 * fur + 0.05, 1.0), 0.0, fur < 0.02);
}

// How a tuft's shells are stacked.
struct Stack {
    // The heights of the innermost, opaque shell and of the outermost.
    inner: f32,
    outer: f32,
    // How many lie between, the outermost included. A fraction lets the next one grow out of the last.
    shells: f32,
    // Fades the outer shells out where they would be too thin to see.
    presence: f32,
    // Twice the coat's thickness over the body's radius.
    bulge: f32,
}

// A ray that skims the body at height h crosses a parabola's worth of strands, with an optical depth that
// grows as (1 - h)^2.5. That places the outline, and the shells go where it is neither solid nor unseen.
fn stack(tuft: Tuft, coat: Coat, most_shells: f32) -> Stack {
    let tip = tip_height(tuft.fur);
    let rise = tuft.cells * max(1.0 + dot(tuft.bend, tuft.up), 0.1);
    // Strands fan out on a tight bend, so a ray passes fewer.
    let fanning = 1.0 + 0.6 * rise * tuft.curvature;
    let chord = sqrt(2.0 * rise / (max(tuft.curvature, 1.0 / FLAT_RADIUS) * fanning));
    let depth_at_skin = PI * coat.thickness * coat.thickness * chord * 16.0 / 15.0;
    let heights = 1.0 - pow(OUTLINE_DEPTHS, vec2f(0.4)) * pow(max(depth_at_skin, 1e-6), -0.4);
    let outline = clamp(heights.xyy, vec3f(0.0), tip * vec3f(1.0, 0.9, HIGHEST_INNER_SHELL));
    let pixels = view.quality * tuft.cells * tip / max(tuft.pixel, 1e-6);
    let presence = min(most_shells, smoothstep(SOFT_OUTLINE_PIXELS.x, SOFT_OUTLINE_PIXELS.y, pixels));
    let shells = max(min(pixels / PIXELS_PER_OUTER_SHELL, most_shells), 1.0);
    // With no outer shells, the innermost rises to make the outline itself.
    return Stack(mix(outline.y, outline.z, presence), outline.x, shells, presence, 2.0 * rise * tuft.curvature / fanning);
}

// Shell 0 is the innermost.
fn shell_height(stack: Stack, shell: f32) -> f32 {
    return mix(stack.inner, stack.outer, min(shell / stack.shells, 1.0));
}

fn point_at(tuft: Tuft, height: f32) -> vec3f {
    return tuft.skin + height * (tuft.strand + height * tuft.sag);
}

fn ray_at(tuft: Tuft, height: f32) -> vec3f {
    return tuft.ray + tuft.parallax * height * (tuft.up + height * tuft.bend);
}

fn facing(tuft: Tuft, stack: Stack) -> f32 {
    return -dot(tuft.up, normalize(ray_at(tuft, stack.outer)));
}

// How much an outer shell is needed here: not at all up to 0, and in full from 1. It is needed where it
// can stand clear of the innermost shell's outline, and on any surface seen nearly edge-on.
fn need(stack: Stack, shell: f32, facing: f32) -> f32 {
    let clear = 1.3 * sqrt(stack.bulge * max(shell_height(stack, shell) - stack.inner, 0.0));
    // A new shell spreads in from the outline, so that its cost too grows without a step.
    let grown = saturate(min(stack.presence, stack.shells + 1.0 - shell));
    let widest = min(clear + GRAZING, 1.0 + GRAZING);
    return min((mix(TURNED_AWAY, widest, sqrt(grown)) - facing) / GRAZING, 8.0 * grown);
}
