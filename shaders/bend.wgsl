// What bends a strand, each as the way that it moves the tip, in strand lengths.

// How far a full comb, a gust and the most lag push, before the strand is shortened to keep its length.
const COMB_PUSH = 2.5;
const GUST_PUSH = 1.5;
const LAG_PUSH = 1.2;
// The lag in metres that pushes by about a strand's length.
const LAG_METRES = 0.12;
// Radians to the metre of two trains of gusts. The second crosses the wind at a slant, so that fronts are ragged.
const GUST_WAVES = vec2f(0.7, 1.3);
const GUST_SLANT = 0.6;

fn droop_and_flutter(coat: Coat, position: vec3f, moment: Moment) -> vec3f {
    let phases = moment.wind_phases.xy + vec2f(9.0 * position.y, 7.0 * position.x);
    let sway = coat.sway * moment.wind.w;
    return vec3f(sway * sin(phases.x), -coat.droop, sway * cos(phases.y));
}

fn gust(coat: Coat, skin: vec3f, moment: Moment) -> vec3f {
    let place = skin + view.eye;
    let downwind = dot(place, moment.wind.xyz);
    let across = dot(place.zx, moment.wind.xz * vec2f(1.0, -1.0));
    let waves = sin(GUST_WAVES * vec2f(downwind, downwind + GUST_SLANT * across) - moment.wind_phases.zw);
    let strength = 0.55 + dot(waves, vec2f(0.3, 0.15));
    return moment.wind.xyz * (GUST_PUSH * coat.gusts * moment.wind.w * strength * strength);
}

// `posed` is the root's place in the model.
fn trail(coat: Coat, root: Root, posed: vec3f, creature: Creature) -> vec3f {
    let own = mat3x4f(from_halves(creature.lag[0]), from_halves(creature.lag[1]), from_halves(creature.lag[2]));
    let lag = (vec4f(posed, 1.0) * own + linear_part(creature.world_from_model) * root.lag) / LAG_METRES;
    return lag * (LAG_PUSH * coat.lag * inverseSqrt(1.0 + dot(lag, lag)));
}

// The most that a tip can be from its root, in strand lengths.
fn tip_reach(coat: Coat) -> f32 {
    let push = COMB_PUSH * coat.comb + GUST_PUSH * coat.gusts * abs(view.wind.w) + LAG_PUSH * coat.lag;
    return 1.0 + min(push, 0.5) + coat.droop + sqrt(2.0) * coat.sway * abs(view.wind.w);
}
