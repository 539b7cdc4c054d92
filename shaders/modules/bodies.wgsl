// A tree of capsules joined by motors, in a plane, over flat ground at height 0. It faces right, and
// angles are anticlockwise.
//
// The environment defines `LINKS`, a table `SKELETON` of that many `Link`s, and the parameters
// `gravity`, `wind`, `friction` and `strength`.
//
// Accelerations come from Featherstone's articulated-body algorithm, and motion from semi-implicit
// Euler. Springs and dampers act at the end of a substep, which makes them look like extra inertia.
// That keeps them stable though they are stiff.

const SUBSTEPS = 8u;
const SUBSTEP_SECONDS = 0.005;

// Of each joint's motor, in kg·m² and N·m·s.
const ROTOR_INERTIA = 0.05;
const JOINT_DAMPING = 2.0;

const GROUND_SPRING = Spring(50000.0, 500.0);
const LIMIT_SPRING = Spring(10000.0, 60.0);
// Friction is a damper of at most this many N·s/m, so a foot that grips creeps 1 cm/s under 100 N.
const GRIP = 10000.0;

// Points are measured from the link's own pivot, with every angle at 0. Link 0 is the root, which
// has no joint, and every other comes after its parent.
struct Link {
    parent: u32,
    // Measured from the parent's pivot.
    pivot: vec2f,
    ends: array<vec2f, 2>,
    radius: f32,
    mass: f32,
    // The joint's least and greatest angle.
    limits: vec2f,
    // The motor's greatest torque, in N·m.
    torque: f32,
    role: u32,
}

// `place` and `velocity` are those of the root's pivot. Angle 0 is the root's tilt, and each other
// is relative to the link's parent.
struct Pose {
    place: vec2f,
    velocity: vec2f,
    angles: array<f32, LINKS>,
    rates: array<f32, LINKS>,
}

// Where a link's pivot is and how it moves, in the world's axes. x is measured from the root, so
// that no precision is lost far from the start.
struct Frame {
    place: vec2f,
    velocity: vec2f,
    facing: vec2f,
    spin: f32,
}

// To give a link the acceleration `a`, its joint must supply `inertia * a + bias`. Both are
// (x, y, turning), about the link's pivot and in the world's axes.
struct Load {
    inertia: mat3x3f,
    bias: vec3f,
}

struct Spring {
    stiffness: f32,
    damping: f32,
}

// What a spring does over one substep: it pushes with `force`, less `inertia` times the acceleration
// away from it.
struct Push {
    force: f32,
    inertia: f32,
}

fn quarter_turn(v: vec2f) -> vec2f {
    return vec2f(-v.y, v.x);
}

fn outer_square(v: vec3f) -> mat3x3f {
    return mat3x3f(v * v.x, v * v.y, v * v.z);
}

// For a symmetric matrix, by Cramer's rule.
fn solve(m: mat3x3f, right: vec3f) -> vec3f {
    let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return cofactors * right / dot(m[0], cofactors[0]);
}

// From the pivot to one of the link's points, in the world's axes.
fn arm_to(frame: Frame, point: vec2f) -> vec2f {
    return point.x * frame.facing + point.y * quarter_turn(frame.facing);
}

fn place_of(frame: Frame, point: vec2f) -> vec2f {
    return frame.place + arm_to(frame, point);
}

fn velocity_of(frame: Frame, point: vec2f) -> vec2f {
    return frame.velocity + frame.spin * quarter_turn(arm_to(frame, point));
}

fn centre_of(link: Link) -> vec2f {
    return 0.5 * (link.ends[0] + link.ends[1]);
}

// Of a solid capsule, about its centre.
fn moment_of(link: Link) -> f32 {
    let span = distance(link.ends[0], link.ends[1]);
    let r = link.radius;
    let tube = span * span / 12.0 + r * r / 4.0;
    let caps = 0.4 * r * r + span * span / 4.0 + 0.375 * span * r;
    return link.mass * mix(caps, tube, span / (span + 4.0 * r / 3.0));
}

fn frames_of(pose: Pose) -> array<Frame, LINKS> {
    var frames = array<Frame, LINKS>();
    frames[0] = Frame(vec2f(0.0, pose.place.y), pose.velocity, direction(pose.angles[0]), pose.rates[0]);
    for (var i = 1u; i < LINKS; i++) {
        let link = SKELETON[i];
        let parent = frames[link.parent];
        frames[i] = Frame(
            place_of(parent, link.pivot),
            velocity_of(parent, link.pivot),
            arm_to(parent, direction(pose.angles[i])),
            parent.spin + pose.rates[i],
        );
    }
    return frames;
}

// A spring that never pulls, pressed `depth` in and going deeper at `speed`.
fn press(spring: Spring, depth: f32, speed: f32) -> Push {
    let next_depth = depth + SUBSTEP_SECONDS * speed;
    let force = spring.stiffness * next_depth + spring.damping * speed;
    let inertia = SUBSTEP_SECONDS * (spring.damping + SUBSTEP_SECONDS * spring.stiffness);
    let is_pressed = f32(next_depth > 0.0 && force > 0.0);
    return Push(is_pressed * force, is_pressed * inertia);
}

// The load of a point that feels `force`, and has its own `mass` along each axis.
fn point_load(frame: Frame, point: vec2f, mass: vec2f, force: vec2f) -> Load {
    let arm = arm_to(frame, point);
    let along = vec3f(1.0, 0.0, -arm.y);
    let up = vec3f(0.0, 1.0, arm.x);
    let needed = -frame.spin * frame.spin * mass * arm - force;
    return Load(mass.x * outer_square(along) + mass.y * outer_square(up), needed.x * along + needed.y * up);
}

fn combined(a: Load, b: Load) -> Load {
    return Load(a.inertia + b.inertia, a.bias + b.bias);
}

fn ground_load(frame: Frame, end: vec2f, radius: f32, friction: f32) -> Load {
    let lowest = end - radius * frame.facing.yx;
    let depth = -place_of(frame, lowest).y;
    let velocity = velocity_of(frame, lowest);
    let push = press(GROUND_SPRING, depth, -velocity.y);
    // At an impact `push.force` is far more than the ground will give, so friction goes by the depth.
    let support = clamp(GROUND_SPRING.stiffness * depth, 0.0, push.force);
    let drag = min(GRIP, friction * support / max(abs(velocity.x), 1e-6));
    return point_load(frame, lowest, vec2f(SUBSTEP_SECONDS * drag, push.inertia), vec2f(-drag * velocity.x, push.force));
}

fn link_load(link: Link, frame: Frame, p: Params) -> Load {
    var load = point_load(frame, centre_of(link), vec2f(link.mass), link.mass * vec2f(p.wind, -p.gravity));
    load.inertia[2].z += moment_of(link);
    load = combined(load, ground_load(frame, link.ends[0], link.radius, p.friction));
    return combined(load, ground_load(frame, link.ends[1], link.radius, p.friction));
}

// The torque of a joint's motor, damping and limits together.
fn joint_push(link: Link, angle: f32, rate: f32, drive: f32) -> Push {
    let low = press(LIMIT_SPRING, link.limits.x - angle, -rate);
    let high = press(LIMIT_SPRING, angle - link.limits.y, rate);
    return Push(
        drive * link.torque - JOINT_DAMPING * rate + low.force - high.force,
        ROTOR_INERTIA + SUBSTEP_SECONDS * JOINT_DAMPING + low.inertia + high.inertia,
    );
}

// A child's pivot has the acceleration `lever * a + whirl` when its parent has `a`.
struct Mount {
    lever: mat3x3f,
    whirl: vec3f,
}

fn mount_on(parent: Frame, pivot: vec2f) -> Mount {
    let arm = arm_to(parent, pivot);
    let lever = mat3x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(quarter_turn(arm), 1.0));
    return Mount(lever, vec3f(-parent.spin * parent.spin * arm, 0.0));
}

// The pass from the leaves to the root.
struct Sweep {
    pose: Pose,
    frames: array<Frame, LINKS>,
    drives: array<f32, LINKS>,
    // What each link's children have handed it.
    loads: array<Load, LINKS>,
    // A joint's acceleration is `w - dot(xyz, a)`, where `a` is that of its mount.
    responses: array<vec4f, LINKS>,
}

// Link `i`, if there is one, hands its parent the load that its joint does not give way to.
fn hand_in(sweep: ptr<function, Sweep>, i: u32, p: Params) {
    if i >= LINKS {
        return;
    }
    let link = SKELETON[i];
    let load = combined((*sweep).loads[i], link_load(link, (*sweep).frames[i], p));
    let push = joint_push(link, (*sweep).pose.angles[i], (*sweep).pose.rates[i], p.strength * (*sweep).drives[i]);
    let coupling = load.inertia[2];
    let give = 1.0 / (coupling.z + push.inertia);
    let response = give * vec4f(coupling, push.force - load.bias.z);
    (*sweep).responses[i] = response;

    let mount = mount_on((*sweep).frames[link.parent], link.pivot);
    let inertia = load.inertia - give * outer_square(coupling);
    let bias = load.bias + inertia * mount.whirl + response.w * coupling;
    let handed = Load(transpose(mount.lever) * inertia * mount.lever, bias * mount.lever);
    (*sweep).loads[link.parent] = combined((*sweep).loads[link.parent], handed);
}

fn substep(pose: Pose, drives: array<f32, LINKS>, p: Params) -> Pose {
    let frames = frames_of(pose);
    var sweep = Sweep(pose, frames, drives, array<Load, LINKS>(), array<vec4f, LINKS>());
    for (var i = LINKS - 1u; i > 6u; i--) {
        hand_in(&sweep, i, p);
    }
    // Written out, since a software adapter will not unroll so long a loop, and then indexes slowly.
    hand_in(&sweep, 6u, p);
    hand_in(&sweep, 5u, p);
    hand_in(&sweep, 4u, p);
    hand_in(&sweep, 3u, p);
    hand_in(&sweep, 2u, p);
    hand_in(&sweep, 1u, p);

    // Nothing holds the root, which settles its acceleration, and from there out every other.
    let whole = combined(sweep.loads[0], link_load(SKELETON[0], frames[0], p));
    var accelerations = array<vec3f, LINKS>();
    accelerations[0] = solve(whole.inertia, -whole.bias);
    var next = pose;
    next.velocity += SUBSTEP_SECONDS * accelerations[0].xy;
    next.place += SUBSTEP_SECONDS * next.velocity;
    next.rates[0] += SUBSTEP_SECONDS * accelerations[0].z;
    next.angles[0] += SUBSTEP_SECONDS * next.rates[0];
    for (var i = 1u; i < LINKS; i++) {
        let link = SKELETON[i];
        let mount = mount_on(frames[link.parent], link.pivot);
        let carried = mount.lever * accelerations[link.parent] + mount.whirl;
        let turning = sweep.responses[i].w - dot(sweep.responses[i].xyz, carried);
        accelerations[i] = carried + vec3f(0.0, 0.0, turning);
        next.rates[i] += SUBSTEP_SECONDS * turning;
        next.angles[i] += SUBSTEP_SECONDS * next.rates[i];
    }
    return next;
}

// One step on, with each link's motor at a share of its torque from -1 to 1. The root's is 0.
fn advance(pose: Pose, drives: array<f32, LINKS>, p: Params) -> Pose {
    var next = pose;
    for (var i = 0u; i < rolled(SUBSTEPS); i++) {
        next = substep(next, drives, p);
    }
    return next;
}

fn effort_of(drives: array<f32, LINKS>) -> f32 {
    var sum = 0.0;
    for (var i = 1u; i < LINKS; i++) {
        sum += drives[i] * drives[i];
    }
    return sum / f32(LINKS - 1u);
}

// Kinetic and gravitational, in joules.
fn energy_of(pose: Pose, gravity: f32) -> f32 {
    let frames = frames_of(pose);
    var energy = 0.0;
    for (var i = 0u; i < LINKS; i++) {
        let link = SKELETON[i];
        let frame = frames[i];
        let velocity = velocity_of(frame, centre_of(link));
        let rotor = select(0.0, ROTOR_INERTIA * pose.rates[i] * pose.rates[i], i > 0u);
        energy += 0.5 * (link.mass * dot(velocity, velocity) + moment_of(link) * frame.spin * frame.spin + rotor);
        energy += link.mass * gravity * place_of(frame, centre_of(link)).y;
    }
    return energy;
}

// The height of a link's lowest point, which is negative while it presses on the ground.
fn clearance_of(link: Link, frame: Frame) -> f32 {
    return min(place_of(frame, link.ends[0]).y, place_of(frame, link.ends[1]).y) - link.radius;
}

// At rest at x = 0, just touching the ground, with each angle within `spread` of the one given.
fn standing(angles: array<f32, LINKS>, spread: f32, rng: ptr<function, Rng>) -> Pose {
    var pose = Pose();
    for (var i = 0u; i < LINKS; i++) {
        pose.angles[i] = angles[i] + random_between(rng, -spread, spread);
    }
    let frames = frames_of(pose);
    for (var i = 0u; i < LINKS; i++) {
        pose.place.y = max(pose.place.y, -clearance_of(SKELETON[i], frames[i]));
    }
    return pose;
}

// The picture holds this many metres of ground, with the start in the middle. A body that leaves
// by one side comes back by the other.
const STRETCH = 8.0;
const MARKS = 9u;

fn draw_ground() {
    box(vec2f(0.0, -20.0), vec2f(40.0, 20.0), 0.0, GROUND);
    box(vec2f(0.0, -0.07), vec2f(0.5 * STRETCH + 0.6, 0.07), 0.0, SURFACE);
    for (var mark = 0u; mark < rolled(MARKS); mark++) {
        let x = STRETCH * (f32(mark) / f32(MARKS - 1u) - 0.5);
        capsule(vec2f(x, -0.035), vec2f(x, -0.105), 0.014, MARKING);
    }
    capsule(vec2f(0.0), vec2f(0.0, 1.85), 0.012, STRUCTURE);
    polygon(vec2f(0.0, 1.85), vec2f(0.0, 1.63), vec2f(0.34, 1.74), vec2f(0.34, 1.74), 0.012, GOAL);
}

// The strokes of a seven-segment figure, as pairs of points, and a bit for each that a digit shows.
const STROKES = array(
    vec4f(0.0, 2.0, 1.0, 2.0),
    vec4f(1.0, 2.0, 1.0, 1.0),
    vec4f(1.0, 1.0, 1.0, 0.0),
    vec4f(0.0, 0.0, 1.0, 0.0),
    vec4f(0.0, 1.0, 0.0, 0.0),
    vec4f(0.0, 2.0, 0.0, 1.0),
    vec4f(0.0, 1.0, 1.0, 1.0),
);
const DIGITS = array(0x3fu, 0x06u, 0x5bu, 0x4fu, 0x66u, 0x6du, 0x7du, 0x07u, 0x7fu, 0x6fu);
const MINUS = 0x40u;
const HALF_AN_M = 0x54u;

fn draw_figure(strokes: u32, corner: vec2f, size: f32) {
    for (var i = 0u; i < rolled(7u); i++) {
        if ((strokes >> i) & 1u) == 1u {
            capsule(corner + size * STROKES[i].xy, corner + size * STROKES[i].zw, 0.016, STRUCTURE);
        }
    }
}

// Whole metres from the start, since the picture alone cannot tell one pass from the next.
fn draw_distance(x: f32) {
    let corner = vec2f(0.5 * STRETCH - 0.2, 2.0);
    var rest = u32(min(abs(x), 999.0));
    var sign_strokes = select(0u, MINUS, x <= -1.0);
    for (var column = 0u; column < rolled(4u); column++) {
        let is_digit = column == 0u || rest > 0u;
        draw_figure(select(sign_strokes, DIGITS[rest % 10u], is_digit), corner - vec2f(0.26 + 0.21 * f32(column), 0.0), 0.12);
        sign_strokes = select(0u, sign_strokes, is_digit);
        rest /= 10u;
    }
    for (var arch = 0u; arch < rolled(2u); arch++) {
        draw_figure(HALF_AN_M, corner + vec2f(0.11 * f32(arch), 0.0), 0.11);
    }
}

// Takes `LINKS + 1` slots in a crowd.
fn draw_body(pose: Pose, focus: bool) {
    let passes = floor(pose.place.x / STRETCH + 0.5);
    var frames = frames_of(pose);
    for (var i = 0u; i < LINKS; i++) {
        frames[i].place.x += pose.place.x - passes * STRETCH;
    }
    if focus {
        draw_distance(pose.place.x);
    }
    // Only drawings of like shapes glide, so this hidden dot keeps a body from sweeping back across the picture.
    if fract(0.5 * passes) > 0.25 {
        circle(frames[0].place, 0.001, DETAIL);
    }
    // The root comes last, to cover the joints that hang from it.
    for (var i = 1u; i <= LINKS; i++) {
        let link = SKELETON[i % LINKS];
        let frame = frames[i % LINKS];
        capsule(place_of(frame, link.ends[0]), place_of(frame, link.ends[1]), link.radius, link.role);
    }
    if focus {
        for (var i = 1u; i < LINKS; i++) {
            circle(frames[i].place, 0.45 * SKELETON[i].radius, BODY);
        }
        let root = SKELETON[0];
        let eye = root.ends[1] + vec2f(0.25 * root.radius, 0.0);
        capsule(place_of(frames[0], eye), place_of(frames[0], eye + vec2f(0.55 * root.radius, 0.0)), 0.3 * root.radius, LIMB);
    }
}
