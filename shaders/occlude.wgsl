// Finds the creatures that the host's depth hides. A glance clears most that are not, and the pyramid is built only
// if it leaves any in doubt.

// A creature is tested at the finest level where it spans no more than this many cells.
const WIDEST_TEST = 12u;

// The first and last pixels of a creature's patch, and its closeness.
struct Pixels {
    first: vec2u,
    last: vec2u,
    closeness: f32,
}

fn pixels_of(creature: u32) -> Pixels {
    let own = patch_of(at_level(hull_of(creatures[creature]), level_of(picks[creature].batch)));
    let edges = vec4u(clamp(vec4f(own.least, own.most), vec4f(), view.size.xyxy - 1.0));
    return Pixels(edges.xy, edges.zw, own.closeness);
}

// One invocation looks at the corners of one creature's patch.
@compute @workgroup_size(GROUP_SIZE)
fn glance(@builtin(global_invocation_id) id: vec3u) {
    if id.x < 3 {
        tally.on_demand[id.x].columns = divide_up(vec3u(cells_in(0).x, cells_in(1).x, view.creature_count)[id.x], GROUP_SIZE);
        tally.on_demand[id.x].layers = 1;
    }
    if !is_in_view(id.x) {
        return;
    }
    let own = pixels_of(id.x);
    let top = min(closeness_at(own.first), closeness_at(vec2u(own.last.x, own.first.y)));
    let bottom = min(closeness_at(own.last), closeness_at(vec2u(own.first.x, own.last.y)));
    let shows = min(top, bottom) <= own.closeness;
    picks[id.x].sight = select(IN_DOUBT, SEEN, shows);
    // The pyramid is built only as far down as the coarsest cell that any doubt reaches.
    let rows = min((own.last.y / cell_side(2) + 1) * (cell_side(2) / TILE), cells_in(0).y);
    if !shows && atomicLoad(&tally.on_demand[0].rows) < rows {
        atomicMax(&tally.on_demand[0].rows, rows);
        atomicStore(&tally.on_demand[1].rows, cells_in(1).y + cells_in(2).y);
        atomicStore(&tally.on_demand[2].rows, 1);
    }
}

// One invocation settles one creature that is in doubt.
@compute @workgroup_size(GROUP_SIZE)
fn scrutinize(@builtin(global_invocation_id) id: vec3u) {
    if !is_in_view(id.x) || picks[id.x].sight != IN_DOUBT {
        return;
    }
    let own = pixels_of(id.x);
    let span = max(own.last.x - own.first.x, own.last.y - own.first.y);
    let level = u32(span > WIDEST_TEST * cell_side(0)) + u32(span > WIDEST_TEST * cell_side(1));
    let farthest = farthest_in(level, own.first / cell_side(level), own.last / cell_side(level), own.closeness);
    picks[id.x].sight = select(SEEN, HIDDEN, farthest > own.closeness);
}
