// A uniform rod on a motorised pivot. Semi-implicit Euler: the angle moves by the new velocity.

const STEP_SECONDS = 0.05;

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State(random_between(rng, -PI, PI), random_between(rng, -1.0, 1.0));
}

fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let inertia = p.mass * p.rod_length * p.rod_length / 3.0;
    let acceleration = 1.5 * p.gravity / p.rod_length * sine(s.theta) + a.torque / inertia;
    let speed = clamp(s.theta_dot + STEP_SECONDS * acceleration, -p.max_speed, p.max_speed);
    return Outcome(State(s.theta + STEP_SECONDS * speed, speed), false);
}

fn observe(s: State, p: Params) -> Observation {
    return Observation(cosine(s.theta), sine(s.theta), s.theta_dot);
}

fn rod(s: State, p: Params) -> vec2f {
    return p.rod_length * vec2f(-sine(s.theta), cosine(s.theta));
}

fn measure(s: State, p: Params) -> Signals {
    let tip = rod(s, p);
    return Signals(tip.x, tip.y);
}

fn draw_world(p: Params) {
    circle(vec2f(0.0), p.rod_length + 0.1, GROUND);
    circle(vec2f(0.0, p.rod_length + 0.2), 0.05, GOAL);
}

fn draw_agent(s: State, p: Params, focus: bool) {
    capsule(vec2f(0.0), rod(s, p), select(0.025, 0.05, focus), BODY);
    if focus {
        circle(vec2f(0.0), 0.03, DETAIL);
    }
}
