// The records that the CPU writes, and the bindings that the cull and the draw both read.
// Positions called "world" have the eye at their origin, which keeps them exact far from the world's own.
//
// No `if`, `&&` or `||` may depend on uniforms alone; use `select`, `&` and `|`. Mesa's software driver
// recompiles such a shader at every draw, and keeps the memory.

// The richest kind of coat that a pipeline can draw. It has no code for the rest.
override KIND: u32 = MAPPED;
// Whether its meshes have images, holes in those, and riders: see src/crowd/vertices.rs.
override TEXTURED = true;
override MASKED = true;
override RIDERS = true;
// Whether any of its coats is stone, and whether anything is wet. Fur then takes a kind above PLAIN.
override STONE = true;
override WET = true;
// Whether any creature may be sheared or unevenly scaled.
override SHEARED = true;

const PI = 3.14159265;
// The parts of an index in the stream: see emit.wgsl.
const LAYER_STRIDE = MAX_NEAR * MAX_VERTICES;
const FIN_RINGS = 4u;
const FIN_SHARES = 4095.0;

struct View {
    clip_from_world: mat4x4f,
    planes: array<vec4f, 6>,
    eye: vec3f,
    // Pixels across one metre, where clip w is 1.
    focal_length: f32,
    forward: vec3f,
    // 1 for a perspective view, 0 for an orthographic one.
    perspective: f32,
    to_sun: vec3f,
    // How many kinds of coat have batches.
    kinds: u32,
    sun: vec3f,
    mirrored: u32,
    sky: vec3f,
    culling: u32,
    ground: vec3f,
    method: u32,
    // Its direction and strength; and the phases of flutter and of gusts.
    wind: vec4f,
    wind_phases: vec4f,
    creature_count: u32,
    batch_count: u32,
    most_shells: u32,
    samples: u32,
    mesh_error: f32,
    triangle_room: u32,
    size: vec2f,
    quality: f32,
    // Each is 0 where there is none.
    fragment_budget: f32,
    triangle_budget: f32,
    // How far the deformation hook may move a vertex.
    deform_margin: f32,
    // In clip space.
    jitter: vec2f,
    fog: vec3f,
    // Halvings of clarity for each metre.
    fog_density: f32,
    // The view's last frame, for motion vectors: from this frame's "world", and without jitter.
    previous_clip_from_world: mat4x4f,
    previous_wind: vec4f,
    previous_wind_phases: vec4f,
    // The crowd's edit that has happened since, or NONE.
    edit: u32,
    // For hosts that average frames: shells move by this much of their spacing, and dither by this much.
    shell_shift: f32,
    dither_shift: f32,
    // The host's depth: its value at the far plane, the viewport's place in it, and how coarsely it is stored.
    far_depth: f32,
    corner: vec2u,
    depth_step: f32,
    water_level: f32,
    wave_height: f32,
    splash: f32,
    rain: f32,
    time: f32,
    // A level whose error spans this many cells of a coat is always distant, and has no other draw.
    distant_error: f32,
}

struct Model {
    first_level: u32,
    level_count: u32,
    longest_fur: f32,
    // The area of its triangles that face one way along each axis.
    areas: array<f32, 3>,
}

// Its indices are followed by the same in reverse, for mirrored creatures.
struct Level {
    first_index: u32,
    index_count: u32,
    // Without the backs of sheets, which two-sided plain shells do not need.
    front_count: u32,
    first_vertex: u32,
    vertex_count: u32,
    error: f32,
    // How far it stands out of the full mesh's bounds.
    overhang: f32,
}

// See `Coat` in src/coat/mod.rs.
struct Coat {
    root_color: vec3f,
    // Of clumps, if it has any.
    density: f32,
    tip_color: vec3f,
    // Strand cells across a clump's, or 0.
    clump_strands: f32,
    // The layers of its heights and of its other maps, or NONE; and the cells that the heights span, or 0.
    layers: vec2u,
    period: vec2u,
    kind: u32,
    pattern: u32,
    // Changes whenever the coat does.
    stamp: u32,
    // The share of strands that a density map removes. A fragment sets it in its own copy.
    thinning: f32,
    length: f32,
    thickness: f32,
    spread: f32,
    uneven: f32,
    comb: f32,
    clumping: f32,
    curl: f32,
    curl_turns: f32,
    guard_hairs: f32,
    undercoat: f32,
    root_shade: f32,
    tip_shade: f32,
    shade_exponent: f32,
    bleach: f32,
    variation: f32,
    shine: f32,
    roughness: f32,
    rim: f32,
    self_shadow: f32,
    half_lambert: f32,
    droop: f32,
    sway: f32,
    gusts: f32,
    lag: f32,
    soak: f32,
    stone: f32,
    grain: f32,
    veins: f32,
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) paint: u32,
    @location(2) shape: vec2u,
    @location(3) joints: vec2u,
    @location(4) weights: vec2u,
    @location(5) groom: vec2u,
    @location(6) uv: vec2f,
    @location(7) uv_gradients: vec2u,
    @location(8) material: u32,
    @location(9) first_rider: u32,
    @location(10) rider_count: u32,
}

// One thing to draw. The first MAX_NEAR entries are the near creatures, and the batches' follow.
struct Entry {
    creature: u32,
    // The most layers that it has besides the innermost shell: its fin, and then outer shells.
    shells: f32,
    // For a plain shell, which it is. For a near creature, its level's first vertex.
    detail: u32,
    // Its place among its model's mesh levels.
    level: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> coats: array<Coat, MAX_COATS>;
@group(0) @binding(2) var<storage> creatures: array<Creature>;
@group(0) @binding(3) var<storage> joints: array<mat3x4f>;
@group(0) @binding(4) var<storage> vertices: array<Vertex>;
@group(0) @binding(6) var<storage> poses: array<Pose>;

fn coat_of(creature: Creature) -> Coat {
    return coats[creature.model_and_coat % MAX_COATS];
}

fn model_of(creature: Creature) -> u32 {
    return creature.model_and_coat / MAX_COATS;
}

fn fur_length_of(creature: Creature) -> f32 {
    return unpack2x16float(creature.length_and_wetness).x;
}

fn has_clumps(coat: Coat) -> bool {
    return KIND >= CLUMPED && coat.clump_strands > 0.0;
}

fn in_uv_space(coat: Coat) -> bool {
    return KIND == MAPPED && coat.pattern != CELLS;
}

fn fin_texel(fin: u32) -> vec2u {
    return vec2u(fin % FINS_ACROSS, fin / FINS_ACROSS);
}

fn to_world(world_from_model: mat3x4f, point: vec3f) -> vec3f {
    let origin = vec3f(world_from_model[0].w, world_from_model[1].w, world_from_model[2].w);
    return (origin - view.eye) + linear_part(world_from_model) * point;
}

// A hash, from 0 to 1.
fn chance(seed: u32) -> f32 {
    let mixed = (seed ^ (seed >> 15)) * 0x2c1b3c6du;
    return f32(((mixed ^ (mixed >> 12)) * 0x297a2d39u) >> 8) / 16777216.0;
}
