// Where a creature is, and how large it looks.

// A creature whose extent is this many pixels gets `mesh_error` as it is. Larger ones are few, and the eye
// rests on them, so they get less; smaller ones get more.
const USUAL_PIXELS = 400.0;
const ERROR_SHARES = vec2f(0.33, 1.2);
// Cover rounding, in pixels and as a share of closeness.
const PIXEL_SLACK = 0.05;
const CLOSENESS_SLACK = 1e-4;

// A creature's posed box in the world, and how far its fur can reach out of it.
struct Hull {
    center: vec3f,
    axes: mat3x3f,
    margin: f32,
    // The most that its pose and transform enlarge it, and its longest fur after that.
    scale: f32,
    fur: f32,
}

fn hull_of(creature: Creature) -> Hull {
    let pose = poses[creature.pose];
    let coat = coat_of(creature);
    let m = linear_part(creature.world_from_model);
    var hull: Hull;
    hull.center = to_world(creature.world_from_model, pose.center);
    hull.axes = mat3x3f(m[0] * pose.half_size.x, m[1] * pose.half_size.y, m[2] * pose.half_size.z);
    hull.scale = abs(creature.stretch) * pose.stretch;
    hull.fur = coat.length * fur_length_of(creature) * models[model_of(creature)].longest_fur * hull.scale * f32(view.method != BARE);
    hull.margin = hull.fur * tip_reach(coat) + (view.deform_margin + pose.swell) * hull.scale;
    return hull;
}

fn at_level(hull: Hull, level: Level) -> Hull {
    return Hull(hull.center, hull.axes, hull.margin + level.overhang * hull.scale, hull.scale, hull.fur);
}

// How far the hull reaches from its centre along `direction`, in units of that vector's length.
fn reach(hull: Hull, direction: vec3f) -> f32 {
    return dot(abs(direction * hull.axes), vec3f(1.0)) + hull.margin * length(direction);
}

// The same for the ellipsoid that fills the box, which is nearer to an animal's shape than the corners are.
fn likely_reach(hull: Hull, unit: vec3f) -> f32 {
    return length(unit * hull.axes) + hull.margin;
}

// At least the distance from its centre to any corner.
fn extent(hull: Hull) -> f32 {
    return dot(abs(hull.axes[0]) + abs(hull.axes[1]) + abs(hull.axes[2]), vec3f(1.0));
}

// The first of the frustum's planes that the hull lies wholly outside, or NONE.
fn plane_outside(hull: Hull) -> u32 {
    var found = NONE;
    for (var i = 0u; i < 6; i++) {
        let plane = view.planes[i];
        if dot(plane, vec4f(hull.center, 1.0)) + reach(hull, plane.xyz) < 0.0 {
            found = min(found, i);
        }
    }
    return found;
}

// 1 at the near plane and 0 at the far one, whichever way the host has its depth.
fn closeness_of(depth: f32) -> f32 {
    return view.far_depth + depth * (1.0 - 2.0 * view.far_depth);
}

// A rectangle of the viewport that holds a hull, in pixels, and the closest that any of it can be.
struct Patch {
    least: vec2f,
    most: vec2f,
    closeness: f32,
}

fn patch_of(hull: Hull) -> Patch {
    let rows = transpose(view.clip_from_world);
    let clip = view.clip_from_world * vec4f(hull.center, 1.0);
    let least_w = clip.w - reach(hull, rows[3].xyz);
    let middle = clip.xyz / max(clip.w, 1e-12);
    // Along each axis of clip space, a point is off the middle by its distance from a plane, over its w.
    let half = vec3f(
        reach(hull, rows[0].xyz - middle.x * rows[3].xyz),
        reach(hull, rows[1].xyz - middle.y * rows[3].xyz),
        reach(hull, rows[2].xyz - middle.z * rows[3].xyz),
    ) / max(least_w, 1e-12);
    let center = ((middle.xy + view.jitter) * vec2f(0.5, -0.5) + 0.5) * view.size;
    let radius = 0.5 * half.xy * view.size + PIXEL_SLACK;
    if least_w <= 1e-12 {
        return Patch(vec2f(), view.size, 1.0);
    }
    return Patch(center - radius, center + radius, (closeness_of(middle.z) + half.z) * (1.0 + CLOSENESS_SLACK) + view.depth_step);
}

// At the creature's nearest point.
fn pixels_per_metre(hull: Hull) -> f32 {
    // A creature beside the eye reaches to depth 0, but no part of it that is in view does.
    let distance = length(hull.center) - likely_reach(hull, hull.center / max(length(hull.center), 1e-6));
    let depth = max(dot(view.forward, hull.center) - likely_reach(hull, view.forward), 0.5 * distance);
    return view.focal_length / mix(1.0, max(depth, 0.01), view.perspective);
}

// The largest error that the creature's mesh may have, in its own metres, before any budget.
fn tolerance(hull: Hull, model: Model) -> f32 {
    let resolution = pixels_per_metre(hull) * view.quality;
    let usual = view.mesh_error / (resolution * hull.scale);
    let sized = usual * clamp(pow(USUAL_PIXELS / (extent(hull) * resolution), 1.5), ERROR_SHARES.x, ERROR_SHARES.y);
    // That extra care stops short of the full mesh, which costs the most and adds the least. The floor changes
    // no choice, but lets a budget's cut reach even a creature that touches the lens.
    let second = levels[model.first_level + min(1, model.level_count - 1)].error;
    return max(sized, clamp(usual, 0.5 * second, 1.01 * second));
}
