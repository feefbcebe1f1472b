// Raises the shell count at grazing angles, triangle by triangle, and writes those outer shells as one
// stream of indices in blending order: far to near, then by creature, then inner to outer.

// A vertex's needs are a bit for each outer shell, and one for not being turned away.
const IN_SIGHT = 1u << MAX_SHELLS;
const NEED_BITS = MAX_SHELLS + 1;

fn triangles_of(pick: Pick) -> u32 {
    return level_of(pick.batch).index_count / 3;
}

// One invocation places one near creature, by counting those that are drawn before it.
@compute @workgroup_size(GROUP_SIZE)
fn rank(@builtin(global_invocation_id) id: vec3u) {
    let count = atomicLoad(&tally.near);
    if id.x >= count {
        return;
    }
    let creature = near.unsorted[id.x];
    let pick = picks[creature];
    var place = 0u;
    var first_chunk = 0u;
    for (var i = 0u; i < count; i++) {
        let other = near.unsorted[i];
        let depth = picks[other].depth;
        if depth > pick.depth || (depth == pick.depth && other < creature) {
            place++;
            first_chunk += divide_up(triangles_of(picks[other]), CHUNK);
        }
    }
    let level = level_of(pick.batch);
    let triangles = triangles_of(pick);
    near.far_to_near[place] = Near(creature, pick.shells, first_index(pick.batch), triangles, level.first_vertex, level.vertex_count, first_chunk);
    entries[place] = Entry(creature, pick.shells, level.first_vertex, pick.level);
    if place == count - 1 {
        let chunks = first_chunk + divide_up(triangles, CHUNK);
        near.count = count;
        near.chunks = chunks;
        tally.graze_dispatch = array(divide_up(chunks * CHUNK, GROUP_SIZE), 1, 1);
        tally.emit_dispatch = array(divide_up(chunks * MAX_SHELLS, GROUP_SIZE), 1, 1);
    }
}

fn owner_of(chunk: u32) -> u32 {
    var place = 0u;
    for (var step = 1u << firstLeadingBit(near.count); step > 0; step /= 2) {
        if place + step < near.count && near.far_to_near[place + step].first_chunk <= chunk {
            place += step;
        }
    }
    return place;
}

// The word of the masks that has a triangle's bit in an outer shell, counted from 0.
fn word_of(owner: Near, triangle: u32, shell: u32) -> u32 {
    return owner.first_chunk * MAX_SHELLS + shell * divide_up(owner.triangles, CHUNK) + triangle / CHUNK;
}

// One invocation takes one posed vertex of a near creature, or up to three if they outnumber its triangles.
@compute @workgroup_size(GROUP_SIZE)
fn graze_vertices(@builtin(global_invocation_id) id: vec3u) {
    let owner = near.far_to_near[owner_of(id.x / CHUNK)];
    let first = id.x - owner.first_chunk * CHUNK;
    if first >= owner.triangles {
        return;
    }
    let creature = creatures[owner.creature];
    let coat = coat_of(creature);
    var word = 0u;
    for (var vertex = first; vertex < owner.vertex_count; vertex += owner.triangles) {
        let tuft = grow(vertices[owner.first_vertex + vertex], creature, coat, now(creature));
        let stack = stack(tuft, coat, owner.shells);
        let facing = facing(tuft, stack);
        var needed = select(0, IN_SIGHT, facing > TURNED_AWAY);
        for (var below = 0.0; below < stack.shells; below += 1.0) {
            needed |= u32(need(stack, below + 1.0, facing) > 0.0) << u32(below);
        }
        word |= needed << (vertex / owner.triangles * NEED_BITS);
    }
    needs[id.x] = word;
}

// One invocation takes one triangle of a near creature, and marks the shells that any of its corners needs.
@compute @workgroup_size(GROUP_SIZE)
fn graze_triangles(@builtin(global_invocation_id) id: vec3u) {
    let owner = near.far_to_near[owner_of(id.x / CHUNK)];
    let triangle = id.x - owner.first_chunk * CHUNK;
    if triangle >= owner.triangles {
        return;
    }
    var needed = 0u;
    for (var corner = 0u; corner < 3; corner++) {
        let vertex = indices[owner.first_index + 3 * triangle + corner] - owner.first_vertex;
        needed |= needs[owner.first_chunk * CHUNK + vertex % owner.triangles] >> (vertex / owner.triangles * NEED_BITS);
    }
    for (var shells = select(0, needed % IN_SIGHT, (needed & IN_SIGHT) != 0); shells != 0; shells &= shells - 1) {
        atomicOr(&masks[word_of(owner, triangle, firstTrailingBit(shells))], 1u << (triangle % CHUNK));
    }
}

// One workgroup finds where each word's triangles go. If not all fit in the stream or in a triangle budget,
// the farthest are left out.
@compute @workgroup_size(GROUP_SIZE)
fn place(@builtin(local_invocation_index) thread: u32) {
    let own = share(thread, select(0, near.chunks * MAX_SHELLS, atomicLoad(&tally.near) > 0));
    var count = 0u;
    for (var word = own.x; word < own.y; word++) {
        count += countOneBits(atomicLoad(&masks[word]));
    }
    let sums = prefix_sum(thread, count);
    let affordable = u32(max(view.triangle_budget - f32(atomicLoad(&tally.mesh_triangles)), 0.0));
    let kept = min(min(sums.y, view.triangle_room), select(NONE, affordable, view.triangle_budget > 0.0));
    var offset = i32(sums.x) - i32(sums.y - kept);
    for (var word = own.x; word < own.y; word++) {
        offsets[word] = offset;
        offset += i32(countOneBits(atomicLoad(&masks[word])));
    }
    if thread == 0 {
        tally.outer_draw = array(3 * kept, 1, 0, 0, 0);
        tally.triangles_without_room = sums.y - kept;
    }
}

// One invocation writes the triangles of one word. Each index names a near creature, a shell and a vertex.
@compute @workgroup_size(GROUP_SIZE)
fn emit(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= near.chunks * MAX_SHELLS {
        return;
    }
    let place = owner_of(id.x / MAX_SHELLS);
    let owner = near.far_to_near[place];
    let word = id.x - owner.first_chunk * MAX_SHELLS;
    let chunks = divide_up(owner.triangles, CHUNK);
    let tag = (place * MAX_SHELLS + word / chunks) * MAX_VERTICES;
    var offset = offsets[id.x];
    for (var bits = atomicLoad(&masks[id.x]); bits != 0; bits &= bits - 1) {
        let first = owner.first_index + 3 * (word % chunks * CHUNK + firstTrailingBit(bits));
        for (var corner = 0u; corner < 3 && offset >= 0; corner++) {
            stream[3 * u32(offset) + corner] = tag + indices[first + corner] - owner.first_vertex;
        }
        offset++;
    }
}
