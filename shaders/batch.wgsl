// Turns the cull's picks into indirect draws and the lists that they read.

// Admits whole priorities, highest first, so that who goes without does not depend on the order of atomics.
fn admit_near_creatures() {
    var wanted = vec2u();
    var fits = true;
    tally.creatures_without_room = 0;
    tally.least_priority = PRIORITIES;
    for (var priority = i32(PRIORITIES) - 1; priority >= 0; priority--) {
        let demand = &tally.demands[priority];
        let count = atomicLoad(&(*demand).creatures);
        wanted += vec2u(count, atomicLoad(&(*demand).chunks));
        fits = fits && all(wanted <= vec2u(MAX_NEAR, MAX_CHUNKS));
        if fits {
            tally.least_priority = u32(priority);
        } else {
            tally.creatures_without_room += count;
        }
    }
}

// One workgroup completes every batch's arguments, and gives each just the entries that it needs.
@compute @workgroup_size(GROUP_SIZE)
fn plan(@builtin(local_invocation_index) thread: u32) {
    let own = share(thread, tally.first_open_batch + view.batch_count);
    var count = 0u;
    for (var batch = own.x; batch < own.y; batch++) {
        count += atomicLoad(&batches[batch].instance_count);
    }
    var entry = MAX_NEAR + prefix_sum(thread, count).x;
    for (var batch = own.x; batch < own.y; batch++) {
        batches[batch].first_entry = entry;
        let level = level_of(batch);
        let two_sided = has_plain_shells();
        batches[batch].index_count = select(level.index_count, level.front_count, two_sided);
        batches[batch].first_index = select(first_index(batch), level.first_index, two_sided);
        let instances = atomicLoad(&batches[batch].instance_count);
        atomicAdd(&tally.mesh_triangles, instances * (level.index_count / 3) * u32(batch >= tally.first_open_batch));
        entry += instances;
    }
    if thread == 0 {
        admit_near_creatures();
    }
}

// One invocation lists one creature: once, or once for its skin and for each plain shell.
@compute @workgroup_size(GROUP_SIZE)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if !is_in_view(id.x) || picks[id.x].slot == NONE || picks[id.x].batch < tally.first_open_batch {
        return;
    }
    let pick = picks[id.x];
    let entry = batches[pick.batch].first_entry + pick.slot;
    let shells = select(f32(plain_shells(pick)), pick.shells, is_near(pick));
    if is_near(pick) {
        near.unsorted[atomicAdd(&tally.near, 1)] = id.x;
    }
    for (var shell = 0u; shell <= plain_shells(pick); shell++) {
        entries[entry + shell] = Entry(id.x, shells, shell, pick.level);
    }
    atomicAdd(&batches[pick.batch].creatures, 1);
    atomicAdd(&tally.shell_counts[u32(ceil(shells))], 1);
}
