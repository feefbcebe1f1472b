// One invocation finds where its pixel was in the last frame, and averages this frame into what was there.

// More frames are smoother, and slower to follow a change.
const MOST_FRAMES = 10.0;

@group(0) @binding(0) var color: texture_2d<f32>;
@group(0) @binding(1) var motion: texture_2d<f32>;
@group(0) @binding(2) var depth: texture_depth_2d;
// Alpha counts the frames in the average, so a new texture holds none.
@group(0) @binding(3) var history: texture_2d<f32>;

struct Neighbourhood {
    least: vec3f,
    most: vec3f,
    // The motion of the nearest surface, so that an outline moves with its fox.
    motion: vec2f,
}

fn inside(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), vec2i(textureDimensions(color)) - 1);
}

fn neighbourhood(center: vec2i) -> Neighbourhood {
    var around = Neighbourhood(vec3f(1e9), vec3f(0.0), vec2f(0.0));
    var nearest = 1.0;
    for (var i = 0; i < 9; i++) {
        let pixel = inside(center + vec2i(i % 3, i / 3) - 1);
        let rgb = textureLoad(color, pixel, 0).rgb;
        around.least = min(around.least, rgb);
        around.most = max(around.most, rgb);
        let z = textureLoad(depth, pixel, 0);
        if z < nearest {
            nearest = z;
            around.motion = textureLoad(motion, pixel, 0).xy;
        }
    }
    return around;
}

fn catmull_rom(offset: vec2f) -> vec2f {
    let x = abs(offset);
    return select(((2.5 - 0.5 * x) * x - 4.0) * x + 2.0, (1.5 * x - 2.5) * x * x + 1.0, x < vec2f(1.0));
}

// A bilinear filter would blur the strands a little more each frame.
fn history_at(place: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var i = 0; i < 16; i++) {
        let pixel = vec2i(floor(place - 1.5)) + vec2i(i % 4, i / 4);
        let weight = catmull_rom(vec2f(pixel) + 0.5 - place);
        sum += weight.x * weight.y * textureLoad(history, inside(pixel), 0);
    }
    return sum;
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let pixel = vec2i(screen.pixel.xy);
    let size = vec2f(textureDimensions(color));
    let around = neighbourhood(pixel);
    let place = screen.pixel.xy - around.motion * size;
    let past = select(vec4f(0.0), history_at(place), all(place >= vec2f(0.0)) && all(place <= size));
    // A colour that no neighbour comes near belongs to something that has since moved away.
    let trusted = clamp(past.rgb, around.least, around.most);
    let frames = clamp(past.a + 1.0, 1.0, MOST_FRAMES);
    return vec4f(mix(trusted, textureLoad(color, pixel, 0).rgb, 1.0 / frames), frames);
}
