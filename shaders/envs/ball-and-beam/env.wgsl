// A solid ball that rolls without slipping on a beam, which a servo tilts about its middle. The servo
// is a first-order lag with a limit on its speed. Semi-implicit Euler, in five parts of a step.

const PARTS = 5u;
const PART_SECONDS = 0.01;
const END = 0.5;
// The rest of the force goes into the ball's spin.
const ROLLING = 5.0 / 7.0;
const BALL_RADIUS = 0.03;
const BEAM_RADIUS = 0.01;
const FLOOR = -0.3;
const SERVO = vec2f(0.33, -0.24);
const HORN = 0.11;

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State(random_between(rng, -0.35, 0.35), random_between(rng, -0.1, 0.1), 0.0);
}

fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    var next = s;
    for (var part = 0u; part < PARTS; part++) {
        let turning = clamp((a.tilt - next.angle) / p.servo_lag, -p.servo_speed, p.servo_speed);
        next.angle += PART_SECONDS * turning;
        let free = next.x_dot + PART_SECONDS * ROLLING * (p.gravity * sine(next.angle) + next.x * turning * turning);
        // Resistance can stop the ball, but never turn it back.
        let resistance = PART_SECONDS * ROLLING * p.rolling_resistance * p.gravity;
        next.x_dot = free - clamp(free, -resistance, resistance);
        next.x += PART_SECONDS * next.x_dot;
    }
    let has_fallen = abs(next.x) > END;
    next.x = clamp(next.x, -END, END);
    return Outcome(next, has_fallen);
}

fn observe(s: State, p: Params) -> Observation {
    return Observation(s.x, s.angle);
}

fn measure(s: State, p: Params) -> Signals {
    return Signals(f32(abs(s.x) < p.tolerance));
}

fn draw_world(p: Params) {
    box(vec2f(0.0, FLOOR - 5.0), vec2f(10.0, 5.0), 0.0, GROUND);
    let apex = vec2f(0.0, -0.01);
    polygon(vec2f(-0.06, FLOOR + 0.008), vec2f(0.06, FLOOR + 0.008), apex, apex, 0.008, STRUCTURE);
    box(SERVO - vec2f(0.0, 0.01), vec2f(0.06, 0.05), 0.0, STRUCTURE);
    let tip = vec2f(0.0, 0.11);
    polygon(tip + vec2f(0.018, 0.03), tip + vec2f(-0.018, 0.03), tip, tip, 0.003, GOAL);
}

// A point that is this far along the beam and above it.
fn on_beam(s: State, along: f32, above: f32) -> vec2f {
    return rotate(vec2f(along, above), -s.angle);
}

fn draw_agent(s: State, p: Params, focus: bool) {
    let ball = on_beam(s, s.x, BEAM_RADIUS + BALL_RADIUS);
    capsule(on_beam(s, -END, 0.0), on_beam(s, END, 0.0), select(0.003, BEAM_RADIUS, focus), LIMB);
    circle(ball, BALL_RADIUS, BODY);
    if focus {
        // The horn's end rises and falls with the point of the beam that its rod holds.
        let joint = on_beam(s, SERVO.x + HORN, 0.0);
        let crank = SERVO + vec2f(sqrt(max(HORN * HORN - joint.y * joint.y, 0.0)), joint.y);
        capsule(crank, joint, 0.004, LIMB);
        capsule(SERVO, crank, 0.009, LIMB);
        circle(SERVO, 0.006, DETAIL);
        circle(vec2f(0.0), 0.006, DETAIL);
        circle(ball + 0.6 * BALL_RADIUS * direction(-s.x / BALL_RADIUS - s.angle), 0.006, DETAIL);
        for (var side = -1.0; side < 2.0; side += 2.0) {
            let edge = side * p.tolerance;
            capsule(on_beam(s, edge, -0.006), on_beam(s, edge, 0.006), 0.002, DETAIL);
        }
    }
}
