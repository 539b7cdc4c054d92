// The cooperative navigation of Lowe and others (2017), with the figures of `simple_spread_v4` in `mpe2`.

const SECONDS = 0.1;
const RADIUS = 0.15;
// An acceleration, in m/s².
const PUSH = 5.0;
// The share of its velocity that an agent keeps in a step.
const GLIDE = 0.75;
// The acceleration for each metre of overlap, and the length over which a contact sets in.
const STIFFNESS = 100.0;
const SOFTNESS = 0.001;
const COVERING_DISTANCE = 0.1;

// Three places, with one in each part of the vectors.
struct Places {
    x: vec3f,
    y: vec3f,
}

fn packed(three: array<f32, 3>) -> vec3f {
    return vec3f(three[0], three[1], three[2]);
}

fn unpacked(three: vec3f) -> array<f32, 3> {
    return array(three.x, three.y, three.z);
}

fn agents_of(s: State) -> Places {
    return Places(packed(s.x), packed(s.y));
}

fn landmarks_of(s: State) -> Places {
    return Places(packed(s.landmark_x), packed(s.landmark_y));
}

fn one_of(all: Places, index: u32) -> vec2f {
    let is_it = vec3f(vec3u(index) == vec3u(0u, 1u, 2u));
    return vec2f(dot(all.x, is_it), dot(all.y, is_it));
}

// From one place to each of three.
fn distances(place: vec2f, all: Places) -> vec3f {
    let x = all.x - place.x;
    let y = all.y - place.y;
    return sqrt(x * x + y * y);
}

fn scattered(rng: ptr<function, Rng>) -> array<f32, 3> {
    return unpacked(2.0 * random4(rng).xyz - 1.0);
}

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    let still = array(0.0, 0.0, 0.0);
    return State(scattered(rng), scattered(rng), still, still, scattered(rng), scattered(rng));
}

fn step(s: State, a: array<Action, AGENTS>, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let at = agents_of(s);
    // Each part is an agent's contact with the one in the next seat, which pushes that one back.
    let x = at.x - at.x.yzx;
    let y = at.y - at.y.yzx;
    let apart = sqrt(x * x + y * y);
    let overlap = 2.0 * RADIUS - apart;
    let softened = max(overlap, vec3f(0.0)) + SOFTNESS * log(1.0 + exp(-min(abs(overlap) / SOFTNESS, vec3f(30.0))));
    let repulsion = STIFFNESS * softened / max(apart, vec3f(1e-9));

    let choices = vec3u(a[0], a[1], a[2]);
    let ax = PUSH * (vec3f(choices == vec3u(2u)) - vec3f(choices == vec3u(1u))) + repulsion * x - (repulsion * x).zxy;
    let ay = PUSH * (vec3f(choices == vec3u(4u)) - vec3f(choices == vec3u(3u))) + repulsion * y - (repulsion * y).zxy;
    // Agents move by their old velocity, so a push shows in the position a step later.
    var next = s;
    next.x = unpacked(at.x + SECONDS * packed(s.vx));
    next.y = unpacked(at.y + SECONDS * packed(s.vy));
    next.vx = unpacked(GLIDE * packed(s.vx) + SECONDS * ax);
    next.vy = unpacked(GLIDE * packed(s.vy) + SECONDS * ay);
    return Outcome(next, false);
}

fn velocity_of(s: State, agent: u32) -> vec2f {
    return one_of(Places(packed(s.vx), packed(s.vy)), agent);
}

fn observe(s: State, agent: u32, p: Params) -> Observation {
    let own = one_of(agents_of(s), agent);
    let velocity = velocity_of(s, agent);
    let x = packed(s.landmark_x) - own.x;
    let y = packed(s.landmark_y) - own.y;
    let first = one_of(agents_of(s), u32(agent == 0u)) - own;
    let second = one_of(agents_of(s), 2u - u32(agent == 2u)) - own;
    let landmarks = array(x.x, y.x, x.y, y.y, x.z, y.z);
    return Observation(velocity.x, velocity.y, own.x, own.y, landmarks, array(first.x, first.y, second.x, second.y), array<f32, 4>());
}

// From each landmark to its nearest agent.
fn gaps(s: State) -> vec3f {
    let agents = agents_of(s);
    let landmarks = landmarks_of(s);
    return min(distances(one_of(agents, 0u), landmarks), min(distances(one_of(agents, 1u), landmarks), distances(one_of(agents, 2u), landmarks)));
}

// From the agent to its landmark, when they are shared out for the least distance in all.
fn to_own_landmark(s: State, agent: u32) -> vec2f {
    let landmarks = landmarks_of(s);
    let own = one_of(agents_of(s), agent);
    let second = distances(one_of(agents_of(s), (agent + 1u) % AGENTS), landmarks);
    let third = distances(one_of(agents_of(s), (agent + 2u) % AGENTS), landmarks);
    // Whichever it takes, the others share the two that are left in the better of two ways.
    let totals = distances(own, landmarks) + min(second.yzx + third.zxy, second.zxy + third.yzx);
    let best = select(select(2u, 1u, totals.y <= totals.z), 0u, totals.x <= min(totals.y, totals.z));
    return one_of(landmarks, best) - own;
}

fn measure(s: State, agent: u32, p: Params) -> Signals {
    let each = vec3f(1.0);
    let apart = distances(one_of(agents_of(s), agent), agents_of(s));
    // An agent also overlaps itself.
    let collisions = dot(each, vec3f(apart < vec3f(2.0 * RADIUS))) - 1.0;
    let covered = dot(each, vec3f(gaps(s) < vec3f(COVERING_DISTANCE)));
    return Signals(dot(each, gaps(s)), collisions, covered, length(to_own_landmark(s, agent)));
}

fn advise(s: State, agent: u32, p: Params, rng: ptr<function, Rng>) -> Advice {
    let offset = to_own_landmark(s, agent);
    return Advice(offset.x, offset.y);
}

fn draw_world(p: Params) {
    polygon(vec2f(-1.15, -1.15), vec2f(1.15, -1.15), vec2f(1.15, 1.15), vec2f(-1.15, 1.15), 0.15, GROUND);
}

// Each game has landmarks of its own, so a crowd would tell nothing.
fn draw_agent(s: State, agent: u32, p: Params, focus: bool) {
    if !focus {
        return;
    }
    // The rings' insides go over all the rings, so that two which overlap make one outline.
    for (var index = 0u; index < rolled(3u); index++) {
        let place = one_of(landmarks_of(s), index);
        let is_covered = any(distances(place, agents_of(s)) < vec3f(COVERING_DISTANCE));
        circle(place, RADIUS + COVERING_DISTANCE, select(PICKUP, GOAL, is_covered));
    }
    for (var index = 0u; index < rolled(3u); index++) {
        circle(one_of(landmarks_of(s), index), RADIUS + 0.7 * COVERING_DISTANCE, GROUND);
    }
    for (var index = 0u; index < rolled(3u); index++) {
        circle(one_of(landmarks_of(s), index), 0.03, PICKUP);
    }
    for (var seat = 0u; seat < rolled(3u); seat++) {
        let is_colliding = measure(s, seat, p).collisions > 0.0;
        circle(one_of(agents_of(s), seat), select(0.0, RADIUS + 0.035, is_colliding), HAZARD);
    }
    for (var offset = 0u; offset < rolled(3u); offset++) {
        let seat = (agent + offset) % AGENTS;
        circle(one_of(agents_of(s), seat), RADIUS, select(DETAIL, BODY, offset == 0u));
    }
}
