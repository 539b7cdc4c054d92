// Two links of 1 m, each with its mass at the middle and a moment of inertia of 1 about it.
// One Runge-Kutta step; then angles are wrapped and speeds clamped.

const STEP_SECONDS = 0.2;
const MAX_SPEEDS = vec2f(4.0 * PI, 9.0 * PI);

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State(
        random_between(rng, -0.1, 0.1),
        random_between(rng, -0.1, 0.1),
        random_between(rng, -0.1, 0.1),
        random_between(rng, -0.1, 0.1),
    );
}

// The time derivative of (theta1, theta2, theta1_dot, theta2_dot), from M(q) q'' = forces.
fn rates(q: vec4f, torque: f32, p: Params) -> vec4f {
    let arm = 0.5 * p.lower_mass;
    let m22 = 0.25 * p.lower_mass + 1.0;
    let m12 = m22 + arm * cosine(q.y);
    let m11 = 0.25 * p.upper_mass + 1.0 + p.lower_mass + 2.0 * m12 - m22;

    let bend = arm * sine(q.y);
    let lower_weight = arm * p.gravity * sine(q.x + q.y);
    let upper_weight = (0.5 * p.upper_mass + p.lower_mass) * p.gravity * sine(q.x);
    let force1 = bend * q.w * (q.w + 2.0 * q.z) - upper_weight - lower_weight;
    let force2 = torque - bend * q.z * q.z - lower_weight;

    let acceleration = vec2f(m22 * force1 - m12 * force2, m11 * force2 - m12 * force1);
    return vec4f(q.zw, acceleration / (m11 * m22 - m12 * m12));
}

fn step(s: State, choice: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let torque = (f32(choice) - 1.0) * p.torque;
    let start = vec4f(s.theta1, s.theta2, s.theta1_dot, s.theta2_dot);
    let k1 = rates(start, torque, p);
    let k2 = rates(start + 0.5 * STEP_SECONDS * k1, torque, p);
    let k3 = rates(start + 0.5 * STEP_SECONDS * k2, torque, p);
    let k4 = rates(start + STEP_SECONDS * k3, torque, p);
    let end = start + STEP_SECONDS / 6.0 * (k1 + 2.0 * k2 + 2.0 * k3 + k4);

    let speeds = clamp(end.zw, -MAX_SPEEDS, MAX_SPEEDS);
    let next = State(wrap_angle(end.x), wrap_angle(end.y), speeds.x, speeds.y);
    return Outcome(next, tip(next).y > p.goal_height);
}

fn observe(s: State, p: Params) -> Observation {
    let upper = direction(s.theta1);
    let lower = direction(s.theta2);
    return Observation(upper.x, upper.y, lower.x, lower.y, s.theta1_dot, s.theta2_dot);
}

fn link(angle: f32) -> vec2f {
    return vec2f(sine(angle), -cosine(angle));
}

fn tip(s: State) -> vec2f {
    return link(s.theta1) + link(s.theta1 + s.theta2);
}

fn measure(s: State, p: Params) -> Signals {
    let end = tip(s);
    return Signals(end.x, end.y);
}

fn draw_world(p: Params) {
    circle(vec2f(0.0), 2.1, GROUND);
    capsule(vec2f(-2.2, p.goal_height), vec2f(2.2, p.goal_height), 0.02, GOAL);
}

fn draw_agent(s: State, p: Params, focus: bool) {
    let joint = link(s.theta1);
    let thickness = select(0.04, 0.08, focus);
    capsule(vec2f(0.0), joint, thickness, BODY);
    capsule(joint, tip(s), thickness, LIMB);
    if focus {
        circle(vec2f(0.0), 0.05, DETAIL);
        circle(joint, 0.05, DETAIL);
    }
}
