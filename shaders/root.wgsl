// One vertex, unpacked, with what moves it.

// What moves a vertex: now, or in the view's last frame.
struct Moment {
    world_from_model: mat3x4f,
    first_joint: u32,
    // Its fur lags alike at both moments.
    first_lag: u32,
    first_weight: u32,
    parameters: vec4f,
    wind: vec4f,
    wind_phases: vec4f,
}

fn now(creature: Creature) -> Moment {
    let pose = poses[creature.pose];
    let first_lag = pose.first_joint + 2 * pose.joint_count;
    return Moment(creature.world_from_model, pose.first_joint, first_lag, first_lag + pose.joint_count, pose.parameters, view.wind, view.wind_phases);
}

fn last_frame(creature: Creature) -> Moment {
    let pose = poses[creature.pose];
    var moment = now(creature);
    if creature.edit == view.edit {
        moment.world_from_model = creature.previous;
    }
    moment.first_joint += select(0, pose.joint_count, pose.palette_edit == view.edit);
    moment.first_weight += select(0, pose.weight_rows, pose.weights_edit == view.edit);
    moment.parameters = select(pose.parameters, pose.previous_parameters, pose.parameters_edit == view.edit);
    moment.wind = view.previous_wind;
    moment.wind_phases = view.previous_wind_phases;
    return moment;
}

// In the model's rest space. See `Vertex` in src/crowd/gpu.rs.
struct Root {
    position: vec3f,
    paint: vec4f,
    normal_and_curvature: vec4f,
    comb_and_gloss: vec4f,
    flat: vec3f,
    uv: vec2f,
    uv_gradients: vec4f,
    model_from_rest: mat3x4f,
    // How far its joints have left its fur behind, in the model's posed space.
    lag: vec3f,
}

fn from_halves(words: vec2u) -> vec4f {
    return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn add_joints(root: ptr<function, Root>, vertex: Vertex, moment: Moment) {
    var indices = (vertex.joints.xxyy >> vec4u(0, 16, 0, 16)) & vec4u(0xffff);
    var weights = vec4f(unpack2x16unorm(vertex.weights.x), unpack2x16unorm(vertex.weights.y));
    loop {
        (*root).model_from_rest += joints[moment.first_joint + indices.x] * weights.x;
        if KIND >= STYLED {
            (*root).lag += vec4f((*root).position, 1.0) * joints[moment.first_lag + indices.x] * weights.x;
        }
        indices = indices.yzww;
        weights = vec4f(weights.yzw, 0.0);
        // The heaviest come first, and most vertices have one or two.
        continuing { break if weights.x == 0.0; }
    }
}

// Morph targets act as one more joint, which moves the vertex and turns its normal. So its strands keep their roots.
fn add_riders(root: ptr<function, Root>, vertex: Vertex, moment: Moment) {
    let normal = (*root).normal_and_curvature.xyz;
    var moved = (*root).position;
    var turned = normal;
    for (var index = vertex.first_rider; index < vertex.first_rider + vertex.rider_count; index++) {
        let rider = vertices[index];
        if rider.weights.x != 0 {
            add_joints(root, rider, moment);
        } else {
            let weight = joints[moment.first_weight + rider.first_rider / 12][rider.first_rider / 4 % 3][rider.first_rider % 4];
            moved += weight * rider.position;
            turned += weight * from_halves(rider.shape).xyz;
        }
    }
    turned *= inverseSqrt(dot(turned, turned) + 1e-12);
    // Two mirrorings make the shortest turn.
    let between = (normal + turned) * (1.0 / max(1.0 + dot(normal, turned), 1e-3));
    var columns = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    for (var axis = 0; axis < 3; axis++) {
        columns[axis] += 2.0 * normal[axis] * turned - (normal[axis] + turned[axis]) * between;
    }
    let shift = moved - columns * (*root).position;
    let morph = mat4x4f(vec4f(columns[0], 0.0), vec4f(columns[1], 0.0), vec4f(columns[2], 0.0), vec4f(shift, 1.0));
    if vertex.rider_count > 0 {
        (*root).model_from_rest = transpose(morph) * (*root).model_from_rest;
    }
}

fn root_of(vertex: Vertex, moment: Moment) -> Root {
    var root: Root;
    root.position = vertex.position;
    root.paint = unpack4x8unorm(vertex.paint);
    root.normal_and_curvature = from_halves(vertex.shape);
    root.comb_and_gloss = unpack4x8snorm(vertex.groom.x);
    root.flat = unpack4x8snorm(vertex.groom.y).xyz;
    root.uv = vertex.uv;
    root.uv_gradients = from_halves(vertex.uv_gradients);
    add_joints(&root, vertex, moment);
    if RIDERS {
        add_riders(&root, vertex, moment);
    }
    if DEFORMS {
        let rest = RestVertex(root.position, root.normal_and_curvature.xyz, root.paint.a);
        root.model_from_rest = transpose(deform(rest, moment.parameters)) * root.model_from_rest;
    }
    return root;
}

// A point on the edge from `a` to `b`.
fn root_between(a: Root, b: Root, share: f32) -> Root {
    return Root(
        mix(a.position, b.position, share),
        mix(a.paint, b.paint, share),
        mix(a.normal_and_curvature, b.normal_and_curvature, share),
        mix(a.comb_and_gloss, b.comb_and_gloss, share),
        // The flat direction has no sign of its own.
        mix(a.flat, select(b.flat, -b.flat, dot(a.flat, b.flat) < 0.0), share),
        mix(a.uv, b.uv, share),
        mix(a.uv_gradients, b.uv_gradients, share),
        a.model_from_rest + (b.model_from_rest - a.model_from_rest) * share,
        mix(a.lag, b.lag, share),
    );
}
