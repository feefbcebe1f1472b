// What a stretch of a view ray meets up close. Every sample names a strand, whose share of the pixel then
// follows from geometry: no steps show, and edges are smooth.

// The longest step that still visits the cell of nearly every strand that a ray touches.
const CELLS_PER_SAMPLE = 0.8;
// A sample sees only its nearest strand, so a wider pixel cannot be filtered from it.
const WIDEST_FILTER = 0.6;
// Against the sky, a tip thinner than this many cells fades out, or it would break into dust.
const FADING_TIP = 0.2;
const OPAQUE = 0.93;

// Even strides along a parabola. Each point is a place in the pattern and a level.
struct Path {
    samples: f32,
    start: vec4f,
    stride: vec4f,
    // What each stride adds to the one before.
    turn: vec4f,
}

fn path_through(start: vec4f, middle: vec4f, end: vec4f, samples: f32) -> Path {
    let turn = 4.0 * (start + end - 2.0 * middle) / (samples * samples);
    return Path(samples, start, (end - start) / samples - 0.5 * (samples - 1.0) * turn, turn);
}

// The strands that a path may meet: all of them, or those of one clump.
struct Field {
    thickness: f32,
    pixel: f32,
    up: vec3f,
    center: vec3f,
    rim: f32,
}

// The share of a pixel that a strand of radius `width` covers from `aside`.
fn line_cover(width: f32, aside: f32, per_pixel: f32) -> f32 {
    return saturate(min((width - aside) * per_pixel + 0.5, 2.0 * width * per_pixel));
}

// What a strand adds, if the last sample found `known` of it already.
fn gain(cover: f32, known: f32) -> f32 {
    return max(cover - known, 0.0) / max(1.0 - known, 1e-3);
}

fn blend(mean: Hit, strands: Hit, visibility: f32) -> Hit {
    return add(mean, add(strands, mean, -1.0), visibility);
}

fn march_strands(ray: Ray, field: Field, path: Path) -> Hit {
    let thickness = field.thickness;
    let sharpness = 1.0 / clamp(field.pixel, 1e-3, WIDEST_FILTER);
    let ceiling = max(path.start.w, 0.0);
    var stride = path.stride;
    var point = path.start + 0.5 * stride - 0.125 * path.turn;
    var hit = Hit();
    // The last strand seen, and its cover: two samples in a row often name the same.
    var last = vec4f();
    for (var done = 0.5; done < path.samples && hit.cover < OPAQUE; done += 1.0) {
        let strand = nearest_strand(ray.coat, point.xyz);
        let per_cell = inverseSqrt(dot(stride.xyz, stride.xyz) + 1e-6);
        // The nearest approach, in strides. A cone is wider lower down, which matters to a steep ray.
        let nearest = (dot(strand.offset, stride.xyz) - 0.15 * stride.w) * per_cell * per_cell;
        let along = clamp(nearest, max(-done, -1.5), min(path.samples - done, 1.5));
        let miss = strand.offset - along * stride.xyz;
        let level = point.w + along * (stride.w + 0.5 * along * path.turn.w);
        // The skin cuts the ball off-centre, and leaves a smaller disc.
        let sunk = dot(miss, field.up) * dot(miss, field.up);
        let radius = thickness * max(strand.tip - level, 0.0);
        let width = sqrt(max(radius * radius - sunk, 0.0));
        let aside = sqrt(max(dot(miss, miss) - sunk, 0.0));
        var cover = line_cover(width, aside, sharpness) * select(1.0, saturate(width / FADING_TIP), ray.skims);
        var entry = min(level - stride.w * per_cell * 0.8 * width, min(ceiling, max(strand.tip - length(miss) / thickness, level)));
        if KIND == MAPPED && ray.coat.pattern == HEIGHT_MAP {
            cover = saturate(2.0 * (strand.tip - point.w) / max(abs(stride.w), 0.02) + 1.5);
            entry = min(strand.tip, point.w + abs(stride.w));
        }

        let place = point.xyz + strand.offset;
        if KIND >= CLUMPED && field.rim > 0.0 {
            cover *= f32(distance(place, field.center) < field.rim);
        }
        let known = select(0.0, last.w, dot(abs(place - last.xyz), vec3f(1.0)) < 0.01);
        hit = over(hit, hit_of(gain(cover, known), entry, strand_tone(strand), vec3f()));
        last = vec4f(place, max(cover, known));
        point += stride + 0.5 * path.turn;
        stride += path.turn;
    }
    return hit;
}

// Follows the parabola through three points, each a place in the pattern and a height.
fn march(ray: Ray, start: vec4f, middle: vec4f, end: vec4f) -> Hit {
    let coat = ray.coat;
    var wanted = (distance(start.xyz, middle.xyz) + distance(middle.xyz, end.xyz)) / CELLS_PER_SAMPLE;
    if KIND >= CLUMPED {
        let bends = CLUMP_STEPS * f32(has_clumps(coat) || coat.pattern == HEIGHT_MAP) + CURL_STEPS * coat.curl * coat.curl_turns;
        wanted += bends * abs(start.w - end.w);
    }
    let path = path_through(
        vec4f(start.xyz, level_at(coat, start.w)),
        vec4f(middle.xyz, level_at(coat, middle.w)),
        vec4f(end.xyz, level_at(coat, end.w)),
        clamp(ceil(wanted), 1.0, f32(view.samples)),
    );
    let pixel = footprint(ray, max(middle.w, 0.6 * start.w));
    var hit: Hit;
    if has_clumps(coat) {
        hit = march_clumps(ray, clamp(pixel, 1e-3, WIDEST_FILTER), path);
    } else {
        hit = march_strands(ray, Field(coat.thickness, pixel, ray.up, vec3f(), 0.0), path);
    }
    if KIND >= STYLED {
        hit.height = hit.cover * pow(max(hit.height, 1e-9) / max(hit.cover, 1e-6), coat.spread);
    }
    return hit;
}
