// For a budget: what does this frame cost? Triangles are worked out for every setting of mesh detail.
// Fragments are estimated from the projected area that falls on a sparse grid of probes, depth included.

const STEPS_PER_HALVING = 16.0;
// The share of a mesh's triangles that an outer shell typically has.
const SHELL_SHARE = 0.2;

struct Probe {
    // The nearest innermost shell's `nearness`, and how many lie on the probe.
    nearest: atomic<u32>,
    layers: atomic<u32>,
}

// An outer shell on a probe. It is shaded unless something opaque turns out to be nearer.
struct ShellHit {
    probe: u32,
    nearness: u32,
}

// Zeroed each frame.
struct Survey {
    // What each step down in mesh detail adds to the count of triangles, wrapping round to subtract.
    triangles: array<atomic<u32>, MESH_STEPS>,
    hit_count: atomic<u32>,
    probes: array<Probe, PROBE_SIDE * PROBE_SIDE>,
    hits: array<ShellHit, MAX_HITS>,
}

@group(0) @binding(18) var<storage, read_write> survey: Survey;

// An integer that is larger for a nearer point, and above 0.
fn nearness(point: vec3f) -> u32 {
    let bits = bitcast<u32>(dot(view.forward, point));
    return select(0x7fffffffu - bits, bits, bits >= 0x80000000u);
}

// In clip space. Each is jittered in its cell, so that a level edge does not cross a whole row at once.
fn probe_position(probe: u32) -> vec2f {
    let cell = vec2f(vec2u(probe % PROBE_SIDE, probe / PROBE_SIDE));
    return (cell + vec2f(chance(2 * probe + 1), chance(2 * probe + 2))) * (2.0 / f32(PROBE_SIDE)) - 1.0;
}

// The cells that a rectangle of clip space touches: the first, and how many across and up.
fn cells_under(least: vec2f, most: vec2f) -> vec4u {
    let edges = saturate(vec4f(least, most) * 0.5 + 0.5) * f32(PROBE_SIDE);
    return vec4u(vec2u(edges.xy), vec2u(ceil(edges.zw) - floor(edges.xy)));
}

fn nth_probe(cells: vec4u, n: u32) -> u32 {
    return (cells.y + n / cells.z) * PROBE_SIDE + cells.x + n % cells.z;
}

fn hit_opaque(probe: u32, point: vec3f) {
    atomicMax(&survey.probes[probe].nearest, nearness(point));
    atomicAdd(&survey.probes[probe].layers, 1);
}

// In homogeneous coordinates, which need no clipping at the near plane.
fn probe_triangle(corners: mat3x3f, opaque: bool) {
    var clip: mat3x3f;
    for (var i = 0; i < 3; i++) {
        clip[i] = (view.clip_from_world * vec4f(corners[i], 1.0)).xyw;
    }
    let w = vec3f(clip[0].z, clip[1].z, clip[2].z);
    if determinant(clip) <= 0.0 || all(w <= vec3f()) {
        return;
    }
    let flat = mat3x2f(clip[0].xy / w.x, clip[1].xy / w.y, clip[2].xy / w.z);
    let bounded = cells_under(min(min(flat[0], flat[1]), flat[2]), max(max(flat[0], flat[1]), flat[2]));
    let cells = select(vec4u(0, 0, PROBE_SIDE, PROBE_SIDE), bounded, all(w > vec3f()));
    let edges = mat3x3f(cross(clip[1], clip[2]), cross(clip[2], clip[0]), cross(clip[0], clip[1]));
    for (var n = 0u; n < cells.z * cells.w; n++) {
        let probe = nth_probe(cells, n);
        let weights = vec3f(probe_position(probe), 1.0) * edges;
        let point = corners * weights / dot(weights, vec3f(1.0));
        let inside = all(weights > vec3f()) && dot(view.planes[0], vec4f(point, 1.0)) > 0.0;
        if inside && opaque {
            hit_opaque(probe, point);
        } else if inside {
            survey.hits[min(atomicAdd(&survey.hit_count, 1), MAX_HITS - 1)] = ShellHit(probe, nearness(point));
        }
    }
}

// What is kept of a posed corner. The columns of `curve` are a strand's point at h, by powers of h.
struct Corner {
    curve: mat3x3f,
    stack: Stack,
    contour: f32,
}

fn corner_at(corner: Corner, height: f32) -> vec3f {
    return corner.curve * vec3f(1.0, height, height * height);
}

// The foot and the top of the fin, where the outline crosses an edge.
fn fin_edge(a: Corner, b: Corner) -> mat2x3f {
    let from_a = mat2x3f(corner_at(a, fin_height(a.stack, 0.0)), corner_at(a, a.stack.top));
    let from_b = mat2x3f(corner_at(b, fin_height(b.stack, 0.0)), corner_at(b, b.stack.top));
    return from_a + (from_b - from_a) * (a.contour / (a.contour - b.contour));
}

// One invocation probes one triangle of a near creature, in every shell that it is drawn in, and its fin as a quad.
@compute @workgroup_size(GROUP_SIZE)
fn survey_triangles(@builtin(global_invocation_id) id: vec3u) {
    let owner = near.far_to_near[owner_of(id.x / CHUNK)];
    let triangle = id.x - owner.first_chunk * CHUNK;
    if (triangle >= owner.triangles) | (view.fragment_budget == 0.0) {
        return;
    }
    let creature = creatures[owner.creature];
    // The corners take turns, since arrays of them would be slow to index.
    var a: Corner;
    var b: Corner;
    var c: Corner;
    for (var i = 0u; i < 3; i++) {
        let tuft = grow_now(vertices[indices[owner.first_index + 3 * triangle + i]], creature);
        let stack = stack(tuft, creature, owner.shells);
        a = b;
        b = c;
        c = Corner(mat3x3f(tuft.skin, tuft.strand, tuft.sag), stack, contour(tuft, stack));
    }
    var rising: mat2x3f;
    var falling: mat2x3f;
    for (var i = 0u; i < 3; i++) {
        let edge = fin_edge(a, b);
        if a.contour <= 0.0 && b.contour > 0.0 {
            rising = edge;
        } else if a.contour > 0.0 && b.contour <= 0.0 {
            falling = edge;
        }
        let first = a;
        a = b;
        b = c;
        c = first;
    }

    // The fin's two triangles come before shell 0.
    for (var shell = -2; shell <= min(i32(ceil(owner.shells)), i32(MAX_SHELLS) - 1); shell++) {
        let height = vec3f(shell_height(a.stack, f32(shell)), shell_height(b.stack, f32(shell)), shell_height(c.stack, f32(shell)));
        var corners = mat3x3f(corner_at(a, height.x), corner_at(b, height.y), corner_at(c, height.z));
        if shell < 0 {
            corners = mat3x3f(rising[0], select(falling[0], falling[1], shell == -1), select(falling[1], rising[1], shell == -1));
        }
        if shell == 0 || extractBits(atomicLoad(&masks[word_of(owner, triangle, u32(max(shell, 0)))]), triangle % CHUNK, 1) != 0 {
            probe_triangle(corners, shell == 0);
        }
    }
}

// A small creature is a haze: its projected area, spread evenly over the middle of its hull.
fn probe_hull(index: u32, creature: Creature, hull: Hull) {
    let areas = models[model_of(creature)].areas;
    let toward = normalize(mix(view.forward, hull.center, view.perspective) * linear_part(creature.world_from_model));
    let center = view.clip_from_world * vec4f(hull.center, 1.0);
    let pixels = length(toward * vec3f(areas[0], areas[1], areas[2])) * pow(hull.scale * view.focal_length / center.w, 2.0);
    let rows = transpose(view.clip_from_world);
    let half = 0.8 * vec2f(reach(hull, rows[0].xyz), reach(hull, rows[1].xyz)) / center.w;
    let middle = center.xy / center.w;
    let density = pixels / (half.x * view.size.x * half.y * view.size.y);
    let cells = select(vec4u(), cells_under(middle - half, middle + half), center.w > 0.0);
    for (var n = 0u; n < cells.z * cells.w; n++) {
        let probe = nth_probe(cells, n);
        if all(abs(probe_position(probe) - middle) < half) && chance(probe ^ (index * 0x9e3779b1u)) < density {
            hit_opaque(probe, hull.center);
        }
    }
}

fn count_triangles(creature: Creature, hull: Hull) {
    let model = models[model_of(creature)];
    let shells = min(hull.fur * pixels_per_metre(hull) * view.quality / PIXELS_PER_OUTER_SHELL, 2.0);
    let tolerance = max(tolerance(hull, model), 1e-20);
    var before = 0u;
    for (var i = 0u; i < model.level_count; i++) {
        let level = levels[model.first_level + i];
        // The first step at which the cull would take this level.
        let step = u32(ceil(STEPS_PER_HALVING * log2(clamp(level.error / tolerance, 1.0, 1e9))));
        let triangles = u32(f32(level.index_count / 3) * (1.0 + SHELL_SHARE * shells));
        if step < MESH_STEPS {
            atomicAdd(&survey.triangles[step], triangles - before);
        }
        before = triangles;
    }
}

// One invocation takes one visible creature.
@compute @workgroup_size(GROUP_SIZE)
fn survey_creatures(@builtin(global_invocation_id) id: vec3u) {
    if !is_in_view(id.x) {
        return;
    }
    let creature = creatures[id.x];
    let hull = hull_of(creature);
    count_triangles(creature, hull);
    if !is_near(picks[id.x]) {
        probe_hull(id.x, creature, hull);
    }
}
