// The vertex stages: one invocation lifts one posed vertex to its shell, or one point of the outline to its fin.

@group(0) @binding(5) var<storage> entries: array<Entry>;
// `first_instance` is not portable, so a dynamic offset picks the batch's own value of this.
@group(0) @binding(11) var<uniform> first_entry: u32;
@group(0) @binding(25) var fins: texture_2d<u32>;

// A point on a shell. See `Tuft` for the spaces and units. Each pipeline's compiler drops what it does not read.
// These are all the 16 locations that WebGPU promises.
struct Shell {
    @builtin(position) @invariant clip: vec4f,
    @location(0) root_and_cells: vec4f,
    @location(1) up_and_curvature: vec4f,
    @location(2) ray_and_pixel: vec4f,
    @location(3) bend_and_height: vec4f,
    @location(4) normal_and_fur: vec4f,
    // Under MSAA, the centroid keeps colours within those of the corners.
    @location(5) @interpolate(perspective, centroid) albedo_and_gloss: vec4f,
    // The coat's thickness, root shade and tip shade; and the indices of model and coat, as one number.
    @location(6) @interpolate(flat, either) strand: vec4f,
    @location(7) position: vec3f,
    // An outer shell fills the coat down to x, and has the opacity of y and z. For a fin, w is 1.
    @location(8) @interpolate(perspective, centroid) extra: vec4f,
    // Clip x, y and w in the view's last frame.
    @location(9) previous: vec3f,
    // The pattern's axes in the world.
    @location(10) axis_x_and_shrunk: vec4f,
    @location(11) axis_y_and_u: vec4f,
    @location(12) axis_z_and_v: vec4f,
    @location(13) along_u: vec4f,
    @location(14) @interpolate(flat, either) material: u32,
    @location(15) grain_and_damp: vec4f,
}

fn world_from_pattern(shell: Shell) -> mat3x3f {
    return mat3x3f(shell.axis_x_and_shrunk.xyz, shell.axis_y_and_u.xyz, shell.axis_z_and_v.xyz);
}

// Everything about one point of one entry.
struct Site {
    entry: Entry,
    model_and_coat: u32,
    material: u32,
    coat: Coat,
    tuft: Tuft,
    previous: Tuft,
    stack: Stack,
}

// A vertex, or a point part of the way from it to another.
struct Place {
    vertex: Vertex,
    other: u32,
    share: f32,
}

fn tuft_at(place: Place, creature: Creature, moment: Moment) -> Tuft {
    var root = root_of(place.vertex, moment);
    if place.share > 0.0 {
        root = root_between(root, root_of(vertices[place.other], moment), place.share);
    }
    return grow(root, creature, coat_of(creature), moment);
}

fn site(entry: Entry, place: Place) -> Site {
    let creature = creatures[entry.creature];
    let tuft = tuft_at(place, creature, now(creature));
    var previous: Tuft;
    if OUTPUT == MOTION {
        previous = tuft_at(place, creature, last_frame(creature));
    }
    return Site(entry, creature.model_and_coat, place.vertex.material, coat_of(creature), tuft, previous, stack(tuft, creature, entry.shells));
}

fn lift(site: Site, height: f32) -> Shell {
    let tuft = site.tuft;
    var shell: Shell;
    shell.position = point_at(tuft, height);
    shell.clip = view.clip_from_world * vec4f(shell.position, 1.0);
    shell.clip += vec4f(view.jitter * shell.clip.w, 0.0, 0.0);
    if OUTPUT == MOTION {
        shell.previous = (view.previous_clip_from_world * vec4f(point_at(site.previous, height), 1.0)).xyw;
    }
    shell.root_and_cells = vec4f(tuft.root, tuft.cells);
    shell.up_and_curvature = vec4f(tuft.up, tuft.curvature);
    shell.ray_and_pixel = vec4f(ray_at(tuft, height), tuft.pixel);
    shell.bend_and_height = vec4f(tuft.bend, height);
    shell.normal_and_fur = vec4f(tuft.normal, tuft.fur);
    shell.albedo_and_gloss = vec4f(paint(site), tuft.gloss);
    shell.strand = vec4f(site.coat.thickness, site.coat.root_shade, site.coat.tip_shade, f32(site.model_and_coat));
    shell.axis_x_and_shrunk = vec4f(tuft.world_from_pattern[0], tuft.shrunk);
    shell.axis_y_and_u = vec4f(tuft.world_from_pattern[1], tuft.uv.x);
    shell.axis_z_and_v = vec4f(tuft.world_from_pattern[2], tuft.uv.y);
    shell.along_u = tuft.along_u;
    shell.grain_and_damp = vec4f(tuft.grain, tuft.damp);
    shell.material = site.material;
    return shell;
}

fn lift_inner(vertex: Vertex, instance: u32) -> Shell {
    let site = site(entries[first_entry + instance], Place(vertex, 0, 0.0));
    return lift(site, site.stack.inner);
}

@vertex
fn inner_shell(vertex: Vertex, @builtin(instance_index) instance: u32) -> Shell {
    return lift_inner(vertex, instance);
}

// See emit.wgsl for what an index holds.
@vertex
fn outer_shell(@builtin(vertex_index) index: u32) -> Shell {
    let layer = f32(index / LAYER_STRIDE);
    let is_fin = index < LAYER_STRIDE;
    let fin = textureLoad(fins, fin_texel(select(0, index / (2 * FIN_RINGS), is_fin)), 0);
    let end = select(fin.xy, fin.zw, (index & FIN_RINGS) != 0);
    let entry = entries[select(index % LAYER_STRIDE, end.y, is_fin) / MAX_VERTICES];
    let vertex = vertices[entry.detail + select(index, end.x, is_fin) % MAX_VERTICES];
    let share = select(0.0, f32(end.x / MAX_VERTICES) / FIN_SHARES, is_fin);
    let site = site(entry, Place(vertex, entry.detail + select(0, end.y % MAX_VERTICES, is_fin), share));

    let stack = site.stack;
    let ring = f32(index % FIN_RINGS) / f32(FIN_RINGS - 1);
    var shell = lift(site, select(shell_height(stack, layer), fin_height(stack, ring), is_fin));
    let need = select(need(stack, layer, facing(site.tuft, stack)), 1.0, is_fin);
    shell.extra = vec4f(shell_height(stack, layer - 1.0), need, stack.presence, f32(is_fin));
    return shell;
}

// Shell 0 is the skin, which is all that the bare method draws.
@vertex
fn plain_shell(vertex: Vertex, @builtin(instance_index) instance: u32) -> Shell {
    let entry = entries[first_entry + instance];
    return lift(site(entry, Place(vertex, 0, 0.0)), f32(entry.detail) / max(entry.shells, 1.0));
}
