// The pasture of Hardin (1968). Sheep eat a share of whatever grass there is, and the rest regrows logistically.

const FULL = 100.0;
// Bales that sprout each day on bare ground, so that a ruined meadow can come back.
const SEEDED = 0.2;
const FLOCK = 3u;
const TUFTS = 40u;
const MEADOW = 4.3;
// Points that turn by this angle from one to the next cover a disc evenly.
const GOLDEN_ANGLE = 2.39996;

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    var s = State();
    s.grass = random_between(rng, 0.6 * FULL, FULL);
    return s;
}

fn step(s: State, a: array<Action, AGENTS>, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let bite = p.appetite * s.grass;
    let left = s.grass - bite * f32(a[0] + a[1] + a[2] + a[3]);
    let grown = (p.growth * left + SEEDED) * (1.0 - left / FULL);
    return Outcome(State(min(left + grown, FULL), array(f32(a[0]), f32(a[1]), f32(a[2]), f32(a[3])), bite, s.day + 1.0), false);
}

fn flock_of(s: State, agent: u32) -> f32 {
    return vec4f(s.sheep[0], s.sheep[1], s.sheep[2], s.sheep[3])[agent];
}

fn observe(s: State, agent: u32, p: Params) -> Observation {
    return Observation(s.grass);
}

fn measure(s: State, agent: u32, p: Params) -> Signals {
    return Signals(s.bite * flock_of(s, agent), flock_of(s, agent));
}

// The signs of a corner of the view. The first is the bottom left.
fn corner(place: u32) -> vec2f {
    return vec2f(f32(place % 2u), f32(place / 2u)) * 2.0 - 1.0;
}

fn draw_world(p: Params) {
    circle(vec2f(0.0), MEADOW + 0.45, GROUND);
    for (var place = 0u; place < rolled(AGENTS); place++) {
        let side = corner(place);
        capsule(side * vec2f(5.2, 4.6), side * vec2f(7.5, 4.6), 0.07, STRUCTURE);
        capsule(side * vec2f(7.5, 4.6), side * vec2f(7.5, 1.4), 0.07, STRUCTURE);
        capsule(side * vec2f(7.5, 1.4), side * vec2f(5.2, 1.4), 0.07, STRUCTURE);
    }
}

fn draw_tuft(root: vec2f, height: f32) {
    for (var blade = 0u; blade < 3u; blade++) {
        let lean = f32(blade) - 1.0;
        capsule(root + vec2f(0.07 * lean, 0.0), root + height * vec2f(0.42 * lean, 1.0 - 0.25 * abs(lean)), 0.05, GOAL);
    }
}

// It looks to the right if `facing` is 1, and to the left if it is -1.
fn draw_sheep(centre: vec2f, facing: f32, is_grazing: bool, wool: u32) {
    capsule(centre + vec2f(-0.2, 0.0), centre + vec2f(-0.22, -0.42), 0.05, LIMB);
    capsule(centre + vec2f(0.2, 0.0), centre + vec2f(0.22, -0.42), 0.05, LIMB);
    capsule(centre - vec2f(0.16, 0.0), centre + vec2f(0.16, 0.0), 0.28, wool);
    let head = centre + vec2f(0.46 * facing, select(0.2, -0.16, is_grazing));
    capsule(head, head + vec2f(0.1 * facing, -0.08), 0.12, LIMB);
}

// The agent's own flock is the coloured one, whose pen is at the bottom left.
fn draw_agent(s: State, agent: u32, p: Params, focus: bool) {
    if !focus {
        return;
    }
    for (var tuft = 0u; tuft < rolled(TUFTS); tuft++) {
        let root = MEADOW * sqrt((f32(tuft) + 0.5) / f32(TUFTS)) * direction(GOLDEN_ANGLE * f32(tuft));
        // Tufts go in a scattered order, so that the meadow thins all over.
        let height = saturate(2.0 * s.grass / FULL - f32(tuft * 17u % TUFTS) / f32(TUFTS));
        if height > 0.1 {
            draw_tuft(root - vec2f(0.0, 0.25), 0.65 * height);
        }
    }
    for (var index = 0u; index < rolled(AGENTS * FLOCK); index++) {
        let place = index / FLOCK;
        let rank = f32(index % FLOCK);
        let is_grazing = rank < flock_of(s, (agent + place) % AGENTS);
        let roaming = 0.25 * direction(0.7 * s.day + GOLDEN_ANGLE * f32(index));
        let pasture = vec2f(1.1 + 1.1 * rank, 0.9 + 1.7 * (rank % 2.0)) + roaming;
        let centre = corner(place) * select(vec2f(6.4, 2.1 + 0.9 * rank), pasture, is_grazing);
        draw_sheep(centre, -corner(place).x, is_grazing, select(DETAIL, BODY, place == 0u));
    }
}
