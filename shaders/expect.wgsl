// What view rays meet on average. From afar, any coat is like a field of plain cones, one to a cell.

// The reference's shells step over some thin strands. With this share of them, the average has its tone.
const SIDEWAYS_SHARE = 0.68;

// At height h, each fills a ball of radius thickness · (apex - h).
struct Cones {
    thickness: f32,
    apex: f32,
}

// What `measure` found for a coat, and the version of the coat that it looked at.
struct Profile {
    thickness: f32,
    apex: f32,
    // The mean of `Hit::outward`, towards a ray that comes from the side.
    near_side: f32,
    stamp: u32,
}

@group(0) @binding(21) var<uniform> profiles: array<Profile, MAX_COATS>;

fn cones_of(coat: Coat, index: u32) -> Cones {
    if KIND >= STYLED && coat.kind != PLAIN {
        return Cones(profiles[index].thickness * sqrt(1.0 - coat.thinning), profiles[index].apex);
    }
    return Cones(coat.thickness, 1.0);
}

// The average over all rays that fall from `start` to `end` while crossing `cells` sideways.
// `entering` is 1 for rays that come from outside the coat, and so can land on the cropped end of a strand.
fn expect(cones: Cones, start: f32, end: f32, cells: f32, entering: f32) -> Hit {
    let top = select(start, min(start, cones.apex), KIND >= STYLED);
    let bottom = select(end, min(end, cones.apex), KIND >= STYLED);
    let among = select(1.0, saturate((abs(top - bottom) + 1e-6) / (abs(start - end) + 1e-6)), KIND >= STYLED);
    let way = vec4f(0.17, 0.5, 0.83, 1.0);
    let first = cones.apex - top;
    let sunk = first + way * (top - bottom);
    // Optical depth: the volume that the balls sweep along the way.
    let sideways = SIDEWAYS_SHARE * cells * among * way * (first * first + sunk * (first + sunk));
    let end_on = 4.0 * cones.thickness * max(sunk * sunk * sunk - (1.0 - entering) * first * first * first, vec4f());
    let depth = PI / 3.0 * cones.thickness * cones.thickness * (sideways + end_on);
    // exp(-depth), to within 0.01.
    let clear = 1.0 / (1.0 + depth * (1.0 + depth * (0.46 + 0.27 * depth)));
    let cover = 1.0 - clear.w;
    return Hit(cover, cover * top - (top - bottom) * (dot(clear.xyz, vec3f(1.0 / 3.0)) - clear.w), 0.0, vec3f());
}
