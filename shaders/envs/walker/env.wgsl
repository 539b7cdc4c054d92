// A torso on two legs, each with motors at the hip, knee and ankle. `bodies.wgsl` moves it.

const LINKS = 7u;
const LEFT_FOOT = 3u;
const RIGHT_FOOT = 6u;
const SKELETON = array(
    // Parent, pivot, ends, radius, mass, limits, torque and role.
    Link(0u, vec2f(0.0), array(vec2f(0.0, 0.06), vec2f(0.0, 0.42)), 0.14, 10.0, vec2f(0.0), 0.0, BODY),
    // The left leg is the further one.
    Link(0u, vec2f(0.0), array(vec2f(0.0), vec2f(0.0, -0.4)), 0.065, 3.0, vec2f(-0.8, 1.4), 50.0, DETAIL),
    Link(1u, vec2f(0.0, -0.4), array(vec2f(0.0), vec2f(0.0, -0.4)), 0.05, 2.0, vec2f(-2.2, 0.0), 50.0, DETAIL),
    Link(2u, vec2f(0.0, -0.4), array(vec2f(-0.06, -0.03), vec2f(0.16, -0.03)), 0.04, 1.0, vec2f(-0.7, 0.6), 25.0, DETAIL),
    Link(0u, vec2f(0.0), array(vec2f(0.0), vec2f(0.0, -0.4)), 0.065, 3.0, vec2f(-0.8, 1.4), 50.0, LIMB),
    Link(4u, vec2f(0.0, -0.4), array(vec2f(0.0), vec2f(0.0, -0.4)), 0.05, 2.0, vec2f(-2.2, 0.0), 50.0, LIMB),
    Link(5u, vec2f(0.0, -0.4), array(vec2f(-0.06, -0.03), vec2f(0.16, -0.03)), 0.04, 1.0, vec2f(-0.7, 0.6), 25.0, LIMB),
);

fn pose_of(s: State) -> Pose {
    return Pose(
        vec2f(s.x, s.height),
        vec2f(s.speed, s.climb),
        array(s.tilt, s.left_hip, s.left_knee, s.left_ankle, s.right_hip, s.right_knee, s.right_ankle),
        array(
            s.tilt_rate,
            s.left_hip_rate, s.left_knee_rate, s.left_ankle_rate,
            s.right_hip_rate, s.right_knee_rate, s.right_ankle_rate,
        ),
    );
}

fn state_of(pose: Pose, effort: f32) -> State {
    let angles = pose.angles;
    let rates = pose.rates;
    return State(
        pose.place.x, pose.place.y, angles[0], angles[1], angles[2], angles[3], angles[4], angles[5], angles[6],
        pose.velocity.x, pose.velocity.y, rates[0], rates[1], rates[2], rates[3], rates[4], rates[5], rates[6],
        effort,
    );
}

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return state_of(standing(array(0.0, 0.15, -0.3, 0.15, 0.15, -0.3, 0.15), 0.1, rng), 0.0);
}

fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let drives = array(
        0.0,
        a.left_hip_motor, a.left_knee_motor, a.left_ankle_motor,
        a.right_hip_motor, a.right_knee_motor, a.right_ankle_motor,
    );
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
    let signals = measure(s, p);
    seen.left_down = signals.left_down;
    seen.right_down = signals.right_down;
    return seen;
}

fn measure(s: State, p: Params) -> Signals {
    let pose = pose_of(s);
    let frames = frames_of(pose);
    let left = clearance_of(SKELETON[LEFT_FOOT], frames[LEFT_FOOT]);
    let right = clearance_of(SKELETON[RIGHT_FOOT], frames[RIGHT_FOOT]);
    return Signals(
        f32(left <= 0.0),
        f32(right <= 0.0),
        max(left, 0.0),
        max(right, 0.0),
        frames[LEFT_FOOT].place.x,
        frames[RIGHT_FOOT].place.x,
        energy_of(pose, p.gravity),
    );
}

fn draw_world(p: Params) {
    draw_ground();
}

fn draw_agent(s: State, p: Params, focus: bool) {
    draw_body(pose_of(s), focus);
}
