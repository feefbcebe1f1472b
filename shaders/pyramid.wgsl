// The host's depth, and a pyramid over it whose cells hold the farthest that any of their samples is.

@group(1) @binding(0) var occluders: Depth;
// Its three levels, finest first. Each rounds up, so that the last row and column of an odd size are covered.
@group(1) @binding(1) var<storage, read_write> pyramid: array<f32>;

fn closeness_at(pixel: vec2u) -> f32 {
    let texel = view.corner + min(pixel, vec2u(view.size) - 1);
    var least = 1.0;
    for (var sample = 0; sample < DEPTH_SAMPLES; sample++) {
        least = min(least, closeness_of(textureLoad(occluders, texel, sample)));
    }
    return least;
}

// In pixels.
fn cell_side(level: u32) -> u32 {
    return select(TILE, TILE * TILE * select(1, TILE, level == 2), level > 0);
}

fn cells_in(level: u32) -> vec2u {
    return (vec2u(view.size) + cell_side(level) - 1) / cell_side(level);
}

fn cell_index(level: u32, cell: vec2u) -> u32 {
    let before = vec2u(cells_in(0).x * cells_in(0).y, cells_in(1).x * cells_in(1).y);
    return dot(before, vec2u(vec2u(level) > vec2u(0, 1))) + cell.y * cells_in(level).x + cell.x;
}

// The least in a block of cells, corners included. It stops at the first that is not above `enough`.
fn farthest_in(level: u32, first: vec2u, last: vec2u, enough: f32) -> f32 {
    let start = cell_index(level, vec2u());
    let width = cells_in(level).x;
    var least = 1.0;
    for (var cell = first; cell.y <= last.y && least > enough;) {
        least = min(least, pyramid[start + cell.y * width + cell.x]);
        cell = select(vec2u(cell.x + 1, cell.y), vec2u(first.x, cell.y + 1), cell.x >= last.x);
    }
    return least;
}

// One invocation fills one cell of the finest level.
@compute @workgroup_size(GROUP_SIZE)
fn tile(@builtin(global_invocation_id) id: vec3u) {
    var least = 1.0;
    for (var i = 0u; i < TILE * TILE; i++) {
        least = min(least, closeness_at(id.xy * TILE + vec2u(i % TILE, i / TILE)));
    }
    if id.x < cells_in(0).x {
        pyramid[cell_index(0, id.xy)] = least;
    }
}

// One invocation fills one cell of either other level. Both come from the finest, so one dispatch will do.
@compute @workgroup_size(GROUP_SIZE)
fn coarsen(@builtin(global_invocation_id) id: vec3u) {
    let level = 1 + u32(id.y >= cells_in(1).y);
    let cell = vec2u(id.x, id.y - (level - 1) * cells_in(1).y);
    let tiles = cell_side(level) / TILE;
    let inside = cell.x < cells_in(level).x;
    let least = farthest_in(0, cell * tiles, min((cell + 1) * tiles, cells_in(0)) - 1, select(1.0, 0.0, inside));
    if inside {
        pyramid[cell_index(level, cell)] = least;
    }
}
