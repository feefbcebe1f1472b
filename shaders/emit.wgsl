// Writes fins and outer shells as one stream of indices, in blending order: far to near, then by creature, then
// the fin, then inner to outer.
//
// A shell's index holds its layer, a near creature and a vertex. A fin's holds layer 0, a texel of `fins`, which
// end, and which ring. Each end in that texel is a vertex that faces the eye and how far the outline is from it,
// and then one that faces away and the near creature.

@group(0) @binding(26) var new_fins: texture_storage_2d<rgba32uint, write>;

// A short fin is straight enough to be one quad.
fn fin_segments(owner: Near) -> u32 {
    return select(1, FIN_RINGS - 1, owner.shells > 2.0);
}

// What a word of the masks stands for.
struct Word {
    place: u32,
    owner: Near,
    layer: u32,
    first_triangle: u32,
}

fn word_at(index: u32) -> Word {
    let place = owner_of(index / MAX_SHELLS);
    let owner = near.far_to_near[place];
    let own = index - owner.first_chunk * MAX_SHELLS;
    return Word(place, owner, own / owner.chunks, own % owner.chunks * CHUNK);
}

// One invocation counts the triangles that one word stands for.
@compute @workgroup_size(GROUP_SIZE)
fn count(@builtin(global_invocation_id) id: vec3u) {
    if id.x < near.chunks * MAX_SHELLS {
        let word = word_at(id.x);
        offsets[id.x] = i32(countOneBits(atomicLoad(&masks[id.x])) * select(1, 2 * fin_segments(word.owner), word.layer == 0));
    }
}

// One workgroup finds where each word's triangles go. If not all fit in the stream or in a triangle budget,
// the farthest are left out.
@compute @workgroup_size(GROUP_SIZE)
fn place(@builtin(local_invocation_index) thread: u32) {
    let own = share(thread, select(0, near.chunks * MAX_SHELLS, atomicLoad(&tally.near) > 0));
    var count = 0;
    for (var word = own.x; word < own.y; word++) {
        count += offsets[word];
    }
    let sums = prefix_sum(thread, u32(count));
    let affordable = u32(max(view.triangle_budget - f32(atomicLoad(&tally.mesh_triangles)), 0.0));
    let kept = min(min(sums.y, view.triangle_room), select(NONE, affordable, view.triangle_budget > 0.0));
    var offset = i32(sums.x) - i32(sums.y - kept);
    for (var word = own.x; word < own.y; word++) {
        let triangles = offsets[word];
        offsets[word] = offset;
        offset += triangles;
    }
    if thread == 0 {
        tally.outer_draw = array(3 * kept, 1, 0, 0, 0);
        tally.triangles_without_room = sums.y - kept;
    }
}

fn write_triangle(offset: i32, corners: vec3u) {
    if offset >= 0 {
        stream[3 * offset] = corners.x;
        stream[3 * offset + 1] = corners.y;
        stream[3 * offset + 2] = corners.z;
    }
}

// Where the outline crosses an edge. The triangles on both sides find the same point, so fins join.
fn fin_end(word: Word, edge: vec2u, contours: vec2f) -> vec2u {
    let ordered = select(contours.yx, contours, contours.x > 0.0);
    let share = u32(ordered.x / (ordered.x - ordered.y) * FIN_SHARES + 0.5);
    return select(edge.yx, edge, contours.x > 0.0) + vec2u(share, word.place) * MAX_VERTICES;
}

fn write_fin(word: Word, corners: vec3u, offset: i32) {
    let given = contours_in(needs_of(word.owner, corners));
    let front = given > vec3f();
    // The first corner is then alone on its side of the outline.
    let turned = select(select(corners.zxy, corners.yzx, front.x == front.z), corners, front.y == front.z);
    let contours = select(select(given.zxy, given.yzx, front.x == front.z), given, front.y == front.z);
    let ends = vec4u(fin_end(word, turned.xy, contours.xy), fin_end(word, turned.xz, contours.xz));
    // Fins have two triangles or more, so no two share a texel. One that has no room at all must not take one.
    let segments = fin_segments(word.owner);
    let last = offset + 2 * i32(segments) - 1;
    if last >= 0 {
        textureStore(new_fins, fin_texel(u32(last) / 2), select(ends, ends.zwxy, contours.x > 0.0));
    }
    let step = (FIN_RINGS - 1) / segments;
    for (var segment = 0u; segment < segments; segment++) {
        let first = u32(last) / 2 * (2 * FIN_RINGS) + segment * step;
        let quad = first + vec4u(0, FIN_RINGS, FIN_RINGS + step, step);
        // A mirrored creature takes the other diagonal, and so is the exact mirror image.
        let cut = select(quad, quad.yzwx, word.owner.mirrored != 0);
        write_triangle(offset + 2 * i32(segment), cut.xyz);
        write_triangle(offset + 2 * i32(segment) + 1, cut.xzw);
    }
}

// One invocation writes the triangles of one word.
@compute @workgroup_size(GROUP_SIZE)
fn emit(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= near.chunks * MAX_SHELLS {
        return;
    }
    let word = word_at(id.x);
    let bits = atomicLoad(&masks[id.x]);
    var offset = offsets[id.x];
    for (var left = select(bits, 0, word.layer == 0); left != 0; left &= left - 1) {
        let corners = corners_of(word.owner, word.first_triangle + firstTrailingBit(left));
        write_triangle(offset, word.layer * LAYER_STRIDE + word.place * MAX_VERTICES + corners);
        offset++;
    }
    for (var left = select(0, bits, word.layer == 0); left != 0; left &= left - 1) {
        write_fin(word, corners_of(word.owner, word.first_triangle + firstTrailingBit(left)), offset);
        offset += 2 * i32(fin_segments(word.owner));
    }
}
