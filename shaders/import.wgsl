// Takes transforms and palettes from the host's own buffers, and does for them what the CPU does for the rest.

// The box around the vertices that a joint moves. Its size is negative if there are none.
struct JointBox {
    center: vec3f,
    half_size: vec3f,
}

// Imported matrices have no past but the last frame's. Their fur trails as at a steady speed.
struct Step {
    edit: u32,
    trail_in_steps: f32,
}

@group(0) @binding(0) var<uniform> latest: Step;
@group(0) @binding(1) var<storage> current: array<mat4x4f>;
@group(0) @binding(2) var<storage> previous: array<mat4x4f>;
@group(0) @binding(3) var<storage, read_write> creatures: array<Creature>;
@group(0) @binding(4) var<storage, read_write> poses: array<Pose>;
@group(0) @binding(5) var<storage, read_write> joints: array<mat3x4f>;
@group(0) @binding(6) var<storage> joint_boxes: array<JointBox>;

fn rows(matrix: mat4x4f) -> mat3x4f {
    return transpose(mat4x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz, matrix[3].xyz));
}

fn lag_of(step_back: mat3x4f) -> mat3x4f {
    let farthest = max(max(abs(step_back[0]), abs(step_back[1])), abs(step_back[2]));
    return step_back * select(latest.trail_in_steps, 0.0, any(farthest > vec4f(TELEPORT)));
}

fn to_halves(row: vec4f) -> vec2u {
    let within = clamp(row, vec4f(-1e4), vec4f(1e4));
    return vec2u(pack2x16float(within.xy), pack2x16float(within.zw));
}

fn absolute(m: mat3x3f) -> mat3x3f {
    return mat3x3f(abs(m[0]), abs(m[1]), abs(m[2]));
}

fn greatest_stretch(m: mat3x3f) -> f32 {
    let sums = absolute(transpose(m) * m) * vec3f(1.0);
    return sqrt(max(sums.x, max(sums.y, sums.z)));
}

// One invocation takes one creature.
@compute @workgroup_size(GROUP_SIZE)
fn import_transforms(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&creatures) || creatures[id.x].source == NONE {
        return;
    }
    let creature = &creatures[id.x];
    (*creature).world_from_model = rows(current[(*creature).source]);
    (*creature).previous = rows(previous[(*creature).source]);
    (*creature).edit = latest.edit;
    let lag = lag_of((*creature).previous - (*creature).world_from_model);
    (*creature).lag = array(to_halves(lag[0]), to_halves(lag[1]), to_halves(lag[2]));
    let m = linear_part((*creature).world_from_model);
    (*creature).stretch = greatest_stretch(m) * select(1.0, -1.0, determinant(m) < 0.0);
}

// One invocation takes one pose.
@compute @workgroup_size(GROUP_SIZE)
fn import_palettes(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&poses) || poses[id.x].source == NONE {
        return;
    }
    var pose = poses[id.x];
    var least = vec3f(1e30);
    var most = vec3f(-1e30);
    pose.stretch = 0.0;
    for (var joint = 0u; joint < pose.joint_count; joint++) {
        let matrix = rows(current[pose.source + joint]);
        joints[pose.first_joint + joint] = matrix;
        let before = rows(previous[pose.source + joint]);
        joints[pose.first_joint + pose.joint_count + joint] = before;
        joints[pose.first_joint + 2 * pose.joint_count + joint] = lag_of(before - matrix);
        let box = joint_boxes[pose.first_box + joint];
        if box.half_size.x >= 0.0 {
            let center = vec4f(box.center, 1.0) * matrix;
            let half_size = absolute(linear_part(matrix)) * box.half_size;
            least = min(least, center - half_size);
            most = max(most, center + half_size);
            pose.stretch = max(pose.stretch, greatest_stretch(linear_part(matrix)));
        }
    }
    pose.center = (least + most) / 2.0;
    pose.half_size = (most - least) / 2.0;
    pose.palette_edit = latest.edit;
    poses[id.x] = pose;
}
