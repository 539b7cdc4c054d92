// A car too weak to climb straight out of its valley, with three gears.

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State(random_between(rng, -0.6, -0.4), 0.0);
}

fn step(s: State, choice: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let next = roll(s.position, s.velocity, (f32(choice) - 1.0) * p.power, p.gravity, p.max_speed);
    return Outcome(State(next.x, next.y), next.x >= p.goal && next.y >= 0.0);
}

fn observe(s: State, p: Params) -> Observation {
    return Observation(s.position, s.velocity);
}

fn measure(s: State, p: Params) -> Signals {
    return Signals(valley_floor(s.position).y);
}

fn draw_world(p: Params) {
    draw_valley(p.goal);
}

fn draw_agent(s: State, p: Params, focus: bool) {
    draw_valley_car(s.position, focus);
}
