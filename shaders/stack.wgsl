// Where a tuft's shells lie, and where each is needed. The cull and the draw share this, so they agree.

// Optical depths along a ray that skims the body: where strands thin out to dust, and where they are solid.
const OUTLINE_DEPTHS = vec2f(0.65, 3.5);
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
// Fur gets outer shells from the first of these lengths in pixels, and has them in full by the second.
const SOFT_OUTLINE_PIXELS = vec2f(2.5, 5.0);
const PIXELS_PER_OUTER_SHELL = 9.0;
// Single strands give way to their average between these pixel widths, in cells.
const STRAND_FADE = vec2f(0.8, 1.4);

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
    let heights = max(1.0 - pow(OUTLINE_DEPTHS, vec2f(0.4)) * pow(max(depth_at_skin, 1e-6), -0.4), vec2f(LOWEST_OUTER_SHELL, 0.0));
    let outline = clamp(heights.xyy, vec3f(0.0), tip * vec3f(1.0, 0.9, HIGHEST_INNER_SHELL));
    let pixels = view.quality * tuft.cells * tip / max(tuft.pixel, 1e-6);
    let presence = min(most_shells, smoothstep(SOFT_OUTLINE_PIXELS.x, SOFT_OUTLINE_PIXELS.y, pixels));
    let shells = max(min(pixels / PIXELS_PER_OUTER_SHELL, most_shells), 1.0);
    // With no outer shells, the innermost rises to make the outline itself.
    let inner = mix(outline.y, outline.z, presence) + 0.4 * view.shell_shift * tip * presence;
    // It stays under an eye that is in the fur, since from inside it is not seen.
    // A mirror's near plane may be metres away, and then the eye is nowhere near the fur.
    let near = clamp(-view.planes[0].w / length(view.planes[0].xyz), 0.0, length(tuft.strand));
    let under_eye = 0.5 * max(length(tuft.skin) - 2.0 * near * view.perspective, 0.0) / max(length(tuft.strand) * view.perspective, 1e-9);
    return Stack(clamp(inner, 0.0, min(outline.x, under_eye)), outline.x, shells, presence, 2.0 * rise * tuft.curvature / fanning);
}

// Shell 0 is the innermost.
fn shell_height(stack: Stack, shell: f32) -> f32 {
    let shift = select(0.0, view.shell_shift, (shell > 0.0) & (shell < stack.shells));
    return mix(stack.inner, stack.outer, min((shell + shift) / stack.shells, 1.0));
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
