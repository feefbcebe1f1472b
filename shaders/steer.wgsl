// For a budget: one workgroup sets the next frame's detail from this frame's survey.

// After this many halvings no creature has outer shells.
const DEEPEST_SHELL_CUT = 5.0;
// A load within this share of the budget is left alone, since the estimate is no finer.
const DEAD_BAND = 0.02;
// The part of the error that one frame corrects, and the most halvings that it may give back or take away.
// Shells' cost can rise as the cube of their detail, and a larger gain would then overshoot.
const GAIN = 0.35;
const FASTEST_RISE = 0.12;
const FASTEST_FALL = 1.0;
// Fragments shaded on a probe, over ln(layers), beyond the first. In a random order it would be about 0.8.
const DISORDER = 0.45;
// Probes' counts are summed as integers, in these parts.
const PARTS = 16.0;

var<workgroup> opaque_hits: atomic<u32>;
var<workgroup> shell_hits: atomic<u32>;

// Mesh levels come in steps, which feedback would hunt between. So this is read off, not steered.
fn mesh_cut() -> f32 {
    var step = 0u;
    var triangles = atomicLoad(&survey.triangles[0]);
    while (step + 1 < MESH_STEPS) & (f32(triangles) > view.triangle_budget) & (view.triangle_budget > 0.0) {
        step++;
        triangles += atomicLoad(&survey.triangles[step]);
    }
    return f32(step) / STEPS_PER_HALVING;
}

// How many halvings of the shells' detail would bring `fixed + shells` to the budget.
fn excess(fixed: f32, shells: f32, budget: f32) -> f32 {
    let halvings = log2(max(shells, 1.0) / max(budget - fixed, 1e-3));
    let outside = abs(fixed + shells - budget) > DEAD_BAND * budget;
    return select(-DEEPEST_SHELL_CUT, halvings * f32(outside), budget > 0.0);
}

@compute @workgroup_size(GROUP_SIZE)
fn steer(@builtin(local_invocation_index) thread: u32) {
    var shaded = 0.0;
    for (var probe = thread; probe < PROBE_SIDE * PROBE_SIDE; probe += GROUP_SIZE) {
        let layers = f32(atomicLoad(&survey.probes[probe].layers));
        shaded += min(layers, 1.0) + DISORDER * log(max(layers, 1.0));
    }
    atomicAdd(&opaque_hits, u32(shaded * PARTS));
    var in_front = 0u;
    for (var i = thread; i < min(atomicLoad(&survey.hit_count), MAX_HITS); i += GROUP_SIZE) {
        in_front += u32(survey.hits[i].nearness > atomicLoad(&survey.probes[survey.hits[i].probe].nearest));
    }
    atomicAdd(&shell_hits, in_front);
    workgroupBarrier();
    if thread != 0 {
        return;
    }

    let pixels_per_probe = view.size.x * view.size.y / f32(PROBE_SIDE * PROBE_SIDE);
    let unrecorded = max(f32(atomicLoad(&survey.hit_count)) / f32(MAX_HITS), 1.0);
    let opaque = f32(atomicLoad(&opaque_hits)) / PARTS * pixels_per_probe;
    let shells = f32(atomicLoad(&shell_hits)) * unrecorded * pixels_per_probe;
    var meshes = 0.0;
    for (var batch = 0u; batch < arrayLength(&batches); batch++) {
        meshes += f32(atomicLoad(&batches[batch].instance_count)) * f32(batches[batch].index_count / 3);
    }
    let over = max(
        excess(opaque, shells, view.fragment_budget),
        excess(meshes, f32(tally.outer_draw[0] / 3), view.triangle_budget),
    );
    let shell_cut = steering.shell_cut + clamp(GAIN * over, -FASTEST_RISE, FASTEST_FALL);
    let fragments = (opaque + shells) * f32(view.fragment_budget > 0.0);
    steering = Steering(mesh_cut(), clamp(shell_cut, 0.0, DEEPEST_SHELL_CUT), fragments);
}
