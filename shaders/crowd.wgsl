// The crowd's records that change from frame to frame. A record's `edit` says when it last did: its
// previous value counts only if that was since the view's last frame.

const NONE = 0xffffffffu;

struct Creature {
    world_from_model: mat3x4f,
    previous: mat3x4f,
    tint: vec3f,
    // The most that the transform lengthens a vector; negative if it mirrors.
    stretch: f32,
    // The model's index times MAX_COATS, plus the coat's.
    model_and_coat: u32,
    pose: u32,
    // The index of its transform in the host's buffer, or NONE.
    source: u32,
    edit: u32,
    // The way from its transform to the one that its fur lags at, as rows of half floats.
    lag: array<vec2u, 3>,
    seed: u32,
    // Its share of the coat's length, and how wet it is all over, as half floats.
    length_and_wetness: u32,
}

// Its palette is followed by the previous one, by each joint's lag, and by its morph weights, twelve to a matrix,
// and the previous ones. The weights count from the model's own.
struct Pose {
    center: vec3f,
    stretch: f32,
    half_size: vec3f,
    first_joint: u32,
    parameters: vec4f,
    previous_parameters: vec4f,
    joint_count: u32,
    first_box: u32,
    // The index of its first matrix in the host's buffer, or NONE.
    source: u32,
    palette_edit: u32,
    parameters_edit: u32,
    weights_edit: u32,
    weight_rows: u32,
    // The farthest that its morph weights move any vertex.
    swell: f32,
}

fn linear_part(rows: mat3x4f) -> mat3x3f {
    return transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
}
