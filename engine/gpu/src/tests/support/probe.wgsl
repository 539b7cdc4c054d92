// An environment that ignores its actions. `probe.toml` describes its state.

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State(random(rng), 0.0, 0.0, 0.001 * p.lifespan, 0.0);
}

fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let clock = s.clock + 1.0;
    let wander = s.wander + random_between(rng, -0.5, 0.5);
    return Outcome(State(s.origin, clock, wander, s.drawn, sine(clock)), clock >= p.lifespan);
}

fn allowed(s: State, choice: u32, p: Params) -> bool {
    return (u32(s.clock + 3.0 * s.origin) + choice) % 3u != 0u;
}

fn observe(s: State, p: Params) -> Observation {
    return Observation(s.origin, s.clock, s.wander, s.drawn, s.wave);
}

fn measure(s: State, p: Params) -> Signals {
    return Signals(f32(s.clock >= p.lifespan));
}

fn draw_world(p: Params) {}

fn draw_agent(s: State, p: Params, focus: bool) {}
