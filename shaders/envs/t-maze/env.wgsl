// The T-maze of Bakker (2002). There is no way back, so an agent cannot use its place to note the sign.

const START = vec2f(1.5, 0.0);
const JUNCTION = vec2f(14.0, 0.0);
const SIGN = vec2f(1.5, 2.6);
const ARM = 3.4;
const HALF_WIDTH = 0.9;

fn is_at_junction(s: State, p: Params) -> bool {
    return s.x >= round(p.corridor);
}

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State(0.0, 0.0, select(-1.0, 1.0, random(rng) < 0.5), 0.0);
}

fn step(s: State, choice: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let is_turn = choice != 0u;
    if is_turn != is_at_junction(s, p) {
        return Outcome(State(s.x, s.y, s.side, 1.0), false);
    }
    let y = select(0.0, select(-1.0, 1.0, choice == 1u), is_turn);
    return Outcome(State(s.x + f32(!is_turn), y, s.side, 0.0), is_turn);
}

fn observe(s: State, p: Params) -> Observation {
    return Observation(select(0.0, s.side, s.x < 0.5), f32(is_at_junction(s, p)));
}

fn measure(s: State, p: Params) -> Signals {
    return Signals(f32(s.y * s.side > 0.0));
}

fn draw_passages(half_width: f32, role: u32) {
    capsule(START, JUNCTION, half_width, role);
    capsule(JUNCTION - vec2f(0.0, ARM), JUNCTION + vec2f(0.0, ARM), half_width, role);
}

fn draw_world(p: Params) {
    capsule(START, SIGN, 0.08, STRUCTURE);
    box(SIGN, vec2f(0.8), 0.0, STRUCTURE);
    box(SIGN, vec2f(0.72), 0.0, SURFACE);
    draw_passages(HALF_WIDTH + 0.2, STRUCTURE);
    draw_passages(HALF_WIDTH, GROUND);
    // The sign can be read only from here.
    circle(START, HALF_WIDTH - 0.12, PICKUP);
    circle(START, HALF_WIDTH - 0.2, GROUND);
    for (var mark = 1u; mark < rolled(100u); mark++) {
        if f32(mark) < round(p.corridor) {
            circle(mix(START, JUNCTION, f32(mark) / round(p.corridor)), 0.035, STRUCTURE);
        }
    }
}

// It points to the side of the food.
fn draw_arrow(centre: vec2f, side: f32, size: f32, role: u32) {
    let tip = centre + vec2f(0.0, side * size);
    let base = centre - vec2f(0.0, 0.6 * side * size);
    let reach = vec2f(0.9 * side * size, 0.0);
    polygon(base - reach, base + reach, tip, tip, 0.15 * size, role);
}

fn draw_cheese(centre: vec2f) {
    let corner = centre + vec2f(-0.55, -0.35);
    polygon(corner, corner + vec2f(1.1, 0.0), corner + vec2f(1.1, 0.75), corner + vec2f(0.0, 0.25), 0.06, PICKUP);
    circle(centre + vec2f(0.28, 0.05), 0.13, GROUND);
    circle(centre + vec2f(-0.17, -0.17), 0.09, GROUND);
}

// `ahead` has a length of 1.
fn draw_mouse(place: vec2f, ahead: vec2f) {
    let left = vec2f(-ahead.y, ahead.x);
    let nose = place + 0.7 * ahead;
    capsule(place - 0.3 * ahead, place, 0.36, BODY);
    polygon(place + 0.14 * ahead - 0.27 * left, nose, place + 0.14 * ahead + 0.27 * left, place, 0.06, BODY);
    capsule(place - 0.66 * ahead, place - 1.2 * ahead + 0.2 * left, 0.04, BODY);
    circle(nose + 0.03 * ahead, 0.08, LIMB);
    for (var index = 0u; index < 2u; index++) {
        let flank = 2.0 * f32(index) - 1.0;
        circle(place + 0.08 * ahead + 0.4 * flank * left, 0.21, BODY);
        circle(place + 0.38 * ahead + 0.11 * flank * left, 0.045, LIMB);
    }
}

fn draw_agent(s: State, p: Params, focus: bool) {
    let place = mix(START, JUNCTION, min(s.x / round(p.corridor), 1.0)) + vec2f(0.0, (ARM - 1.3) * s.y);
    if !focus {
        draw_arrow(place + vec2f(0.0, 0.45 * s.side), s.side, 0.26, BODY);
        return;
    }
    draw_cheese(JUNCTION + vec2f(0.0, ARM * s.side));
    // An agent is drawn after its step, so the sign is still lit for the one in which it was read.
    draw_arrow(SIGN - vec2f(0.0, 0.1 * s.side), s.side, 0.45, select(STRUCTURE, PICKUP, s.x < 1.5));
    draw_mouse(place, vec2f(1.0 - abs(s.y), s.y));
}
