// The way that a view ray takes through the coat, in the pattern's space.

// How far a comb map leans a tip, in strand lengths.
const MAP_LEAN = 1.5;
// Clumps loosen, and their hollows grow shallow, on fur shorter than this share of the coat's length.
const FULL_CLUMPS = 0.6;

// A view ray through a shell, seen from the skin. The skin falls away under it like a ball.
struct Ray {
    // The coat here, after its maps, with the height that it is cropped at and the share of its length that is left.
    coat: Coat,
    cones: Cones,
    near_side: f32,
    tip: f32,
    kept: f32,
    // How far its clumps have formed.
    fullness: f32,
    // The way out from the middle of a wet lock.
    lock: vec3f,
    root: vec3f,
    up: vec3f,
    // The ray's direction along the skin, and down into it.
    ahead: vec3f,
    facing: f32,
    // A strand's point at h is h²·lean to the side, and cells · (h + h²·sink) above the skin.
    lean: vec3f,
    sink: f32,
    cells: f32,
    height: f32,
    curvature: f32,
    pixel: f32,
    // Whether what it misses is seen through, as at the outline.
    skims: bool,
}

fn coat_index(shell: Shell) -> u32 {
    return u32(shell.strand.w) % MAX_COATS;
}

// A plain coat comes whole with the triangle, which is faster than looking it up.
fn coat_at(shell: Shell) -> Coat {
    if KIND >= STYLED || STONE {
        return coats[coat_index(shell)];
    }
    var coat: Coat;
    coat.thickness = shell.strand.x;
    coat.root_shade = shell.strand.y;
    coat.tip_shade = shell.strand.z;
    coat.roughness = 0.95;
    return coat;
}

// No vertex moves for this: the same shell is just a higher slice of a shorter coat.
fn shorten(ray: ptr<function, Ray>, share: f32) {
    (*ray).kept *= share;
    (*ray).height /= share;
    (*ray).sink *= share;
    (*ray).cells *= share;
    (*ray).lean *= share * share;
}

// Moves the tips by `cells`.
fn comb(ray: ptr<function, Ray>, cells: vec3f) {
    (*ray).lean += cells;
    (*ray).root -= cells * (*ray).height * (*ray).height;
}

// The ways that U and V grow, in the pattern's space.
fn uv_axes(shell: Shell) -> mat2x3f {
    let along_u = shell.along_u.xyz * inverseSqrt(dot(shell.along_u.xyz, shell.along_u.xyz) + 1e-12);
    return mat2x3f(along_u, shell.along_u.w * cross(normalize(shell.up_and_curvature.xyz), along_u));
}

fn ray_through(shell: Shell) -> Ray {
    let up = normalize(shell.up_and_curvature.xyz);
    let direction = normalize(shell.ray_and_pixel.xyz);
    let bend = shell.bend_and_height.xyz;
    var ray: Ray;
    ray.coat = coat_at(shell);
    ray.tip = tip_height(ray.coat, shell.normal_and_fur.w);
    ray.kept = 1.0;
    ray.root = shell.root_and_cells.xyz;
    ray.up = up;
    ray.ahead = direction - up * dot(direction, up);
    ray.facing = max(abs(dot(direction, up)), 0.01);
    ray.cells = max(shell.root_and_cells.w, 1e-3);
    ray.lean = (bend - up * dot(bend, up)) * ray.cells;
    ray.sink = max(dot(bend, up), DEEPEST_SINK);
    ray.height = shell.bend_and_height.w;
    ray.curvature = max(shell.up_and_curvature.w, 1e-5);
    ray.pixel = shell.ray_and_pixel.w;
    if KIND == MAPPED && ray.coat.layers.y != NONE {
        let groom = groom_maps(ray.coat, vec2f(shell.axis_y_and_u.w, shell.axis_z_and_v.w));
        ray.coat.thinning = 1.0 - groom.y;
        shorten(&ray, max(groom.x, 0.01));
        comb(&ray, uv_axes(shell) * groom.zw * (MAP_LEAN * ray.cells));
    }
    if STONE && ray.coat.stone > 0.0 {
        shorten(&ray, mix(1.0, max(tufts(shell, ray.pixel / ray.coat.density), 0.01), ray.coat.stone));
    }
    ray.fullness = 1.0;
    if KIND >= STYLED && ray.coat.clump_strands > 0.0 {
        ray.fullness = mix(0.2, 1.0, smoothstep(0.0, FULL_CLUMPS, shell.normal_and_fur.w * ray.kept));
        ray.coat.clumping *= ray.fullness;
        ray.coat.curl *= ray.fullness;
    }
    ray.cones = cones_of(ray.coat, coat_index(shell));
    ray.near_side = profiles[coat_index(shell)].near_side * f32(ray.coat.clump_strands > 0.0);
    return ray;
}

fn rise_at(ray: Ray, height: f32) -> f32 {
    return height * (1.0 + ray.sink * height);
}

// The skin that the ray passes over, for each cell that it goes at its height.
fn shrink_of(ray: Ray) -> f32 {
    return 1.0 / (1.0 + ray.curvature * ray.cells * rise_at(ray, ray.height));
}

// The curvature of the shell, not of the skin.
fn curl_of(ray: Ray) -> f32 {
    return ray.curvature * shrink_of(ray);
}

// How far the ray goes to fall to `height` or, if it leaves the coat without getting so low, to its lowest point.
// This and the next are a line and a ball, written so that they hold for flat skin too.
fn way_to(ray: Ray, height: f32) -> f32 {
    let fall = ray.cells * (rise_at(ray, ray.height) - rise_at(ray, height));
    let steepness = ray.facing * ray.facing;
    let drop = min(fall * (2.0 - curl_of(ray) * fall), steepness / curl_of(ray));
    return drop / (ray.facing + sqrt(max(steepness - curl_of(ray) * drop, 1e-12)));
}

// The root of the strand that the ray would meet after `way` cells, and the height there.
fn point_along(ray: Ray, way: f32) -> vec4f {
    let climb = way * (curl_of(ray) * way - 2.0 * ray.facing);
    let farther = sqrt(max(1.0 + curl_of(ray) * climb, 1e-3));
    let gained = climb / (1.0 + farther);
    let risen = rise_at(ray, ray.height) + gained / ray.cells;
    let reached = 2.0 * risen / (1.0 + sqrt(max(1.0 + 4.0 * ray.sink * risen, 0.0)));
    let across = (way * ray.ahead - (way * ray.facing + gained) * ray.up) * (shrink_of(ray) / farther);
    return vec4f(ray.root + across - ray.lean * (reached * reached - ray.height * ray.height), reached);
}

// A pixel's width across a strand, in cells. Strands fan out on a bend, and the more they lean across the ray,
// the closer they lie on screen.
fn footprint(ray: Ray, height: f32) -> f32 {
    let slope = ray.lean * (2.0 * height / ray.cells);
    let along = ray.ahead * (1.0 + 2.0 * height * ray.sink) + slope * ray.facing;
    let across = cross(ray.ahead, slope);
    let crowding = sqrt(1.0 + dot(across, across) / (dot(along, along) + 0.05));
    return ray.pixel * shrink_of(ray) * select(1.0, crowding, KIND >= STYLED && ray.coat.kind != PLAIN);
}
