// One invocation takes one creature: is it in view, at which mesh level, and with how many shells?

const REFERENCE_SHELLS_PER_PIXEL = 4.0;

// A creature's posed box in the world, and how far its fur can reach out of it.
struct Hull {
    center: vec3f,
    axes: mat3x3f,
    margin: f32,
}

// How far the hull reaches from its centre along `direction`, in units of that vector's length.
fn reach(hull: Hull, direction: vec3f) -> f32 {
    return dot(abs(direction * hull.axes), vec3f(1.0)) + hull.margin * length(direction);
}

fn in_frustum(hull: Hull) -> bool {
    var inside = true;
    for (var i = 0; i < 6; i++) {
        let plane = view.planes[i];
        inside = inside && dot(plane, vec4f(hull.center, 1.0)) + reach(hull, plane.xyz) >= 0.0;
    }
    return inside;
}

// At the hull's nearest point.
fn pixels_per_metre(hull: Hull) -> f32 {
    // Beside and behind the eye, where only a view without culling looks, depth says nothing of distance.
    let depth = max(dot(view.forward, hull.center), 0.25 * length(hull.center)) - reach(hull, view.forward);
    return view.focal_length / mix(1.0, max(depth, 0.01), view.perspective);
}

fn coarsest_level_within(model: Model, metres: f32) -> u32 {
    var level = model.first_level;
    while level + 1 < model.first_level + model.level_count && levels[level + 1].error < metres {
        level++;
    }
    return level;
}

// A distant coat is shaded from its average at each vertex. That takes strands too small to see, and
// view rays near enough parallel that even a lawn of two triangles looks the same all over.
fn is_distant(hull: Hull, pixels_per_cell: f32, fur: f32) -> bool {
    let size = dot(abs(hull.axes[0]) + abs(hull.axes[1]) + abs(hull.axes[2]), vec3f(1.0));
    let parallel = size * view.perspective <= length(hull.center);
    return (view.method == ADAPTIVE) & (fur == 0.0 || (parallel && pixels_per_cell * STRAND_FADE.y < 1.0));
}

fn shells_in_band(metres: f32) -> f32 {
    return dot(step(vec4f(metres), vec4f(3.0, 7.0, 16.0, 40.0)), vec4f(24 - 14, 14 - 6, 6 - 3, 3));
}

fn shell_count(creature: Creature, fur_pixels: f32) -> f32 {
    let adaptive = select(0.0, max(fur_pixels / PIXELS_PER_OUTER_SHELL, 1.0), fur_pixels > SOFT_OUTLINE_PIXELS.x);
    let classic = shells_in_band(length(to_world(creature.world_from_model, vec3f())));
    let reference = max(ceil(fur_pixels / SUPERSAMPLING * REFERENCE_SHELLS_PER_PIXEL), 32.0);
    let shells = select(select(adaptive, classic, view.method == CLASSIC), reference, view.method == REFERENCE);
    return select(0.0, min(shells, f32(view.most_shells)), fur_pixels > 0.0);
}

@compute @workgroup_size(GROUP_SIZE)
fn cull(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= view.creature_count {
        return;
    }
    let creature = creatures[id.x];
    let pose = poses[creature.pose];
    let model = models[creature.model];
    let coat = coats[creature.coat];
    let scale = abs(creature.stretch) * pose.stretch;
    let fur = coat.length * model.longest_fur * scale;
    let m = linear_part(creature.world_from_model);
    let hull = Hull(
        to_world(creature.world_from_model, pose.center),
        mat3x3f(m[0] * pose.half_size.x, m[1] * pose.half_size.y, m[2] * pose.half_size.z),
        fur * (1.0 + coat.droop + sqrt(2.0) * coat.sway * abs(view.wind)),
    );
    let in_view = in_frustum(hull);
    if !in_view & (view.culling != 0) {
        picks[id.x].batch = NONE;
        return;
    }

    let resolution = pixels_per_metre(hull);
    let level = coarsest_level_within(model, view.mesh_error / (resolution * scale));
    let mirrored = (creature.stretch < 0.0) != (view.mirrored != 0);
    var pick: Pick;
    pick.batch = batch_of(level, is_distant(hull, resolution * scale / coat.density, fur), mirrored);
    pick.shells = shell_count(creature, fur * resolution);
    pick.depth = dot(view.forward, hull.center);
    pick.slot = atomicAdd(&batches[pick.batch].instance_count, 1 + plain_shells(pick));
    if wants_outer_shells(pick) {
        // Sixteen steps for each doubling of the fur's length on screen.
        pick.priority = select(0, min(u32(16.0 * log2(fur * resolution)), PRIORITIES - 1), in_view);
        atomicAdd(&tally.demands[pick.priority].creatures, 1);
        atomicAdd(&tally.demands[pick.priority].chunks, divide_up(levels[level].index_count / 3, CHUNK));
    }
    picks[id.x] = pick;
    atomicAdd(&tally.visible, 1);
}
