// A pole hinged on a cart, with no friction. Explicit Euler: positions move by the old velocities.

const STEP_SECONDS = 0.02;
const TRACK_END = 2.4;
const FALLEN = 12.0 * PI / 180.0;

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State(
        random_between(rng, -0.05, 0.05),
        random_between(rng, -0.05, 0.05),
        random_between(rng, -0.05, 0.05),
        random_between(rng, -0.05, 0.05),
    );
}

fn step(s: State, choice: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let push = select(-p.force, p.force, choice == 1u);
    let sin_lean = sine(s.theta);
    let cos_lean = cosine(s.theta);
    let mass = p.cart_mass + p.pole_mass;
    let lever = p.pole_mass * p.half_length / mass;

    let drive = push / mass + lever * s.theta_dot * s.theta_dot * sin_lean;
    let reach = p.half_length * 4.0 / 3.0 - lever * cos_lean * cos_lean;
    let pole_acceleration = (p.gravity * sin_lean - cos_lean * drive) / reach;
    let cart_acceleration = drive - lever * pole_acceleration * cos_lean;

    let next = State(
        s.x + STEP_SECONDS * s.x_dot,
        s.x_dot + STEP_SECONDS * cart_acceleration,
        s.theta + STEP_SECONDS * s.theta_dot,
        s.theta_dot + STEP_SECONDS * pole_acceleration,
    );
    return Outcome(next, abs(next.x) > TRACK_END || abs(next.theta) > FALLEN);
}

fn observe(s: State, p: Params) -> Observation {
    return Observation(s.x, s.x_dot, s.theta, s.theta_dot);
}

fn pole(s: State, p: Params) -> vec2f {
    return 2.0 * p.half_length * vec2f(sine(s.theta), cosine(s.theta));
}

fn measure(s: State, p: Params) -> Signals {
    let tip = pole(s, p);
    return Signals(s.x + tip.x, tip.y);
}

fn draw_world(p: Params) {
    box(vec2f(0.0, -20.2), vec2f(40.0, 20.0), 0.0, GROUND);
    capsule(vec2f(-TRACK_END, -0.2), vec2f(TRACK_END, -0.2), 0.02, STRUCTURE);
    for (var side = -1.0; side < 2.0; side += 2.0) {
        let end = side * TRACK_END;
        capsule(vec2f(end, -0.2), vec2f(end, 0.2), 0.025, HAZARD);
    }
}

fn draw_agent(s: State, p: Params, focus: bool) {
    let hinge = vec2f(s.x, 0.08);
    capsule(hinge, hinge + pole(s, p), 0.035, LIMB);
    box(vec2f(s.x, 0.0), vec2f(0.25, 0.1), 0.0, BODY);
    if focus {
        circle(vec2f(s.x - 0.15, -0.11), 0.07, DETAIL);
        circle(vec2f(s.x + 0.15, -0.11), 0.07, DETAIL);
        circle(hinge, 0.035, DETAIL);
    }
}
