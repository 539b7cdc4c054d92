// The T-maze of Bakker (2002). There is no way back, so an agent cannot use its place to note the sign.

const START = vec2f(1.5, 0.0);
const JUNCTION = vec2f(14.0, 0.0);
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
    draw_passages(HALF_WIDTH + 0.2, STRUCTURE);
    draw_passages(HALF_WIDTH, GROUND);
    for (var mark = 1u; mark < rolled(100u); mark++) {
        if f32(mark) < round(p.corridor) {
            circle(mix(START, JUNCTION, f32(mark) / round(p.corridor)), 0.04, MARKING);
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

fn draw_agent(s: State, p: Params, focus: bool) {
    let place = mix(START, JUNCTION, min(s.x / round(p.corridor), 1.0)) + vec2f(0.0, ARM * s.y);
    if !focus {
        draw_arrow(place + vec2f(0.0, 0.45 * s.side), s.side, 0.26, BODY);
        return;
    }
    circle(JUNCTION + vec2f(0.0, ARM * s.side), 0.65, GOAL);
    let sign = START + vec2f(0.0, 2.4);
    box(sign, vec2f(0.8), 0.0, STRUCTURE);
    box(sign, vec2f(0.72), 0.0, SURFACE);
    draw_arrow(sign - vec2f(0.0, 0.1 * s.side), s.side, 0.45, select(GROUND, GOAL, s.x < 0.5));
    circle(place, 0.45, BODY);
    circle(place + vec2f(0.2, 0.16), 0.08, LIMB);
    circle(place + vec2f(0.2, -0.16), 0.08, LIMB);
}
