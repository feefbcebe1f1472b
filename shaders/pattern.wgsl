// The coat's definition: what stands at a point of the pattern. Every method draws this.
//
// A strand is a cone: at level l it fills a ball of radius thickness · (tip - l) around its place. Levels are
// heights before `spread`. A clump is a disc of strands that narrows as it rises, and curls.

@group(0) @binding(23) var pattern: texture_3d<u32>;

// A clump's radius at the skin, in cells, and what it loses for its centre being a cell off the skin.
const CLUMP_RADIUS = 0.75;
const CLUMP_SHRINK = 0.8;
// A guard hair's radius, in those of a strand.
const GUARD_WIDTH = 0.75;
// Turns of phase that a curl gains over a cell, in three directions, so that neighbours fall out of step.
const CURL_DRIFT = 0.3;
// How far strands and clumps differ in brightness at full variation.
const STRAND_TONES = 1.0;
const CLUMP_TONES = 1.2;

var<private> samples_taken: f32;

// What was hit: how much of the pixel, and that times the mean of each of the rest.
struct Hit {
    cover: f32,
    height: f32,
    // How much brighter than most, and the way out from its clump's axis, in that clump's radii.
    tone: f32,
    outward: vec3f,
}

fn hit_of(cover: f32, height: f32, tone: f32, outward: vec3f) -> Hit {
    return Hit(cover, cover * height, cover * tone, cover * outward);
}

fn add(a: Hit, b: Hit, weight: f32) -> Hit {
    return Hit(a.cover + weight * b.cover, a.height + weight * b.height, a.tone + weight * b.tone, a.outward + weight * b.outward);
}

fn over(front: Hit, back: Hit) -> Hit {
    return add(front, back, 1.0 - front.cover);
}

// As if it covered the whole pixel.
fn mean_of(hit: Hit) -> Hit {
    return add(Hit(), hit, 1.0 / max(hit.cover, 1e-5));
}

fn level_at(coat: Coat, height: f32) -> f32 {
    return select(height, pow(max(height, 1e-6), 1.0 / coat.spread), KIND >= STYLED);
}

// From 0 at the root to 1 at the tip, as shade and colour go.
fn exposure_at(coat: Coat, height: f32) -> f32 {
    return select(saturate(height), pow(clamp(height, 1e-6, 1.0), coat.shade_exponent / coat.spread), KIND >= STYLED);
}

// A strand or a clump, seen from a point near it.
struct Cell {
    offset: vec3f,
    // The level that it ends at, and its own random number.
    tip: f32,
    luck: f32,
}

// Another random number from the same one.
fn more_luck(cell: Cell) -> f32 {
    return fract(cell.luck * 37.77);
}

fn strand_tone(strand: Cell) -> f32 {
    return STRAND_TONES * (strand.luck - 0.5);
}

fn nearest_cell(point: vec3f, uneven: f32) -> Cell {
    samples_taken += 1.0;
    let texel = floor(point * TEXELS_PER_CELL);
    let stored = textureLoad(pattern, vec3i(texel) & vec3i(PATTERN_SIDE - 1), 0).x;
    let steps = bitcast<vec3i>(vec3u(stored) << vec3u(24, 16, 8)) >> vec3u(24);
    let luck = f32(stored >> 24) / 255.0;
    let tip = select(1.0, 1.0 - uneven * fract(luck * 11.37), KIND >= STYLED);
    return Cell((texel / TEXELS_PER_CELL - point) + vec3f(steps) / STEPS_PER_CELL, tip, luck);
}

// `point` is in the cells of strands.
fn nearest_strand(coat: Coat, point: vec3f) -> Cell {
    var strand: Cell;
    if in_uv_space(coat) {
        strand = nearest_square(coat, point.xy);
    } else {
        strand = nearest_cell(point, select(coat.uneven, 0.0, has_clumps(coat)));
    }
    if KIND == MAPPED && more_luck(strand) < coat.thinning {
        strand.tip = 0.0;
    }
    return strand;
}

// Its tip is the undercoat's, and its offset lies along the skin.
struct Clump {
    cell: Cell,
    center: vec3f,
    // What its radius lacks at every level.
    shrink: f32,
}

fn nearest_clump(coat: Coat, point: vec3f, up: vec3f) -> Clump {
    let slanted = in_uv_space(coat);
    var cell = nearest_cell(select(point, SLANT * point, slanted), coat.uneven);
    let offset = select(cell.offset, cell.offset * SLANT, slanted);
    let sunk = dot(offset, up);
    cell.offset = offset - up * sunk;
    cell.tip = max(cell.tip * coat.undercoat, 1e-3);
    return Clump(cell, point + offset, CLUMP_SHRINK * coat.clumping * sunk * sunk);
}

fn clump_radius(coat: Coat, clump: Clump, level: f32) -> f32 {
    return CLUMP_RADIUS * (1.0 - coat.clumping * level / clump.cell.tip) - clump.shrink;
}

fn clump_tone(coat: Coat, clump: Clump) -> f32 {
    return CLUMP_TONES * coat.clumping * (clump.cell.luck - 0.5);
}

// The share of their spacing that a clump's strands have left at a level.
fn squeeze_at(coat: Coat, clump: Clump, level: f32) -> f32 {
    return max(clump_radius(coat, clump, level) / (CLUMP_RADIUS - clump.shrink), 0.05);
}

// Every clump takes its strands from a slice of the pattern that faces this way, whichever way the skin does.
// A ray knows the skin's normal only roughly, and the error then twists a clump a little instead of breaking it.
fn bundle_up(coat: Coat) -> vec3f {
    return select(SLANT[1], vec3f(0.0, 0.0, 1.0), in_uv_space(coat));
}

// From a way along the skin in the cells of clumps, to one in that slice in the cells of strands.
fn into_bundle(coat: Coat, up: vec3f, way: vec3f) -> vec3f {
    let to = bundle_up(coat);
    return (way - (up + to) * (dot(way, to) / max(1.0 + dot(up, to), 1e-4))) * coat.clump_strands;
}

// In the cells of clumps. It is 0 for a clump that has none.
fn guard_radius(coat: Coat, clump: Clump, level: f32) -> f32 {
    let grown = more_luck(clump.cell) < coat.guard_hairs;
    return select(0.0, GUARD_WIDTH * coat.thickness / coat.clump_strands * sqrt(max(1.0 - clump.shrink - level, 0.0)), grown);
}

// Where a point would be if the fur were straight.
fn uncurled(coat: Coat, point: vec3f, up: vec3f, level: f32) -> vec3f {
    let saw = 2.0 * fract(coat.curl_turns * level + CURL_DRIFT * point.yzx) - 1.0;
    // Near enough a sine.
    let swing = 4.0 * saw * (1.0 - abs(saw));
    return point + coat.curl * (swing - up * dot(swing, up));
}

// What a plain shell shows at one point.
fn slice(coat: Coat, point: vec3f, up: vec3f, height: f32) -> Hit {
    let level = level_at(coat, height);
    var root = point;
    var clump = Clump(Cell(vec3f(), 1.0, 0.5), vec3f(), 0.0);
    var squeeze = 1.0;
    if has_clumps(coat) {
        clump = nearest_clump(coat, uncurled(coat, point, up, level), up);
        squeeze = squeeze_at(coat, clump, level);
        root = clump.center * coat.clump_strands - into_bundle(coat, up, clump.cell.offset) / squeeze;
    }
    let strand = nearest_strand(coat, root);
    let inside = length(strand.offset) < coat.thickness * (strand.tip - level / clump.cell.tip) * inverseSqrt(squeeze);
    var hit = hit_of(f32(inside), height, strand_tone(strand), vec3f());
    if has_clumps(coat) {
        let member = distance(root + strand.offset, clump.center * coat.clump_strands) < (CLUMP_RADIUS - clump.shrink) * coat.clump_strands;
        let tone = strand_tone(strand) + clump_tone(coat, clump);
        hit = hit_of(f32(inside & member), height, tone, -clump.cell.offset / (squeeze * CLUMP_RADIUS));
        hit = over(hit, hit_of(f32(length(clump.cell.offset) < guard_radius(coat, clump, level)), height, 0.0, vec3f()));
    }
    return hit;
}
