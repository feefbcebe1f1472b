// The vertex stages: one invocation lifts one posed vertex to its shell.

@group(0) @binding(5) var<storage> entries: array<Entry>;
// `first_instance` is not portable, so a dynamic offset picks the batch's own value of this.
@group(0) @binding(11) var<uniform> first_entry: u32;

// A point on a shell. See `Tuft` for the spaces and units.
struct Shell {
    @builtin(position) clip: vec4f,
    @location(0) root_and_cells: vec4f,
    @location(1) up_and_curvature: vec4f,
    @location(2) ray_and_pixel: vec4f,
    @location(3) bend_and_height: vec4f,
    @location(4) normal_and_fur: vec4f,
    @location(5) albedo: vec3f,
    // The coat's thickness, root shade and tip shade.
    @location(6) @interpolate(flat, either) strand: vec3f,
    @location(7) position: vec3f,
    // An outer shell fills the coat down to the first of these, and has the opacity of the other two.
    @location(8) floor_need_presence: vec3f,
}

fn lift(tuft: Tuft, coat: Coat, height: f32) -> Shell {
    var shell: Shell;
    shell.position = tuft.skin + height * (tuft.strand + height * tuft.sag);
    shell.clip = view.clip_from_world * vec4f(shell.position, 1.0);
    shell.root_and_cells = vec4f(tuft.root, tuft.cells);
    shell.up_and_curvature = vec4f(tuft.up, tuft.curvature);
    shell.ray_and_pixel = vec4f(ray_at(tuft, height), tuft.pixel);
    shell.bend_and_height = vec4f(tuft.bend, height);
    shell.normal_and_fur = vec4f(tuft.normal, tuft.fur);
    shell.albedo = tuft.albedo;
    shell.strand = vec3f(coat.thickness, coat.root_shade, coat.tip_shade);
    return shell;
}

fn lift_inner(vertex: Vertex, instance: u32) -> Shell {
    let entry = entries[first_entry + instance];
    let creature = creatures[entry.creature];
    let coat = coats[creature.coat];
    let tuft = grow(vertex, creature, coat);
    return lift(tuft, coat, stack(tuft, coat, entry.shells).inner);
}

@vertex
fn inner_shell(vertex: Vertex, @builtin(instance_index) instance: u32) -> Shell {
    return lift_inner(vertex, instance);
}

@vertex
fn outer_shell(@builtin(vertex_index) index: u32) -> Shell {
    let entry = entries[index / (MAX_SHELLS * MAX_VERTICES)];
    let below = f32(index / MAX_VERTICES % MAX_SHELLS);
    let creature = creatures[entry.creature];
    let coat = coats[creature.coat];
    let tuft = grow(vertices[entry.detail + index % MAX_VERTICES], creature, coat);
    let stack = stack(tuft, coat, entry.shells);
    var shell = lift(tuft, coat, shell_height(stack, below + 1.0));
    shell.floor_need_presence = vec3f(shell_height(stack, below), need(stack, below + 1.0, facing(tuft, stack)), stack.presence);
    return shell;
}

// Shell 0 is the skin, which is all that the bare method draws.
@vertex
fn plain_shell(vertex: Vertex, @builtin(instance_index) instance: u32) -> Shell {
    let entry = entries[first_entry + instance];
    let creature = creatures[entry.creature];
    let coat = coats[creature.coat];
    return lift(grow(vertex, creature, coat), coat, f32(entry.detail) / max(entry.shells, 1.0));
}
