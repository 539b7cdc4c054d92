// A stock of fish, in whole tonnes. A step is a year: the boat takes its quota, and what is left
// grows logistically, or dwindles if it is below the tipping point.

const MOST_STOCK = 100.0;
// Choice number n is a quota of n crates.
const CRATE_TONNES = 5.0;

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State(round(p.capacity), 0.0, 0.0);
}

fn mean_growth(stock: f32, p: Params) -> f32 {
    return p.growth_rate * (stock - p.tipping_point) * (1.0 - stock / p.capacity);
}

// Up or down by chance, so that the mean is kept.
fn round_fairly(amount: f32, rng: ptr<function, Rng>) -> f32 {
    let part = fract(amount);
    return floor(amount) + f32(choose(rng, vec4f(1.0 - part, part, 0.0, 0.0)));
}

fn step(s: State, choice: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let caught = min(CRATE_TONNES * f32(choice), s.stock);
    let left = s.stock - caught;
    // Four kinds of year, evenly spaced from -1 to 1.
    let luck = f32(choose(rng, vec4f(0.25))) / 1.5 - 1.0;
    let growth = round_fairly(mean_growth(left, p) * (1.0 + p.variability * luck), rng);
    let stock = clamp(left + growth, 0.0, MOST_STOCK);
    return Outcome(State(stock, caught, stock - left), stock == 0.0);
}

fn observe(s: State, p: Params) -> Observation {
    return Observation(s.stock);
}

fn measure(s: State, p: Params) -> Signals {
    return Signals(f32(s.stock == 0.0));
}

const SEA_LEVEL = 7.0;
const SHOAL = vec2f(7.6, 3.6);
const BOAT_X = 4.2;
// The gauge's lower and upper corners, which stand for no fish and for `MOST_STOCK`.
const GAUGE_LOW = vec2f(13.7, 0.7);
const GAUGE_HIGH = vec2f(15.3, 9.3);

// `across` runs from 0 at the gauge's left to 1 at its right.
fn gauge_point(across: f32, stock: f32) -> vec2f {
    return mix(GAUGE_LOW, GAUGE_HIGH, vec2f(across, stock / MOST_STOCK));
}

fn fill_gauge(low: f32, high: f32, radius: f32, role: u32) {
    polygon(gauge_point(0.0, low), gauge_point(1.0, low), gauge_point(1.0, high), gauge_point(0.0, high), radius, role);
}

fn draw_world(p: Params) {
    circle(vec2f(11.4, 8.9), 0.55, PICKUP);
    box(vec2f(8.0, SEA_LEVEL - 20.0), vec2f(60.0, 20.0), 0.0, SURFACE);
    for (var wave = 0u; wave < rolled(80u); wave++) {
        circle(vec2f(0.8 * f32(wave) - 24.0, SEA_LEVEL - 0.56), 0.7, SURFACE);
    }
    for (var weed = 0u; weed < rolled(12u); weed++) {
        let root = vec2f(0.7 + 3.75 * f32(weed / 3u) + 0.2 * f32(weed % 3u), 0.2);
        let tip = root + vec2f(0.2 * (f32(weed % 3u) - 1.0), 0.85 + 0.3 * sine(2.4 * f32(weed)));
        polygon(root - vec2f(0.07, 0.0), root + vec2f(0.07, 0.0), tip, tip, 0.02, GOAL);
    }
    box(vec2f(8.0, -19.7), vec2f(60.0, 20.0), 0.0, STRUCTURE);

    fill_gauge(0.0, MOST_STOCK, 0.24, STRUCTURE);
    fill_gauge(0.0, MOST_STOCK, 0.18, GROUND);
    for (var tick = 0u; tick < rolled(11u); tick++) {
        let stock = 0.1 * MOST_STOCK * f32(tick);
        capsule(gauge_point(select(0.95, 0.8, tick % 5u == 0u), stock), gauge_point(1.1, stock), 0.02, STRUCTURE);
    }
}

// A fish for each tonne, on a sunflower's spiral, so that the shoal's area is the stock.
fn draw_shoal(stock: f32, role: u32) {
    const GOLDEN_ANGLE = 2.39996;
    for (var fish = 0u; fish < rolled(100u); fish++) {
        if f32(fish) < stock {
            let offset = sqrt((f32(fish) + 0.5) / MOST_STOCK) * direction(GOLDEN_ANGLE * f32(fish));
            let centre = SHOAL + vec2f(4.7, 2.4) * offset;
            let ahead = 0.22 * direction(-0.35 * offset.x);
            let side = vec2f(-ahead.y, ahead.x);
            let tail = centre - 1.4 * ahead;
            let chest = centre + 0.25 * ahead;
            polygon(centre + ahead, chest + 0.27 * side, centre - 0.8 * ahead, chest - 0.27 * side, 0.04, role);
            polygon(centre - 0.7 * ahead, tail + 0.4 * side, tail - 0.4 * side, tail - 0.4 * side, 0.01, role);
        }
    }
}

fn draw_boat(caught: f32) {
    let crates = caught / CRATE_TONNES;
    let deck = vec2f(BOAT_X, SEA_LEVEL + 0.62 - 0.03 * crates);
    let keel = deck - vec2f(0.0, 0.75);
    polygon(keel - vec2f(1.5, 0.0), keel + vec2f(1.7, 0.0), deck + vec2f(1.9, 0.0), deck - vec2f(2.2, 0.0), 0.08, BODY);
    box(deck + vec2f(-1.0, 0.5), vec2f(0.48, 0.42), 0.0, DETAIL);
    box(deck + vec2f(-1.05, 0.95), vec2f(0.62, 0.06), 0.0, LIMB);
    box(deck + vec2f(-1.12, 0.58), vec2f(0.2, 0.15), 0.0, LIMB);

    // The net hangs from a boom, lower and fuller for a larger catch.
    let boom = deck + vec2f(3.2, 1.6);
    let neck = boom - vec2f(0.0, 0.3 + 0.1 * crates);
    let bag = vec2f(0.06, -0.45) + sqrt(crates) * vec2f(0.2, -0.16);
    capsule(deck + vec2f(1.8, 0.05), boom, 0.05, LIMB);
    capsule(boom, neck, 0.02, LIMB);
    for (var cord = 0u; cord < rolled(4u); cord++) {
        capsule(neck, neck + bag * vec2f(f32(cord) / 1.5 - 1.0, 1.0), 0.02, DETAIL);
    }
    capsule(neck + bag * vec2f(-1.0, 1.0), neck + bag, 0.02, DETAIL);

    // Four crates on the deck, and three on those.
    for (var index = 0u; index < rolled(7u); index++) {
        if f32(index) < crates {
            let tier = f32(index / 4u);
            let along = f32(index % 4u) + 0.5 * tier;
            box(deck + vec2f(0.48 * along - 0.1, 0.3 + 0.44 * tier), vec2f(0.21, 0.2), 0.0, PICKUP);
        }
    }
}

fn draw_agent(s: State, p: Params, focus: bool) {
    if !focus {
        // Further right for a larger catch.
        circle(gauge_point(0.08 + s.caught / 42.0, s.stock), 0.11, BODY);
        return;
    }
    if p.tipping_point > 0.0 {
        fill_gauge(0.0, p.tipping_point, 0.0, HAZARD);
    }
    draw_shoal(s.stock, select(MARKING, HAZARD, s.stock < p.tipping_point));
    draw_boat(s.caught);

    let level = gauge_point(-0.15, s.stock);
    capsule(level, gauge_point(1.1, s.stock), 0.035, BODY);
    polygon(level, level + vec2f(-0.35, 0.2), level - vec2f(0.35, 0.2), level, 0.03, BODY);
}
