// Which of the creatures in view are drawn, and when. In each stage, one invocation takes one creature.
// With occlusion there are two lists, early and late, and the late one's batches follow the early one's.

fn enlist(creature: u32, first_batch: u32) {
    let pick = &picks[creature];
    (*pick).batch += first_batch;
    (*pick).slot = atomicAdd(&batches[(*pick).batch].instance_count, 1 + plain_shells(*pick));
}

@compute @workgroup_size(GROUP_SIZE)
fn list_all(@builtin(global_invocation_id) id: vec3u) {
    if is_in_view(id.x) {
        enlist(id.x, 0);
    }
}

// A guess. A wrong one costs time, and never changes the picture.
@compute @workgroup_size(GROUP_SIZE)
fn list_early(@builtin(global_invocation_id) id: vec3u) {
    if is_in_view(id.x) && picks[id.x].sight == SEEN {
        enlist(id.x, 0);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn list_late(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0 {
        tally.first_open_batch = view.batch_count;
    }
    if !is_in_view(id.x) || picks[id.x].slot != NONE {
        return;
    }
    if picks[id.x].sight == HIDDEN {
        atomicAdd(&tally.culled[OCCLUDED], 1);
    } else {
        enlist(id.x, view.batch_count);
    }
}
