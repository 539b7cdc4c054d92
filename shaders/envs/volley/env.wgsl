// Slime volleyball, with the sizes, speeds and order of events of Ha's `slimevolleygym` (2020).

const SECONDS = 1.0 / 30.0;
const GRAVITY = 29.4;
const FLOOR = 1.5;
const WALL = 24.0;
const NET_TOP = vec2f(0.0, 3.5);
const NET_RADIUS = 0.5;
const SLIME_RADIUS = 1.5;
const RUN_SPEED = 17.5;
const JUMP_SPEED = 13.5;
const BALL_RADIUS = 0.5;
const BALL_TOP_SPEED = 22.5;
const SERVE_STEPS = 30.0;
const POINTS = 5u;
// A ball is moved out of what it has hit by whole numbers of this length.
const NUDGE = 0.1;
// The gap that is left between a ball and a flat side that it has hit.
const CLEARANCE = NUDGE * SECONDS;

struct Body {
    place: vec2f,
    velocity: vec2f,
}

fn side_of(agent: u32) -> f32 {
    return select(1.0, -1.0, agent == 1u);
}

// Turns the first seat's point of view into this agent's, or back.
fn mirrored(body: Body, agent: u32) -> Body {
    let flip = vec2f(side_of(agent), 1.0);
    return Body(flip * body.place, flip * body.velocity);
}

fn slime_of(s: State, agent: u32) -> Body {
    let first = vec4f(s.slime_x[0], s.slime_y[0], s.slime_vx[0], s.slime_vy[0]);
    let second = vec4f(s.slime_x[1], s.slime_y[1], s.slime_vx[1], s.slime_vy[1]);
    let own = select(first, second, agent == 1u);
    return Body(own.xy, own.zw);
}

fn ball_of(s: State, agent: u32) -> Body {
    return mirrored(Body(vec2f(s.ball_x, s.ball_y), vec2f(s.ball_vx, s.ball_vy)), agent);
}

fn state_of(first: Body, second: Body, ball: Body) -> State {
    var s = State();
    s.slime_x = array(first.place.x, second.place.x);
    s.slime_y = array(first.place.y, second.place.y);
    s.slime_vx = array(first.velocity.x, second.velocity.x);
    s.slime_vy = array(first.velocity.y, second.velocity.y);
    s.ball_x = ball.place.x;
    s.ball_y = ball.place.y;
    s.ball_vx = ball.velocity.x;
    s.ball_vy = ball.velocity.y;
    return s;
}

fn serve(rng: ptr<function, Rng>) -> Body {
    return Body(vec2f(0.0, 12.0), mix(vec2f(-20.0, 10.0), vec2f(20.0, 25.0), random4(rng).xy));
}

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    let slime = Body(vec2f(0.5 * WALL, FLOOR), vec2f(0.0));
    var s = state_of(slime, slime, serve(rng));
    s.wait = SERVE_STEPS;
    return s;
}

// A slime steers in the air too, but jumps only from the floor.
fn moved(slime: Body, choice: Action) -> Body {
    let run = RUN_SPEED * (f32(choice >= 4u) - f32(choice == 1u || choice == 2u));
    let leap = JUMP_SPEED * f32(choice >= 2u && choice <= 4u);
    let velocity = vec2f(run, select(slime.velocity.y - GRAVITY * SECONDS, leap, slime.place.y <= FLOOR + CLEARANCE));
    let wanted = slime.place + velocity * SECONDS;
    let low = vec2f(NET_RADIUS + SLIME_RADIUS, FLOOR);
    let high = vec2f(WALL - SLIME_RADIUS, WALL);
    return Body(clamp(wanted, low, high), select(velocity, vec2f(0.0), (wanted <= low) | (wanted >= high)));
}

fn flown(ball: Body) -> Body {
    let falling = ball.velocity - vec2f(0.0, GRAVITY * SECONDS);
    let velocity = falling * (BALL_TOP_SPEED / max(length(falling), BALL_TOP_SPEED));
    return Body(ball.place + velocity * SECONDS, velocity);
}

fn touches(ball: Body, other: Body, radius: f32) -> bool {
    return distance(ball.place, other.place) < BALL_RADIUS + radius;
}

// The other body is a disc, which the ball does not move.
fn off_disc(ball: Body, other: Body, radius: f32) -> Body {
    if !touches(ball, other, radius) {
        return ball;
    }
    let apart = distance(ball.place, other.place);
    let normal = select(vec2f(0.0, 1.0), (ball.place - other.place) / apart, apart > 0.0);
    let lift = NUDGE * ceil((BALL_RADIUS + radius - apart) / NUDGE);
    return Body(ball.place + lift * normal, other.velocity + reflect(ball.velocity - other.velocity, normal));
}

fn turned_back(ball: Body, x: f32) -> Body {
    return Body(vec2f(x, ball.place.y), vec2f(-ball.velocity.x, ball.velocity.y));
}

// The walls and the net. `before` is the ball's x before it moved.
fn off_court(flying: Body, before: f32) -> Body {
    var ball = off_disc(flying, Body(NET_TOP, vec2f(0.0)), NET_RADIUS);
    let side = sign(before);
    let nearest = NET_RADIUS + BALL_RADIUS;
    if abs(ball.place.x) >= WALL - BALL_RADIUS {
        ball = turned_back(ball, side * (WALL - BALL_RADIUS - CLEARANCE));
    } else if ball.place.y <= NET_TOP.y && abs(before) > nearest && side * ball.place.x <= nearest {
        ball = turned_back(ball, side * (nearest + CLEARANCE));
    }
    return ball;
}

// The x at which the ball comes down to a slime's head if no slime touches it. No ball stays up for 64 steps.
fn landing_of(flying: Body) -> f32 {
    var ball = flying;
    for (var ahead = 0u; ahead < rolled(64u); ahead++) {
        if ball.velocity.y < 0.0 && ball.place.y < FLOOR + SLIME_RADIUS + 2.0 * BALL_RADIUS {
            break;
        }
        ball = off_court(flown(ball), ball.place.x);
    }
    return ball.place.x;
}

fn step(s: State, a: array<Action, AGENTS>, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let first = moved(slime_of(s, 0u), a[0]);
    let second = moved(slime_of(s, 1u), a[1]);
    var ball = ball_of(s, 0u);
    if s.wait <= 0.0 {
        ball = flown(ball);
    }
    // The net keeps the slimes so far apart that only the nearer can reach the ball.
    var nearer = first;
    if ball.place.x < 0.0 {
        nearer = mirrored(second, 1u);
    }
    let struck = f32(touches(ball, nearer, SLIME_RADIUS)) * sign(nearer.place.x);
    ball = off_court(off_disc(ball, nearer, SLIME_RADIUS), s.ball_x);

    let crossed = f32(s.ball_x * ball.place.x < 0.0) * sign(s.ball_x);
    var landed = 0.0;
    if ball.place.y <= FLOOR + BALL_RADIUS {
        landed = select(-1.0, 1.0, ball.place.x > 0.0);
        ball = serve(rng);
    }
    var next = state_of(first, second, ball);
    next.wait = select(max(s.wait - 1.0, 0.0), SERVE_STEPS, landed != 0.0);
    next.lost = array(s.lost[0] + f32(landed > 0.0), s.lost[1] + f32(landed < 0.0));
    // Only a slime or a serve changes where the ball will land.
    next.forecast = s.forecast;
    if struck != 0.0 || s.wait == SERVE_STEPS || landed != 0.0 {
        next.forecast = landing_of(ball);
    }
    next.landed = landed;
    next.crossed = crossed;
    next.struck = struck;
    return Outcome(next, max(next.lost[0], next.lost[1]) >= f32(POINTS));
}

fn in_tens(body: Body) -> vec4f {
    return 0.1 * vec4f(body.place, body.velocity);
}

fn observe(s: State, agent: u32, p: Params) -> Observation {
    let own = in_tens(slime_of(s, agent));
    let ball = in_tens(ball_of(s, agent));
    let other = in_tens(slime_of(s, 1u - agent));
    return Observation(own.x, own.y, own.z, own.w, ball.x, ball.y, ball.z, ball.w, other.x, other.y, other.z, other.w);
}

fn measure(s: State, agent: u32, p: Params) -> Signals {
    let side = side_of(agent);
    let depth = slime_of(s, agent).place.x;
    let landing = side * s.forecast;
    let gap = select(0.0, max(abs(depth - landing) - SLIME_RADIUS, 0.0), landing > 0.0);
    return Signals(-side * s.landed, f32(s.struck == side), f32(s.crossed == side), depth, gap);
}

fn advise(s: State, agent: u32, p: Params, rng: ptr<function, Rng>) -> Advice {
    return Advice(0.1 * side_of(agent) * s.forecast);
}

fn draw_world(p: Params) {
    box(vec2f(0.0, FLOOR - 1.0), vec2f(WALL + 0.5, 1.0), 0.0, GROUND);
    capsule(vec2f(-WALL - 0.25, FLOOR), vec2f(-WALL - 0.25, 23.0), 0.25, STRUCTURE);
    capsule(vec2f(WALL + 0.25, FLOOR), vec2f(WALL + 0.25, 23.0), 0.25, STRUCTURE);
    box(vec2f(0.0, 0.5 * (FLOOR + NET_TOP.y)), vec2f(NET_RADIUS, 0.5 * (NET_TOP.y - FLOOR)), 0.0, STRUCTURE);
    circle(NET_TOP, NET_RADIUS, STRUCTURE);
}

// Half a disc, as four wedges, and an eye that follows the ball.
fn draw_slime(base: vec2f, ball: vec2f, role: u32) {
    let rounding = 0.15;
    let middle = base + vec2f(0.0, rounding);
    let size = SLIME_RADIUS - vec2f(rounding, 1.5 * rounding);
    for (var wedge = 0u; wedge < rolled(4u); wedge++) {
        let angles = PI / 8.0 * (2.0 * f32(wedge) + vec3f(0.0, 1.0, 2.0));
        polygon(middle, middle + size * direction(angles.x), middle + size * direction(angles.y), middle + size * direction(angles.z), rounding, role);
    }
    let eye = base + vec2f(-0.6 * sign(base.x), 0.8);
    circle(eye, 0.38, DETAIL);
    circle(eye + 0.15 * (ball - eye) / max(distance(ball, eye), 0.1), 0.17, LIMB);
}

// The agent is always on the right, so that its keys go the same way from either seat.
fn draw_agent(s: State, agent: u32, p: Params, focus: bool) {
    let own = slime_of(s, agent).place;
    let ball = ball_of(s, agent).place;
    if !focus {
        circle(own + vec2f(0.0, 0.5 * SLIME_RADIUS), 0.5 * SLIME_RADIUS, BODY);
        circle(ball, 0.5 * BALL_RADIUS, LIMB);
        return;
    }
    let lost = select(vec2f(s.lost[0], s.lost[1]), vec2f(s.lost[1], s.lost[0]), agent == 1u);
    // Under each slime are the points that it can still lose.
    for (var point = 0u; point < rolled(POINTS); point++) {
        let x = WALL - 1.0 - 1.5 * f32(point);
        let is_left = f32(point) + lost < vec2f(f32(POINTS));
        circle(vec2f(x, 0.5), select(0.15, 0.5, is_left.x), select(STRUCTURE, PICKUP, is_left.x));
        circle(vec2f(-x, 0.5), select(0.15, 0.5, is_left.y), select(STRUCTURE, PICKUP, is_left.y));
    }
    draw_slime(own, ball, BODY);
    draw_slime(mirrored(slime_of(s, 1u - agent), 1u).place, ball, DETAIL);
    circle(ball, BALL_RADIUS, LIMB);
}
