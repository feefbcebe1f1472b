// One invocation takes one creature: is it in view, at which mesh level, and with how many shells?

const REFERENCE_SHELLS_PER_PIXEL = 4.0;
// A budget drops a shell that it has faded to this.
const FAINTEST_SHELL = 0.07;
// A creature whose extent passes this many pixels is likely to hide others, and a fragment budget measures it
// triangle by triangle.
const LARGE_PIXELS = 150.0;

fn coarsest_level_within(model: Model, metres: f32) -> u32 {
    var level = 0u;
    while level + 1 < model.level_count && levels[model.first_level + level + 1].error < metres {
        level++;
    }
    return level;
}

// An index of `Tally::culled`, or NONE for a hull that may cover a pixel.
fn why_unseen(hull: Hull) -> u32 {
    let plane = plane_outside(hull);
    let own = patch_of(hull);
    // With several samples, a pixel has more than its middle.
    let between_pixels = (DEPTH_SAMPLES == 1) & !has_plain_shells() & any(round(own.least) == round(own.most));
    return select(min(plane, BESIDE), select(NONE, TINY, between_pixels), plane == NONE);
}

// A distant coat is shaded from its average at each vertex. That takes strands too small to see, and
// view rays near enough parallel that even a lawn of two triangles looks the same all over. Maps need a fragment.
fn is_distant(hull: Hull, pixels_per_cell: f32) -> bool {
    let parallel = extent(hull) * view.perspective <= length(hull.center);
    return (view.method == ADAPTIVE) & (hull.fur == 0.0 || (parallel && pixels_per_cell * STRAND_FADE.y < 1.0));
}

fn shells_in_band(metres: f32) -> f32 {
    return dot(step(vec4f(metres), vec4f(3.0, 7.0, 16.0, 40.0)), vec4f(24 - 14, 14 - 6, 6 - 3, 3));
}

// A budget scales every creature's count alike, so the smallest on screen are the first to have none.
fn outer_shells(fur_pixels: f32) -> f32 {
    let pixels = fur_pixels * view.quality;
    let fade = smoothstep(SOFT_OUTLINE_PIXELS.x, SOFT_OUTLINE_PIXELS.y, pixels);
    let due = fade * clamp(pixels / PIXELS_PER_OUTER_SHELL, 1.0, f32(MAX_SHELLS));
    let detail = exp2(-steering.shell_cut);
    return max(due * detail - FAINTEST_SHELL * (1.0 - detail), 0.0);
}

fn shell_count(creature: Creature, fur_pixels: f32) -> f32 {
    let classic = shells_in_band(length(to_world(creature.world_from_model, vec3f())));
    let reference = max(ceil(fur_pixels / SUPERSAMPLING * REFERENCE_SHELLS_PER_PIXEL), 32.0);
    let plain = select(reference, classic, view.method == CLASSIC);
    let shells = select(plain, outer_shells(fur_pixels), view.method == ADAPTIVE);
    return select(0.0, min(shells, f32(view.most_shells)), fur_pixels > 0.0);
}

// Twelve steps for each doubling of the fur's length on screen. Each further step is given to half as many
// creatures, so that of any number the same size, a share that fits stands above the rest.
fn priority(creature: u32, fur_pixels: f32) -> u32 {
    let tie_break = -log2(max(chance(creature + 1), 1e-6));
    return 1 + u32(12.0 * log2(1.0 + min(fur_pixels, 1e5))) + u32(tie_break);
}

@compute @workgroup_size(GROUP_SIZE)
fn cull(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= view.creature_count {
        return;
    }
    let creature = creatures[id.x];
    let hull = hull_of(creature);
    let model = models[model_of(creature)];
    var pick: Pick;
    pick.level = coarsest_level_within(model, tolerance(hull, model) * exp2(steering.mesh_cut));
    let fault = why_unseen(at_level(hull, levels[model.first_level + pick.level]));
    if (fault != NONE) & (view.culling != 0) {
        picks[id.x].batch = NONE;
        picks[id.x].sight = UNTESTED;
        atomicAdd(&tally.culled[fault], 1);
        return;
    }

    let resolution = pixels_per_metre(hull);
    let coat = coat_of(creature);
    let coarse = levels[model.first_level + pick.level].error * coat.density >= view.distant_error;
    let distant = coat.kind != MAPPED && (coarse || is_distant(hull, resolution * hull.scale / coat.density));
    pick.batch = batch_of(model.first_level + pick.level, coat.kind, distant, (creature.stretch < 0.0) != (view.mirrored != 0));
    pick.shells = shell_count(creature, hull.fur * resolution);
    pick.depth = dot(view.forward, hull.center);
    pick.slot = NONE;
    pick.priority = NONE;
    let large = extent(hull) * resolution > LARGE_PIXELS;
    pick.sight = select(picks[id.x].sight, SEEN, large && picks[id.x].sight == UNTESTED);
    if (view.method == ADAPTIVE) & ((pick.shells > 0.0) | (large & (view.fragment_budget > 0.0))) {
        let chunks = chunks_of(level_of(pick.batch));
        pick.priority = select(0, priority(id.x, hull.fur * resolution), fault == NONE && chunks <= MAX_CHUNKS);
        atomicAdd(&tally.demands[pick.priority].creatures, 1);
        atomicAdd(&tally.demands[pick.priority].chunks, chunks);
    }
    picks[id.x] = pick;
}
