// Finds the near creatures' outlines, and raises the shell count at grazing angles, triangle by triangle.

// A vertex's needs are a bit for each layer, under its `contour` as a half float.
const FIN = 1u;
const LAYERS = (1u << MAX_SHELLS) - 1;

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
    var first_vertex_chunk = 0u;
    for (var i = 0u; i < count; i++) {
        let other = near.unsorted[i];
        let depth = picks[other].depth;
        if depth > pick.depth || (depth == pick.depth && other < creature) {
            place++;
            let level = level_of(picks[other].batch);
            first_chunk += chunks_of(level);
            first_vertex_chunk += divide_up(level.vertex_count, CHUNK);
        }
    }
    let level = level_of(pick.batch);
    near.far_to_near[place] = Near(
        creature, pick.shells, first_index(pick.batch), level.index_count / 3, level.first_vertex, level.vertex_count,
        first_chunk, chunks_of(level), first_vertex_chunk, pick.batch % 2,
    );
    entries[place] = Entry(creature, pick.shells, level.first_vertex, pick.level);
    if place == count - 1 {
        let chunks = first_chunk + chunks_of(level);
        near.count = count;
        near.chunks = chunks;
        tally.vertex_dispatch = array(divide_up(first_vertex_chunk * CHUNK + level.vertex_count, GROUP_SIZE), 1, 1);
        tally.graze_dispatch = array(divide_up(chunks * CHUNK, GROUP_SIZE), 1, 1);
        tally.emit_dispatch = array(divide_up(chunks * MAX_SHELLS, GROUP_SIZE), 1, 1);
    }
}

// The place of the creature that has a chunk, of triangles or of vertices.
fn search(chunk: u32, of_vertices: bool) -> u32 {
    var place = 0u;
    for (var step = 1u << firstLeadingBit(near.count); step > 0; step /= 2) {
        let next = &near.far_to_near[min(place + step, MAX_NEAR - 1)];
        if place + step < near.count && select((*next).first_chunk, (*next).first_vertex_chunk, of_vertices) <= chunk {
            place += step;
        }
    }
    return place;
}

fn owner_of(chunk: u32) -> u32 {
    return search(chunk, false);
}

// The word of the masks that has a triangle's bit in a layer.
fn word_of(owner: Near, triangle: u32, layer: u32) -> u32 {
    return owner.first_chunk * MAX_SHELLS + layer * owner.chunks + triangle / CHUNK;
}

// Counted from the level's first vertex.
fn corners_of(owner: Near, triangle: u32) -> vec3u {
    let first = owner.first_index + 3 * triangle;
    return vec3u(indices[first], indices[first + 1], indices[first + 2]) - owner.first_vertex;
}

fn needs_of(owner: Near, corners: vec3u) -> vec3u {
    let at = owner.first_vertex_chunk * CHUNK + corners;
    return vec3u(needs[at.x], needs[at.y], needs[at.z]);
}

fn contours_in(words: vec3u) -> vec3f {
    return vec3f(unpack2x16float(words.x).y, unpack2x16float(words.y).y, unpack2x16float(words.z).y);
}

// One invocation takes one posed vertex of a near creature.
@compute @workgroup_size(GROUP_SIZE)
fn graze_vertices(@builtin(global_invocation_id) id: vec3u) {
    let owner = near.far_to_near[search(id.x / CHUNK, true)];
    let vertex = id.x - owner.first_vertex_chunk * CHUNK;
    if vertex >= owner.vertex_count {
        return;
    }
    let creature = creatures[owner.creature];
    let tuft = grow_now(vertices[owner.first_vertex + vertex], creature);
    let stack = stack(tuft, creature, owner.shells);
    let facing = facing(tuft, stack);
    var needed = select(0, FIN, stack.presence > 0.0);
    for (var below = 0.0; below < stack.shells; below += 1.0) {
        needed |= u32(need(stack, below + 1.0, facing) > 0.0) << u32(below + 1.0);
    }
    needs[id.x] = needed | pack2x16float(vec2f(0.0, contour(tuft, stack)));
}

// One invocation takes one triangle of a near creature. It marks the shells that any corner needs, and a fin if
// the outline runs through it.
@compute @workgroup_size(GROUP_SIZE)
fn graze_triangles(@builtin(global_invocation_id) id: vec3u) {
    let owner = near.far_to_near[owner_of(id.x / CHUNK)];
    let triangle = id.x - owner.first_chunk * CHUNK;
    if triangle >= owner.triangles {
        return;
    }
    let corners = corners_of(owner, triangle);
    let words = needs_of(owner, corners);
    let needed = words.x | words.y | words.z;
    let front = contours_in(words) > vec3f();
    let wanted = select(LAYERS - FIN, LAYERS, any(front) && !all(front));
    for (var layers = needed & wanted; layers != 0; layers &= layers - 1) {
        atomicOr(&masks[word_of(owner, triangle, firstTrailingBit(layers))], 1u << (triangle % CHUNK));
    }
}
