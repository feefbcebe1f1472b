// The fur at one posed vertex.
// Heights, h, run from 0 at the skin to 1 at the tip of a whole strand.

const PI = 3.14159265;
// Turns the pattern off the model's axes. A flat floor then cuts it at a slant, and never repeats.
const PATTERN_FROM_MODEL = mat3x3f(
    0.6889631, 0.6299848, -0.3583978,
    -0.4394813, 0.7563163, 0.4846049,
    0.5763558, -0.1763658, 0.7979405,
);

struct Tuft {
    // In the world: the skin, its normal, and a strand, whose point at h is h·strand + h²·sag from the skin.
    skin: vec3f,
    normal: vec3f,
    strand: vec3f,
    sag: vec3f,
    // In the pattern's space, where the unit is a cell.
    root: vec3f,
    up: vec3f,
    // The view ray to the root, and how much it changes along a strand.
    ray: vec3f,
    parallax: f32,
    bend: vec3f,
    cells: f32,
    curvature: f32,
    // A pixel's width. It is negative behind the eye, so that it interpolates across the near plane.
    pixel: f32,
    albedo: vec3f,
    fur: f32,
}

fn blend_joints(first_joint: u32, vertex: Vertex) -> mat3x4f {
    var indices = (vertex.joints.xxyy >> vec4u(0, 16, 0, 16)) & vec4u(0xffff);
    var weights = vec4f(unpack2x16unorm(vertex.weights.x), unpack2x16unorm(vertex.weights.y));
    var blend = mat3x4f();
    loop {
        blend += joints[first_joint + indices.x] * weights.x;
        indices = indices.yzww;
        weights = vec4f(weights.yzw, 0.0);
        // The heaviest come first, and most vertices have one or two.
        continuing { break if weights.x == 0.0; }
    }
    return blend;
}

// What moves a vertex: now, or in the view's last frame.
struct Moment {
    world_from_model: mat3x4f,
    first_joint: u32,
    parameters: vec4f,
    wind: f32,
    wind_phases: vec2f,
}

fn now(creature: Creature) -> Moment {
    let pose = &poses[creature.pose];
    return Moment(creature.world_from_model, (*pose).first_joint, (*pose).parameters, view.wind, view.wind_phases);
}

fn last_frame(creature: Creature) -> Moment {
    let pose = poses[creature.pose];
    var moment = Moment(creature.world_from_model, pose.first_joint, pose.parameters, view.previous_wind, view.previous_wind_phases);
    if creature.edit == view.edit {
        moment.world_from_model = creature.previous;
    }
    moment.first_joint += select(0, pose.joint_count, pose.palette_edit == view.edit);
    moment.parameters = select(pose.parameters, pose.previous_parameters, pose.parameters_edit == view.edit);
    return moment;
}

fn bend_in_world(coat: Coat, position: vec3f, moment: Moment) -> vec3f {
    let phases = moment.wind_phases + vec2f(9.0 * position.y, 7.0 * position.x);
    let sway = coat.sway * moment.wind;
    return vec3f(sway * sin(phases.x), -coat.droop, sway * cos(phases.y));
}

fn grow(vertex: Vertex, creature: Creature, coat: Coat, moment: Moment) -> Tuft {
    let paint = unpack4x8unorm(vertex.paint);
    let shape = vec4f(unpack2x16float(vertex.shape.x), unpack2x16float(vertex.shape.y));
    var model_from_rest = blend_joints(moment.first_joint, vertex);
    if DEFORMS {
        model_from_rest = transpose(deform(RestVertex(vertex.position, shape.xyz, paint.a), moment.parameters)) * model_from_rest;
    }
    let m = linear_part(moment.world_from_model) * linear_part(model_from_rest);
    // The inverse transpose: it takes normals out to the world, and from the left brings vectors back.
    let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let volume = dot(m[0], cofactors[0]);
    let inverse = cofactors * (1.0 / select(volume, 1.0, abs(volume) < 1e-30));
    let outward = m * shape.xyz;
    let scale = length(outward);
    let metres = coat.length * paint.a;
    let bend = bend_in_world(coat, vertex.position, moment) * scale;

    var tuft: Tuft;
    tuft.skin = to_world(moment.world_from_model, vec4f(vertex.position, 1.0) * model_from_rest);
    tuft.normal = inverse * shape.xyz * scale;
    tuft.strand = outward * metres;
    tuft.sag = bend * metres;
    tuft.root = PATTERN_FROM_MODEL * vertex.position * coat.density;
    tuft.up = PATTERN_FROM_MODEL * shape.xyz;
    tuft.ray = PATTERN_FROM_MODEL * (mix(view.forward, tuft.skin, view.perspective) * inverse);
    tuft.parallax = metres * view.perspective;
    tuft.bend = PATTERN_FROM_MODEL * (bend * inverse);
    tuft.cells = metres * coat.density;
    tuft.curvature = shape.w / coat.density;
    let clip_w = mix(1.0, dot(view.forward, tuft.skin), view.perspective);
    tuft.pixel = clip_w * coat.density / max(view.focal_length * scale, 1e-12);
    tuft.albedo = paint.rgb * paint.rgb * creature.tint;
    tuft.fur = paint.a;
    return tuft;
}
