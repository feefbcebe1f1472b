// What the compute stages hand to each other, and what only they read.

// What occlusion made of a creature when it was last tested.
const UNTESTED = 0u;
const SEEN = 1u;
const HIDDEN = 2u;
const IN_DOUBT = 3u;

// The cull's verdict on one creature.
struct Pick {
    // NONE if it is out of view.
    batch: u32,
    // Its first entry, counted from its batch's, or NONE if it is not listed.
    slot: u32,
    shells: f32,
    depth: f32,
    // Which near creatures stay so when not all fit, or NONE for one that is not near.
    priority: u32,
    level: u32,
    // It lasts from frame to frame.
    sight: u32,
}

// One indirect draw: the creatures at one mesh level that are alike in kind of coat, distance and mirroring.
// The draw reads `first_entry` as a uniform at a dynamic offset, which sets the size.
struct Batch {
    first_entry: u32,
    index_count: u32,
    instance_count: atomic<u32>,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    @size(232) creatures: atomic<u32>,
}

struct Demand {
    creatures: atomic<u32>,
    chunks: atomic<u32>,
}

// A dispatch that is empty until some invocation wants rows of it.
struct OnDemand {
    columns: u32,
    rows: atomic<u32>,
    layers: u32,
}

// Why a creature was culled. The near and the far plane come first.
const BESIDE = 2u;
const TINY = 3u;
const OCCLUDED = 4u;

// Zeroed each frame. It holds the counters and the indirect arguments that belong to no batch.
struct Tally {
    outer_draw: array<u32, 5>,
    vertex_dispatch: array<u32, 3>,
    graze_dispatch: array<u32, 3>,
    emit_dispatch: array<u32, 3>,
    // For `tile`, `coarsen` and `scrutinize`.
    on_demand: array<OnDemand, 3>,
    // Where the list that is being filled starts.
    first_open_batch: u32,
    culled: array<atomic<u32>, 5>,
    near: atomic<u32>,
    creatures_without_room: u32,
    triangles_without_room: u32,
    least_priority: u32,
    mesh_triangles: atomic<u32>,
    demands: array<Demand, PRIORITIES>,
    shell_counts: array<atomic<u32>, MAX_PLAIN_SHELLS + 1>,
}

// How far a budget has turned detail down, in halvings, and why. It lasts from frame to frame.
struct Steering {
    mesh_cut: f32,
    shell_cut: f32,
    fragments: f32,
}

struct Near {
    creature: u32,
    shells: f32,
    first_index: u32,
    triangles: u32,
    first_vertex: u32,
    vertex_count: u32,
    first_chunk: u32,
    chunks: u32,
    // The same for its vertices, which are fewer.
    first_vertex_chunk: u32,
    mirrored: u32,
}

// The creatures whose triangles are looked at one by one: those due outer shells and, for a budget, large ones.
struct NearList {
    count: u32,
    chunks: u32,
    unsorted: array<u32, MAX_NEAR>,
    far_to_near: array<Near, MAX_NEAR>,
}

@group(0) @binding(5) var<storage, read_write> entries: array<Entry>;
@group(0) @binding(7) var<storage> models: array<Model>;
@group(0) @binding(8) var<storage> levels: array<Level>;
@group(0) @binding(9) var<storage> indices: array<u32>;
@group(0) @binding(10) var<storage, read_write> picks: array<Pick>;
@group(0) @binding(11) var<storage, read_write> batches: array<Batch>;
@group(0) @binding(12) var<storage, read_write> tally: Tally;
@group(0) @binding(13) var<storage, read_write> near: NearList;
// A bit for each near triangle in each layer, in drawing order: by creature, then layer, then triangle.
@group(0) @binding(14) var<storage, read_write> masks: array<atomic<u32>>;
// Where in the stream each word of the masks starts, in triangles. What falls below 0 has no room.
@group(0) @binding(15) var<storage, read_write> offsets: array<i32>;
@group(0) @binding(16) var<storage, read_write> stream: array<u32>;
@group(0) @binding(17) var<storage, read_write> steering: Steering;
// What each near vertex needs.
@group(0) @binding(20) var<storage, read_write> needs: array<u32>;

fn divide_up(count: u32, size: u32) -> u32 {
    return (count + size - 1) / size;
}

fn batch_of(level: u32, kind: u32, distant: bool, mirrored: bool) -> u32 {
    return 4 * (level * view.kinds + min(kind, view.kinds - 1)) + 2 * u32(distant) + u32(mirrored);
}

fn level_of(batch: u32) -> Level {
    return levels[batch % view.batch_count / (4 * view.kinds)];
}

// A bit for each triangle. It is never less than its vertices need, so that one limit holds for both.
fn chunks_of(level: Level) -> u32 {
    return divide_up(max(level.index_count / 3, level.vertex_count), CHUNK);
}

fn first_index(batch: u32) -> u32 {
    let level = level_of(batch);
    return level.first_index + batch % 2 * level.index_count;
}

fn has_plain_shells() -> bool {
    return (view.method == CLASSIC) | (view.method == REFERENCE);
}

// How many entries a creature has besides its first.
fn plain_shells(pick: Pick) -> u32 {
    return select(0, u32(pick.shells), view.method != ADAPTIVE);
}

fn is_in_view(creature: u32) -> bool {
    return creature < view.creature_count && picks[creature].batch != NONE;
}

fn is_near(pick: Pick) -> bool {
    return pick.priority != NONE && pick.priority >= tally.least_priority;
}

// One workgroup sums a whole list: each invocation adds up its own share, then learns what came before.
var<workgroup> partial_sums: array<u32, GROUP_SIZE + 1>;

fn share(thread: u32, count: u32) -> vec2u {
    let size = divide_up(count, GROUP_SIZE);
    return min(vec2u(thread, thread + 1) * size, vec2u(count));
}

// The sum over the invocations before this one, and over all.
fn prefix_sum(thread: u32, own: u32) -> vec2u {
    partial_sums[thread + 1] = own;
    workgroupBarrier();
    if thread == 0 {
        for (var i = 1u; i <= GROUP_SIZE; i++) {
            partial_sums[i] += partial_sums[i - 1];
        }
    }
    workgroupBarrier();
    return vec2u(partial_sums[thread], partial_sums[GROUP_SIZE]);
}
