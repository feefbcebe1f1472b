// The vertex stages: one invocation lifts one posed vertex to its shell.

@group(0) @binding(5) var<storage> entries: array<Entry>;
// `first_instance` is not portable, so a dynamic offset picks the batch's own value of this.
@group(0) @binding(11) var<uniform> first_entry: u32;

// A point on a shell. See `Tuft` for the spaces and units. Each pipeline's compiler drops what it does not read.
struct Shell {
    @builtin(position) @invariant clip: vec4f,
    @location(0) root_and_cells: vec4f,
    @location(1) up_and_curvature: vec4f,
    @location(2) ray_and_pixel: vec4f,
    @location(3) bend_and_height: vec4f,
    @location(4) normal_and_fur: vec4f,
    // Under MSAA, the centroid keeps colours within those of the corners.
    @location(5) @interpolate(perspective, centroid) albedo: vec3f,
    // The coat's thickness, root shade and tip shade, and the model's index.
    @location(6) @interpolate(flat, either) strand: vec4f,
    @location(7) position: vec3f,
    // An outer shell fills the coat down to the first of these, and has the opacity of the other two.
    @location(8) floor_need_presence: vec3f,
    @location(9) tangent: vec3f,
    // Clip x, y and w in the view's last frame.
    @location(10) previous: vec3f,
    // A distant coat's mean shade and its contrast, a pixel's width, and the furriness.
    @location(11) @interpolate(perspective, centroid) distant: vec4f,
}

// Everything about one vertex of one entry.
struct Site {
    entry: Entry,
    model: u32,
    coat: Coat,
    tuft: Tuft,
    previous: Tuft,
    stack: Stack,
}

fn site(entry: Entry, vertex: Vertex) -> Site {
    let creature = creatures[entry.creature];
    let coat = coat_of(creature);
    let tuft = grow(vertex, creature, coat, now(creature));
    var previous: Tuft;
    if OUTPUT == MOTION {
        previous = grow(vertex, creature, coat, last_frame(creature));
    }
    return Site(entry, model_of(creature), coat, tuft, previous, stack(tuft, coat, entry.shells));
}

fn lift(site: Site, height: f32) -> Shell {
    let tuft = site.tuft;
    var shell: Shell;
    shell.position = point_at(tuft, height);
    shell.clip = view.clip_from_world * vec4f(shell.position, 1.0);
    shell.clip += vec4f(view.jitter * shell.clip.w, 0.0, 0.0);
    shell.previous = (view.previous_clip_from_world * vec4f(point_at(site.previous, height), 1.0)).xyw;
    // Bald skin has no strand, and points along its normal.
    shell.tangent = tuft.strand + 2.0 * height * tuft.sag + 1e-6 * tuft.normal;
    shell.root_and_cells = vec4f(tuft.root, tuft.cells);
    shell.up_and_curvature = vec4f(tuft.up, tuft.curvature);
    shell.ray_and_pixel = vec4f(ray_at(tuft, height), tuft.pixel);
    shell.bend_and_height = vec4f(tuft.bend, height);
    shell.normal_and_fur = vec4f(tuft.normal, tuft.fur);
    shell.albedo = paint(site);
    shell.strand = vec4f(site.coat.thickness, site.coat.root_shade, site.coat.tip_shade, f32(site.model));
    return shell;
}

fn lift_inner(vertex: Vertex, instance: u32) -> Shell {
    let site = site(entries[first_entry + instance], vertex);
    return lift(site, site.stack.inner);
}

@vertex
fn inner_shell(vertex: Vertex, @builtin(instance_index) instance: u32) -> Shell {
    return lift_inner(vertex, instance);
}

@vertex
fn outer_shell(@builtin(vertex_index) index: u32) -> Shell {
    let entry = entries[index / (MAX_SHELLS * MAX_VERTICES)];
    let below = f32(index / MAX_VERTICES % MAX_SHELLS);
    let site = site(entry, vertices[entry.detail + index % MAX_VERTICES]);
    let stack = site.stack;
    var shell = lift(site, shell_height(stack, below + 1.0));
    let need = need(stack, below + 1.0, facing(site.tuft, stack));
    shell.floor_need_presence = vec3f(shell_height(stack, below), need, stack.presence);
    return shell;
}

// Shell 0 is the skin, which is all that the bare method draws.
@vertex
fn plain_shell(vertex: Vertex, @builtin(instance_index) instance: u32) -> Shell {
    let entry = entries[first_entry + instance];
    return lift(site(entry, vertex), f32(entry.detail) / max(entry.shells, 1.0));
}
