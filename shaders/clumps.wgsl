// What a stretch of a view ray meets among clumps. Every sample names a clump, and the ray's way through its cone
// follows from geometry. That way is then a short path of its own, among the clump's strands.

// Samples for each unit of height, on top of those for the cells crossed; and more for each turn of a unit curl.
const CLUMP_STEPS = 2.0;
const CURL_STEPS = 18.0;
// How far into the next stride a sample's clump is followed.
const CLUMP_REACH = 1.2;
// Strands stand out of a clump's cone by this many of their cells.
const SPILL = 0.25;
// Samples in one clump, and the cells between them.
const BUNDLE_SAMPLES = 3.0;
const BUNDLE_STEP = 0.9;
// A clump's strands give way to their average between these pixel widths, in their cells.
const BUNDLE_FADE = vec2f(1.2, 2.4);
// The share of the strands on its way that a ray can meet: neighbours overlap, and shells step over some.
const BUNDLE_SHARE = 0.5;
// What is left of a pixel after this much lies deep and dark, and the average will do for it.
const CLUMPS_OPAQUE = 0.85;

// A ray's way through a cone, in strides.
struct Crossing {
    entry: f32,
    exit: f32,
    // Where it gets farthest inside: the cone's radius, and the ray's distance from the axis.
    radius: f32,
    miss: f32,
}

// The ray is `aside` of the axis and moves by `stride`, while the cone's radius goes from `radius` by `growth`.
fn cross_cone(aside: vec3f, stride: vec3f, radius: f32, growth: f32, first: f32, last: f32) -> Crossing {
    let speed = dot(stride, stride) + 1e-8;
    let nearest = -dot(aside, stride) / speed;
    let miss = length(aside + nearest * stride);
    // It is under 0 for a ray that is steeper than the cone, and so never comes out.
    let a = speed - growth * growth;
    let b = dot(aside, stride) - radius * growth;
    let root = sqrt(max(b * b - a * (dot(aside, aside) - radius * radius), 0.0));
    let deepest = clamp(select(sign(growth) * 1e3, nearest + miss * growth * inverseSqrt(speed * a), a > 1e-9), first, last);
    let ends = (vec2f(-root, root) - b) / select(a, 1e-9, abs(a) < 1e-9);
    let entry = select(first, clamp(ends.x, first, deepest), a > 0.0 || growth > 0.0);
    let exit = select(last, clamp(ends.y, deepest, last), a > 0.0 || growth < 0.0);
    return Crossing(entry, exit, radius + growth * deepest, length(aside + deepest * stride));
}

// The strands of one clump, between two points that are each a way from its axis and a level.
fn cross_clump(ray: Ray, pixel: f32, clump: Clump, entry: vec4f, exit: vec4f) -> Hit {
    let coat = ray.coat;
    let squeezes = vec2f(squeeze_at(coat, clump, entry.w), squeeze_at(coat, clump, exit.w));
    let squeeze = 0.5 * (squeezes.x + squeezes.y);
    let center = clump.center * coat.clump_strands;
    let rim = (CLUMP_RADIUS - clump.shrink) * coat.clump_strands;
    let field = Field(coat.thickness * inverseSqrt(squeeze), pixel * coat.clump_strands / squeeze, bundle_up(coat), center, rim);
    let start = vec4f(center + into_bundle(coat, ray.up, entry.xyz) / squeezes.x, entry.w / clump.cell.tip);
    let way = vec4f(center + into_bundle(coat, ray.up, exit.xyz) / squeezes.y, exit.w / clump.cell.tip) - start;
    let cells = length(way.xyz) + 1e-3;

    // The first few are looked at one by one, if they can be seen, and the rest are averaged.
    let visibility = 1.0 - smoothstep(BUNDLE_FADE.x, BUNDLE_FADE.y, field.pixel);
    let seen = min(1.0, BUNDLE_SAMPLES * BUNDLE_STEP / cells);
    let samples = ceil(seen * cells / BUNDLE_STEP - 0.01);
    let front = add(Hit(), march_strands(ray, field, Path(samples * f32(visibility > 0.0), start, way * (seen / max(samples, 1.0)), vec4f())), visibility);
    let rest = 1.0 - seen * visibility;
    let cones = Cones(field.thickness * sqrt(1.0 - coat.thinning), 1.0);
    let hit = over(front, expect(cones, start.w + way.w * (1.0 - rest), start.w + way.w, BUNDLE_SHARE * rest * min(cells, 1.6 * rim), 0.0));
    let outward = mix(entry.xyz, exit.xyz, 0.4) / (squeeze * CLUMP_RADIUS);
    let within = inverseSqrt(max(dot(outward, outward), 1.0));
    return Hit(hit.cover, hit.height * clump.cell.tip, hit.tone + hit.cover * clump_tone(coat, clump), outward * (hit.cover * within));
}

fn march_clumps(ray: Ray, pixel: f32, path: Path) -> Hit {
    let coat = ray.coat;
    var straight = path.start;
    var advance = path.stride;
    var point = vec4f(uncurled(coat, straight.xyz, ray.up, straight.w), straight.w);
    var hit = Hit();
    // How far the ray has been dealt with, in strides from `point`.
    var reached = 0.0;
    // The last clump seen, and the cover of its guard hair.
    var last = vec4f();
    for (var done = 0.0; done < path.samples && hit.cover < select(CLUMPS_OPAQUE, OPAQUE, ray.skims); done += 1.0) {
        straight += advance;
        advance += path.turn;
        let stride = vec4f(uncurled(coat, straight.xyz, ray.up, straight.w), straight.w) - point;
        let clump = nearest_clump(coat, point.xyz + 0.5 * stride.xyz, ray.up);
        let across = vec4f(stride.xyz - ray.up * dot(stride.xyz, ray.up), stride.w);
        let aside = vec4f(-clump.cell.offset - 0.5 * across.xyz, point.w);

        let radius = clump_radius(coat, clump, point.w);
        let growth = clump_radius(coat, clump, point.w + stride.w) - radius;
        let farthest = min(path.samples - done, CLUMP_REACH);
        let edge = max(pixel, 2.0 * SPILL / coat.clump_strands);
        let way = cross_cone(aside.xyz, across.xyz, radius + 0.5 * edge, growth, min(reached, farthest), farthest);
        if way.radius > way.miss && point.w + way.exit * min(stride.w, 0.0) < clump.cell.tip {
            let strands = cross_clump(ray, pixel, clump, aside + way.entry * across, aside + way.exit * across);
            hit = over(hit, add(Hit(), strands, line_cover(way.radius - 0.5 * edge + SPILL / coat.clump_strands, way.miss, 1.0 / pixel)));
        }

        let nearest = aside + across * clamp(-dot(aside.xyz, across.xyz) / (dot(across.xyz, across.xyz) + 1e-8), -0.3, 1.3);
        let known = select(0.0, last.w, dot(abs(clump.center - last.xyz), vec3f(1.0)) < 0.01);
        let guard = line_cover(guard_radius(coat, clump, nearest.w), length(nearest.xyz), 1.0 / pixel);
        hit = over(hit, hit_of(gain(guard, known), nearest.w, 0.0, vec3f()));

        reached = select(max(reached - 1.0, -0.5), way.exit - 1.0, way.radius > way.miss);
        last = vec4f(clump.center, max(guard, known));
        point += stride;
    }
    return hit;
}
