// A rigid rocket on two sprung legs, seen from the side. Forces are per unit of mass, which burning
// fuel does not change. Semi-implicit Euler, in substeps short enough for the springs.

const STEP_SECONDS = 0.1;
const SUBSTEPS = 5u;
const SUBSTEP_SECONDS = STEP_SECONDS / f32(SUBSTEPS);
// The furthest to either side, and the highest.
const BOUNDS = vec2f(15.0, 19.0);

// Places on the rocket, from its centre of mass. The foot is the right one, unloaded.
const FOOT = vec2f(0.95, -1.25);
const NOZZLE = vec2f(0.0, -0.72);
const NOSE = vec2f(0.0, 1.5);
// Moment of inertia over mass, in m².
const INERTIA = 0.9;

// Of one leg, in 1/s² and 1/s.
const STIFFNESS = 18.0;
const DAMPING = 3.0;
// A foot resists sliding at this rate, in 1/s, up to its load times the friction.
const GRIP = 8.0;
const FRICTION = 0.9;

// In rad/s².
const JET_STRENGTH = 4.0;
// Rates at which the air takes away velocity and spin, in 1/s.
const DRAG = 0.12;
const SPIN_DRAG = 2.0;
// The share of a gust that is left a step later.
const GUST_MEMORY = 0.93;

// Slower than this, in m/s and rad/s, for so many steps, the rocket is at rest.
const STILL_SPEED = 0.5;
const STILL_STEPS = 3.0;

fn centre_of(s: State) -> vec2f {
    return vec2f(s.x, s.y - FOOT.y);
}

// The rocket's right and up, as columns.
fn axes_of(tilt: f32) -> mat2x2f {
    let right = direction(-tilt);
    return mat2x2f(right, vec2f(-right.y, right.x));
}

// `side` is -1 for the left, and 1 for the right.
fn sided(place: vec2f, side: f32) -> vec2f {
    return vec2f(side * place.x, place.y);
}

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    let draw = 2.0 * random4(rng) - 1.0;
    var weather_rng = scenery(rng);
    var s = State();
    s.x = p.start_spread * draw.x;
    s.y = p.start_height * (1.0 + 0.08 * draw.y);
    s.x_dot = 0.1 * p.start_spread * draw.z;
    s.tilt = 0.02 * min(p.start_height, 10.0) * draw.w;
    s.fuel = 1.0;
    s.breeze = random_between(&weather_rng, -1.0, 1.0);
    s.wind = s.breeze * p.wind_speed;
    return s;
}

// Gusts stray from the mean wind with a deviation of half of `wind_speed`.
fn next_wind(s: State, p: Params, rng: ptr<function, Rng>) -> f32 {
    let gust = 0.5 * p.wind_speed * sqrt(1.0 - GUST_MEMORY * GUST_MEMORY) * random_normal4(rng).x;
    return mix(s.breeze * p.wind_speed, s.wind, GUST_MEMORY) + gust;
}

// The ground's force on a leg whose unloaded foot would lie `depth` under it.
fn leg_force(depth: f32, velocity: vec2f) -> vec2f {
    let load = select(0.0, max(STIFFNESS * depth - DAMPING * velocity.y, 0.0), depth > 0.0);
    return vec2f(clamp(-GRIP * velocity.x, -FRICTION * load, FRICTION * load), load);
}

fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    var next = s;
    next.burn = clamp(a.throttle, 0.0, s.fuel * p.tank / STEP_SECONDS);
    next.fuel = max(s.fuel - next.burn * STEP_SECONDS / p.tank, 0.0);
    next.jet = a.steer;
    next.wind = next_wind(s, p, rng);

    var centre = centre_of(s);
    var velocity = vec2f(s.x_dot, s.y_dot);
    var impact = 0.0;
    var hull_struck = false;
    for (var substep = 0u; substep < rolled(SUBSTEPS); substep++) {
        let axes = axes_of(next.tilt);
        var force = next.burn * p.thrust * axes[1] + DRAG * (vec2f(next.wind, 0.0) - velocity) - vec2f(0.0, p.gravity);
        var spin_up = JET_STRENGTH * a.steer - SPIN_DRAG * next.tilt_dot;
        for (var side = -1.0; side < 2.0; side += 2.0) {
            let arm = axes * sided(FOOT, side);
            let swing = vec2f(arm.y, -arm.x);
            let depth = -(centre.y + arm.y);
            let foot_velocity = velocity + next.tilt_dot * swing;
            let push = leg_force(depth, foot_velocity);
            force += push;
            spin_up += dot(push, swing) / INERTIA;
            // A foot that is no deeper than two substeps would take it has only just struck.
            let is_striking = depth > 0.0 && depth < -2.0 * SUBSTEP_SECONDS * foot_velocity.y;
            impact = max(impact, select(0.0, length(foot_velocity), is_striking));
        }
        if centre.y + min((axes * NOZZLE).y, (axes * NOSE).y) < 0.0 {
            hull_struck = true;
            impact = max(impact, length(velocity));
            break;
        }
        velocity += SUBSTEP_SECONDS * force;
        next.tilt_dot += SUBSTEP_SECONDS * spin_up;
        centre += SUBSTEP_SECONDS * velocity;
        next.tilt += SUBSTEP_SECONDS * next.tilt_dot;
    }
    next.x = centre.x;
    next.y = centre.y + FOOT.y;
    next.x_dot = velocity.x;
    next.y_dot = velocity.y;
    next.tilt = wrap_angle(next.tilt);
    next.impact = impact;

    let now = measure(next, p);
    let is_still = now.feet_down == 2.0 && max(now.speed, abs(next.tilt_dot)) < STILL_SPEED;
    next.still = select(0.0, s.still + 1.0, is_still);
    let is_at_rest = next.still >= STILL_STEPS;
    let crashed = hull_struck || impact > p.safe_speed || abs(next.x) > BOUNDS.x || next.y > BOUNDS.y;
    next.crashed = f32(crashed);
    next.landed = f32(is_at_rest && !crashed) * now.over_pad;
    return Outcome(next, crashed || is_at_rest);
}

fn observe(s: State, p: Params) -> Observation {
    return Observation(
        clamp(s.x, -16.0, 16.0),
        clamp(s.y, -2.0, 20.0),
        clamp(s.x_dot, -15.0, 15.0),
        clamp(s.y_dot, -15.0, 15.0),
        s.tilt,
        clamp(s.tilt_dot, -5.0, 5.0),
        s.fuel,
        clamp(s.wind, -15.0, 15.0),
        measure(s, p).feet_down,
    );
}

fn measure(s: State, p: Params) -> Signals {
    let axes = axes_of(s.tilt);
    let left = centre_of(s) + axes * sided(FOOT, -1.0);
    let right = centre_of(s) + axes * FOOT;
    let is_over_pad = max(abs(left.x), abs(right.x)) < 0.5 * p.pad_width;
    return Signals(length(vec2f(s.x_dot, s.y_dot)), f32(left.y < 0.0) + f32(right.y < 0.0), f32(is_over_pad));
}

const MAST_TOP = vec2f(9.5, 3.4);
const GAUGE_FOOT = vec2f(-12.0, 9.5);
const GAUGE_HEIGHT = 4.5;

fn ridge(x: f32) -> vec2f {
    return vec2f(x, 1.5 + 0.9 * sine(0.33 * x + 4.0) + 0.5 * sine(0.83 * x + 1.0) + 0.2 * sine(1.9 * x));
}

fn draw_world(p: Params) {
    for (var piece = 0u; piece < rolled(160u); piece++) {
        let x = 0.5 * f32(piece) - 40.0;
        polygon(vec2f(x, -0.1), vec2f(x + 0.5, -0.1), ridge(x + 0.5) + vec2f(0.0, 0.3), ridge(x) + vec2f(0.0, 0.3), 0.01, GROUND);
    }
    box(vec2f(0.0, -20.0), vec2f(80.0, 20.0), 0.0, SURFACE);
    capsule(vec2f(MAST_TOP.x, 0.0), MAST_TOP, 0.06, STRUCTURE);
}

fn draw_pad(width: f32) {
    box(vec2f(0.0, -0.2), vec2f(0.5 * width, 0.2), 0.0, GOAL);
    for (var side = -1.0; side < 2.0; side += 2.0) {
        let foot = vec2f(side * 0.5 * width, 0.0);
        let top = foot + vec2f(0.0, 1.1);
        let tip = top + vec2f(side * 0.6, -0.22);
        capsule(foot, top, 0.035, STRUCTURE);
        polygon(top, top - vec2f(0.0, 0.44), tip, tip, 0.02, GOAL);
    }
}

// It hangs in a calm, and lifts as the wind rises.
fn draw_windsock(wind: f32) {
    let along = normalize(vec2f(wind, -1.5));
    let across = vec2f(-along.y, along.x);
    let tail = MAST_TOP + 2.0 * along;
    polygon(MAST_TOP - 0.32 * across, tail - 0.12 * across, tail + 0.12 * across, MAST_TOP + 0.32 * across, 0.04, HAZARD);
    for (var band = 1u; band < 5u; band += 2u) {
        let ends = f32(band) + vec2f(0.0, 1.0);
        let radii = 0.32 - 0.04 * ends;
        let near = MAST_TOP + 0.4 * ends.x * along;
        let far = MAST_TOP + 0.4 * ends.y * along;
        polygon(near - radii.x * across, far - radii.y * across, far + radii.y * across, near + radii.x * across, 0.01, MARKING);
    }
}

fn draw_gauge(fuel: f32) {
    let role = select(PICKUP, HAZARD, fuel < 0.2);
    capsule(GAUGE_FOOT, GAUGE_FOOT + vec2f(0.0, GAUGE_HEIGHT), 0.36, SURFACE);
    if fuel > 0.0 {
        capsule(GAUGE_FOOT, GAUGE_FOOT + vec2f(0.0, GAUGE_HEIGHT * fuel), 0.24, role);
    }
    // A drop, as its label.
    let drop = GAUGE_FOOT - vec2f(0.0, 1.25);
    let tip = drop + vec2f(0.0, 0.56);
    circle(drop, 0.28, role);
    polygon(drop + vec2f(-0.23, 0.14), drop + vec2f(0.23, 0.14), tip, tip, 0.01, role);
}

// The part of the rocket between two heights, each with its half width as x.
fn draw_section(centre: vec2f, axes: mat2x2f, low: vec2f, high: vec2f, radius: f32, role: u32) {
    polygon(centre + axes * sided(low, -1.0), centre + axes * low, centre + axes * high, centre + axes * sided(high, -1.0), radius, role);
}

fn draw_agent(s: State, p: Params, focus: bool) {
    let centre = centre_of(s);
    let axes = axes_of(s.tilt);
    if focus {
        draw_pad(p.pad_width);
        draw_windsock(s.wind);
        draw_gauge(s.fuel);
    }
    draw_section(centre, axes, vec2f(0.2, -0.35), vec2f(0.2, 0.6), 0.18, BODY);

    // The flame stops at the ground, and is drawn even when out so that it can glide.
    let room = max((centre + axes * NOZZLE).y, 0.0) / max(axes[1].y, 0.1);
    let flame = min(2.6 * s.burn, room);
    let flame_width = 0.24 * sqrt(s.burn);
    draw_section(centre, axes, NOZZLE - vec2f(0.0, flame), NOZZLE + vec2f(flame_width, 0.0), 0.01, BODY);

    for (var side = -1.0; side < 2.0; side += 2.0) {
        let hip = centre + axes * vec2f(side * 0.36, -0.1);
        let unloaded = centre + axes * sided(FOOT, side);
        // A loaded leg splays.
        let foot = vec2f(unloaded.x + 0.5 * side * max(-unloaded.y, 0.0), max(unloaded.y, 0.0) + 0.06);
        capsule(hip, foot, 0.06, DETAIL);
        if focus {
            capsule(centre + axes * vec2f(side * 0.25, -0.5), mix(hip, foot, 0.65), 0.035, DETAIL);
            capsule(foot - 0.15 * axes[0], foot + 0.15 * axes[0], 0.06, LIMB);
        }
    }
    if focus {
        let port = centre + axes * vec2f(-0.38 * sign(s.jet), 0.62);
        let puff = port - 0.6 * s.jet * axes[0];
        polygon(port, port, puff - 0.12 * s.jet * axes[1], puff + 0.12 * s.jet * axes[1], 0.01, DETAIL);
        draw_section(centre, axes, NOZZLE + vec2f(0.26, 0.0), vec2f(0.15, -0.54), 0.02, LIMB);
        draw_section(centre, axes, vec2f(0.33, 0.76), NOSE, 0.05, LIMB);
        circle(centre + 0.3 * axes[1], 0.18, LIMB);
        if s.crashed > 0.0 {
            for (var spark = 0u; spark < rolled(8u); spark++) {
                let outward = direction(f32(spark) * TAU / 8.0 + 0.3);
                capsule(centre + 1.2 * outward, centre + (1.7 + 0.5 * f32(spark % 2u)) * outward, 0.09, PICKUP);
            }
        }
    }
}
