const STEP_SECONDS = 0.05;
const WALL = 2.0;
const SPOT = 0.15;

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State(random_between(rng, -WALL, WALL), 0.0);
}

fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let speed = clamp(s.speed + STEP_SECONDS * a.push / p.mass, -4.0, 4.0);
    let x = clamp(s.x + STEP_SECONDS * speed, -WALL, WALL);
    return Outcome(State(x, select(speed, 0.0, abs(x) == WALL)), false);
}

fn observe(s: State, p: Params) -> Observation {
    return Observation(s.x, s.speed);
}

fn measure(s: State, p: Params) -> Signals {
    return Signals(f32(abs(s.x) < SPOT));
}

fn draw_world(p: Params) {
    box(vec2f(0.0), vec2f(WALL + 0.1, 0.3), 0.0, GROUND);
    circle(vec2f(0.0), SPOT + 0.1, GOAL);
}

fn draw_agent(s: State, p: Params, focus: bool) {
    circle(vec2f(s.x, 0.0), 0.1, BODY);
}
