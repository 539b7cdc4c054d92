// A torso on one leg, with motors at the hip, knee and ankle. `bodies.wgsl` moves it.

const LINKS = 4u;
const FOOT = 3u;
const SKELETON = array(
    // Parent, pivot, ends, radius, mass, limits, torque and role.
    Link(0u, vec2f(0.0), array(vec2f(0.0, 0.06), vec2f(0.0, 0.42)), 0.14, 10.0, vec2f(0.0), 0.0, BODY),
    Link(0u, vec2f(0.0), array(vec2f(0.0), vec2f(0.0, -0.4)), 0.065, 3.0, vec2f(-0.6, 1.6), 60.0, LIMB),
    Link(1u, vec2f(0.0, -0.4), array(vec2f(0.0), vec2f(0.0, -0.4)), 0.05, 2.0, vec2f(-2.2, 0.0), 80.0, LIMB),
    Link(2u, vec2f(0.0, -0.4), array(vec2f(-0.1, -0.03), vec2f(0.2, -0.03)), 0.04, 1.0, vec2f(-0.8, 0.8), 50.0, LIMB),
);

fn pose_of(s: State) -> Pose {
    return Pose(
        vec2f(s.x, s.height),
        vec2f(s.speed, s.climb),
        array(s.tilt, s.hip, s.knee, s.ankle),
        array(s.tilt_rate, s.hip_rate, s.knee_rate, s.ankle_rate),
    );
}

fn state_of(pose: Pose, effort: f32) -> State {
    let angles = pose.angles;
    let rates = pose.rates;
    return State(
        pose.place.x, pose.place.y, angles[0], angles[1], angles[2], angles[3],
        pose.velocity.x, pose.velocity.y, rates[0], rates[1], rates[2], rates[3],
        effort,
    );
}

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return state_of(standing(array(0.0, 0.2, -0.4, 0.2), 0.05, rng), 0.0);
}

fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let drives = array(0.0, a.hip_motor, a.knee_motor, a.ankle_motor);
    let next = state_of(advance(pose_of(s), drives, p), effort_of(drives));
    return Outcome(next, next.height < p.min_height || abs(wrap_angle(next.tilt)) > p.max_tilt);
}

fn observe(s: State, p: Params) -> Observation {
    let pose = pose_of(s);
    var seen = Observation();
    seen.height = clamp(s.height, 0.0, 2.0);
    seen.tilt = wrap_angle(s.tilt);
    seen.speed = clamp(s.speed, -10.0, 10.0);
    seen.climb = clamp(s.climb, -10.0, 10.0);
    seen.tilt_rate = clamp(s.tilt_rate, -20.0, 20.0);
    for (var i = 1u; i < LINKS; i++) {
        seen.angle[i - 1u] = pose.angles[i];
        seen.rate[i - 1u] = clamp(pose.rates[i], -20.0, 20.0);
    }
    seen.foot_down = measure(s, p).foot_down;
    return seen;
}

fn measure(s: State, p: Params) -> Signals {
    let pose = pose_of(s);
    let foot = frames_of(pose)[FOOT];
    let clearance = clearance_of(SKELETON[FOOT], foot);
    return Signals(f32(clearance <= 0.0), max(clearance, 0.0), foot.place.x, energy_of(pose, p.gravity));
}

fn draw_world(p: Params) {
    draw_ground();
}

fn draw_agent(s: State, p: Params, focus: bool) {
    draw_body(pose_of(s), focus);
}
