// A puck on a strip of ice. State, Observation, Action, Signals and Params are structs with an f32
// for each name in env.toml, in the same order.

const STEP_SECONDS = 0.05;
const EDGE = 2.0;
const SPOT = 0.15;

// The state in which an episode starts.
fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State(random_between(rng, -1.5, 1.5), 0.0);
}

// The next state, and whether it ends the episode.
fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let speed = s.speed + STEP_SECONDS * a.push / p.mass;
    let x = s.x + STEP_SECONDS * speed;
    return Outcome(State(x, speed), abs(x) > EDGE);
}

// What the policy sees of the state.
fn observe(s: State, p: Params) -> Observation {
    return Observation(s.x, s.speed);
}

// The signals. A condition is 0 or 1.
fn measure(s: State, p: Params) -> Signals {
    return Signals(f32(abs(s.x) < SPOT));
}

// What never moves, from back to front. A shape's last argument is a role, which picks its colour.
fn draw_world(p: Params) {
    box(vec2f(0.0), vec2f(EDGE, 0.4), 0.0, SURFACE);
    circle(vec2f(0.0), SPOT + 0.1, GOAL);
}

// One agent. `focus` is true for the one in front of the crowd, which may have more detail.
fn draw_agent(s: State, p: Params, focus: bool) {
    circle(vec2f(s.x, 0.0), 0.1, BODY);
}
