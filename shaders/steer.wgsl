// For a budget: one workgroup corrects the detail, which the survey measured as the last frame left it.
// The cull then runs again, so the correction is not a frame late.

// After this many halvings no creature has outer shells.
const DEEPEST_SHELL_CUT = 7.0;
// It aims at this share of the budget, and leaves alone an error that is no larger than the estimate's own.
const AIM = 0.98;
const DEAD_BAND = 0.02;
// A small error is corrected gently, so that detail settles. A large one is likely still growing.
const GAINS = vec2f(0.4, 1.4);
const LARGE_ERROR = 0.15;
// The most halvings that one frame may give back or take away.
const FASTEST_RISE = 0.5;
const FASTEST_FALL = 2.0;
// Shells' cost goes with their detail, but rises faster while a new shell grows in. Counting this share of
// the fixed cost with them keeps the steps short enough not to hunt.
const DAMPING = 0.3;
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

// The halvings of the shells' detail to add, so that `fixed + shells` fragments come towards the budget.
fn correction(fixed: f32, shells: f32) -> f32 {
    let budget = AIM * view.fragment_budget;
    let halvings = log2(max(shells + DAMPING * fixed, 1.0) / max(budget - (1.0 - DAMPING) * fixed, 1e-3));
    let error = abs((fixed + shells) / max(budget, 1.0) - 1.0);
    let gain = mix(GAINS.x, GAINS.y, saturate(error / LARGE_ERROR)) * step(DEAD_BAND, error);
    return clamp(gain * halvings, -FASTEST_RISE, FASTEST_FALL);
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
    let shell_cut = clamp(steering.shell_cut + correction(opaque, shells), 0.0, DEEPEST_SHELL_CUT);
    let steered = f32(view.fragment_budget > 0.0);
    steering = Steering(mesh_cut(), shell_cut * steered, (opaque + shells) * steered);
}
