// Where a tuft's shells lie, and where each is needed. The cull and the draw share this, so they agree.

// Optical depths along a ray that skims the body: where strands thin out to dust, where the eye sees
// the outline, and where they are solid.
const OUTLINE_DEPTHS = vec3f(0.65, 2.5, 3.5);
// Skin with a larger radius than this, in cells, has the same outline.
const FLAT_RADIUS = 400.0;
// The innermost shell stays low enough to be near the strands that it shows.
const HIGHEST_INNER_SHELL = 0.6;
// A sparse coat is never deep, but its strands still stand out.
const LOWEST_OUTER_SHELL = 0.7;
// Even a flat coat gets more shells where n·v is under this. They fade in over the same range.
const GRAZING = 0.2;
// Shells lean with the fur, so a triangle can show in them while its skin has turned this far away.
const TURNED_AWAY = -0.3;
// The band of a shell that lies over the join, as shares of the facing there.
const JOIN = vec2f(0.5, 1.3);
// Fur gets outer shells from the first of these lengths in pixels, and has them in full by the second.
const SOFT_OUTLINE_PIXELS = vec2f(3.5, 6.0);
const PIXELS_PER_OUTER_SHELL = 9.0;
// On a body that bulges by this much or more, the fin makes the outline, and this share of the shells will do.
const ROUND = 0.05;
const SHARE_WITH_FIN = 0.5;
// A fin starts this far up to the innermost shell, which hides the join.
const FIN_FOOT = 0.6;
// Single strands give way to their average between these pixel widths, in cells.
const STRAND_FADE = vec2f(0.8, 1.4);

// How a tuft's shells are stacked.
struct Stack {
    // The heights of the innermost, opaque shell and of the outermost.
    inner: f32,
    outer: f32,
    // Where the fin ends.
    top: f32,
    // How many lie between, the outermost included. A fraction lets the next one grow out of the last.
    shells: f32,
    // Fades the outer shells out where they would be too thin to see.
    presence: f32,
    // Twice the coat's thickness over the body's radius.
    bulge: f32,
}

// A ray that skims the body at height h crosses a parabola's worth of strands, with an optical depth that
// grows as (1 - h)^2.5. That places the outline, and the shells go where it is neither solid nor unseen.
fn stack(tuft: Tuft, creature: Creature, most_layers: f32) -> Stack {
    let coat = coat_of(creature);
    let cones = cones_of(coat, creature.model_and_coat % MAX_COATS);
    let tip = tip_height(coat, tuft.fur);
    let rise = tuft.cells * max(1.0 + dot(tuft.bend, tuft.up), 0.1);
    // Strands fan out on a tight bend, so a ray passes fewer.
    let fanning = 1.0 + 0.6 * rise * tuft.curvature;
    let chord = sqrt(2.0 * rise / (max(tuft.curvature, 1.0 / FLAT_RADIUS) * fanning));
    let depth_at_skin = PI * cones.thickness * cones.thickness * chord * 16.0 / 15.0;
    let heights = max(cones.apex - pow(OUTLINE_DEPTHS, vec3f(0.4)) * pow(max(depth_at_skin, 1e-6), -0.4), vec3f(LOWEST_OUTER_SHELL, 0.0, 0.0));
    var outline = clamp(heights, vec3f(0.0), tip * vec3f(1.0, 0.9, HIGHEST_INNER_SHELL));
    if KIND == MAPPED && coat.layers.y != NONE {
        // Where a map shortens the fur, the opaque shell must not stand above it.
        outline *= vec3f(1.0, vec2f(groom_maps(coat, tuft.uv).x));
    }
    // A point beside or behind the eye counts by its distance, not its depth.
    let depth = mix(1.0, max(dot(view.forward, tuft.skin), 0.5 * length(tuft.skin)), view.perspective);
    let pixels = view.quality * view.focal_length * length(tuft.strand + tuft.sag * f32(coat.kind != PLAIN)) * tip / max(depth, 1e-6);
    let presence = min(most_layers, smoothstep(SOFT_OUTLINE_PIXELS.x, SOFT_OUTLINE_PIXELS.y, pixels));
    let bulge = 2.0 * rise * tuft.curvature / fanning;
    let layers = min(pixels / PIXELS_PER_OUTER_SHELL, most_layers);
    let shells = clamp(mix(layers, SHARE_WITH_FIN * layers - 1.0, saturate(bulge / ROUND)), 0.0, f32(MAX_SHELLS - 1));
    // With no outer shells, the innermost rises to make the outline itself.
    let inner = mix(outline.y, outline.z, presence) + 0.4 * view.shell_shift * tip * presence;
    // It stays under an eye that is in the fur, since from inside it is not seen.
    // A mirror's near plane may be metres away, and then the eye is nowhere near the fur.
    let near = clamp(-view.planes[0].w / length(view.planes[0].xyz), 0.0, length(tuft.strand));
    let under_eye = 0.5 * max(length(tuft.skin) - 2.0 * near * view.perspective, 0.0) / max(length(tuft.strand) * view.perspective, 1e-9);
    return Stack(clamp(inner, 0.0, min(outline.x, under_eye)), outline.x, mix(outline.y, tip, presence), shells, presence, bulge);
}

// Shell 0 is the innermost.
fn shell_height(stack: Stack, shell: f32) -> f32 {
    let shift = select(0.0, view.shell_shift, (shell > 0.0) & (shell < stack.shells));
    return mix(stack.inner, stack.outer, min((shell + shift) / max(stack.shells, 1.0), 1.0));
}

// From 0 at its foot to 1 at its top.
fn fin_height(stack: Stack, share: f32) -> f32 {
    return mix(FIN_FOOT * stack.inner, stack.top, share);
}

fn point_at(tuft: Tuft, height: f32) -> vec3f {
    return tuft.skin + height * (tuft.strand + height * tuft.sag);
}

// As steep to the skin as it really is to the shell.
fn ray_at(tuft: Tuft, height: f32) -> vec3f {
    let ray = tuft.ray + tuft.parallax * height * (tuft.up + height * tuft.bend);
    return ray + tuft.up * (dot(ray, tuft.turn) * height * height);
}

fn facing(tuft: Tuft, stack: Stack) -> f32 {
    return -dot(tuft.up, normalize(ray_at(tuft, stack.outer)));
}

// The fin stands where this is 0.
fn contour(tuft: Tuft, stack: Stack) -> f32 {
    return -dot(tuft.up, normalize(ray_at(tuft, mix(stack.inner, stack.top, 0.4))));
}

// How much an outer shell is needed here: not at all up to 0, and in full from 1. It is needed over the join of
// the innermost shell and the fin, and on any surface seen nearly edge-on.
fn need(stack: Stack, shell: f32, facing: f32) -> f32 {
    // With this facing, a ray just reaches the innermost shell.
    let join = sqrt(stack.bulge * max(shell_height(stack, shell) - stack.inner, 0.0));
    let narrowest = mix(TURNED_AWAY, JOIN.x * join, saturate(stack.bulge / ROUND));
    let widest = min(JOIN.y * join, 1.0) + GRAZING;
    // A new shell spreads in from the outline, so that its cost too grows without a step.
    let grown = saturate(min(stack.presence, stack.shells + 1.0 - shell));
    return min(min(mix(narrowest, widest, sqrt(grown)) - facing, facing - narrowest) / GRAZING, 8.0 * grown);
}
