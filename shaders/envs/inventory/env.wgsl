// Inventory with lost sales and a lead time of four periods, as in Zipkin (2008). A step is a period:
// an order is placed, the demand takes what it can from the stock, and the oldest order arrives.

// What the warehouse cannot hold is turned away. No sensible policy comes near it.
const CAPACITY = 60.0;

// From a stock of 3 to 12, a good policy's mean cost over an episode is that of the long run, under the
// default parameters.
fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    let luck = random4(rng);
    let row = floor(luck.y * f32(table_rows(TABLE_DEMAND)));
    return State(3.0 + floor(10.0 * luck.x), 4.0, 4.0, 4.0, 0.0, 0.0, 0.0, row);
}

// Inverts the distribution. At the largest mean, a demand above 31 has a chance of 3 in 100 million.
fn poisson(mean: f32, rng: ptr<function, Rng>) -> f32 {
    var left = random(rng);
    var chance = exp(-mean);
    var demand = 0.0;
    for (var turn = 0u; turn < rolled(31u); turn++) {
        left -= chance;
        if left < 0.0 {
            break;
        }
        demand += 1.0;
        chance *= mean / demand;
    }
    return demand;
}

// Choice number n is an order of n cases.
fn step(s: State, order: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let rows = table_rows(TABLE_DEMAND);
    var demand = table_value(COLUMN_DEMAND, u32(s.row)) / p.case_size;
    if rows == 0u {
        demand = poisson(p.mean_demand, rng);
    }
    let sold = min(demand, s.stock);
    let unsold = s.stock - sold;
    let row = f32((u32(s.row) + 1u) % max(rows, 1u));
    return Outcome(State(min(unsold + s.due_1, CAPACITY), s.due_2, s.due_3, f32(order), sold, demand - sold, unsold, row), false);
}

fn observe(s: State, p: Params) -> Observation {
    return Observation(s.stock, s.due_1, s.due_2, s.due_3);
}

fn measure(s: State, p: Params) -> Signals {
    return Signals(p.holding_cost * s.unsold + p.penalty * s.lost);
}

const ROAD = 0.9;
const CASE = 0.4;
// The warehouse's floor runs from here, and is six cases wide.
const STORE = vec2f(9.75, ROAD + 0.3);
const QUEUE = vec2f(13.05, ROAD);
// The chart's lower and upper corners. Across, it runs from 8 cases lost to 16 unsold.
const CHART_LOW = vec2f(0.7, 5.6);
const CHART_HIGH = vec2f(8.5, 9.4);

// Up the chart are the cases on order, from 0 to 24.
fn chart_point(balance: f32, on_order: f32) -> vec2f {
    return mix(CHART_LOW, CHART_HIGH, saturate(vec2f(balance + 8.0, on_order) / 24.0));
}

fn rectangle(low: vec2f, high: vec2f, radius: f32, role: u32) {
    polygon(low, vec2f(high.x, low.y), high, vec2f(low.x, high.y), radius, role);
}

fn draw_world(p: Params) {
    circle(vec2f(14.3, 8.6), 0.55, PICKUP);
    box(vec2f(8.0, ROAD - 20.0), vec2f(60.0, 20.0), 0.0, STRUCTURE);
    for (var dash = 0u; dash < rolled(50u); dash++) {
        let start = vec2f(1.2 * f32(dash) - 22.0, 0.5 * ROAD);
        capsule(start, start + vec2f(0.55, 0.0), 0.03, MARKING);
    }

    let eaves = STORE.y + 10.0 * CASE + 0.15;
    let ends = STORE.x + vec2f(0.0, 6.0 * CASE) + vec2f(-0.25, 0.25);
    let ridge = vec2f(STORE.x + 3.0 * CASE, eaves + 1.0);
    rectangle(vec2f(ends.x, ROAD), vec2f(ends.y, eaves), 0.0, STRUCTURE);
    polygon(vec2f(ends.x - 0.25, eaves), vec2f(ends.y + 0.25, eaves), ridge, ridge, 0.06, STRUCTURE);
    rectangle(STORE - vec2f(0.06, 0.02), STORE + CASE * vec2f(6.0, 10.0) + 0.06, 0.0, SURFACE);

    rectangle(CHART_LOW, CHART_HIGH, 0.24, STRUCTURE);
    rectangle(CHART_LOW, CHART_HIGH, 0.19, GROUND);
    capsule(chart_point(0.0, 0.0), chart_point(0.0, 24.0), 0.02, STRUCTURE);
    capsule(chart_point(-8.0, 0.0), chart_point(-0.4, 0.0), 0.05, HAZARD);
    capsule(chart_point(0.4, 0.0), chart_point(16.0, 0.0), 0.05, PICKUP);
    // These stand for the chart's three directions: lost sales, unsold cases and cases on the road.
    draw_customer(CHART_LOW + vec2f(0.2, 0.15), HAZARD);
    draw_cases(3.0, vec2f(CHART_HIGH.x - 2.0 * CASE, CHART_LOW.y + 0.15), 2u);
    let van = chart_point(0.6, 22.0);
    rectangle(van, van + vec2f(0.5, 0.3), 0.02, STRUCTURE);
    rectangle(van + vec2f(0.57, 0.0), van + vec2f(0.74, 0.2), 0.02, STRUCTURE);
    circle(van + vec2f(0.14, -0.07), 0.08, STRUCTURE);
    circle(van + vec2f(0.62, -0.07), 0.08, STRUCTURE);
}

// Stacks them in rows of `across`, from the lower left corner.
fn draw_cases(count: f32, corner: vec2f, across: u32) {
    for (var index = 0u; index < rolled(60u); index++) {
        if f32(index) + 0.5 <= count {
            let place = vec2f(f32(index % across), f32(index / across)) + 0.5;
            box(corner + CASE * place, vec2f(0.44 * CASE), 0.0, PICKUP);
        }
    }
}

// The lorry that arrives soonest is nearest the warehouse. It returns where its load goes.
fn draw_lorry(periods: f32) -> vec2f {
    let bed = vec2f(9.45 - 3.0 * periods, ROAD + 0.62);
    rectangle(bed - vec2f(0.0, 0.24), bed + vec2f(2.45, -0.06), 0.04, BODY);
    let cab = bed + vec2f(4.0 * CASE + 0.15, -0.1);
    polygon(cab, cab + vec2f(0.7, 0.0), cab + vec2f(0.58, 0.95), cab + vec2f(0.0, 0.95), 0.06, BODY);
    rectangle(cab + vec2f(0.16, 0.5), cab + vec2f(0.48, 0.82), 0.02, DETAIL);
    circle(bed + vec2f(0.45, -0.36), 0.26, LIMB);
    circle(bed + vec2f(2.0, -0.36), 0.26, LIMB);
    return bed;
}

fn draw_customer(feet: vec2f, role: u32) {
    capsule(feet + vec2f(0.0, 0.2), feet + vec2f(0.0, 0.48), 0.18, role);
    circle(feet + vec2f(0.0, 0.86), 0.15, role);
}

// A customer for each case of demand, in rows of five. Those who were served come first.
fn draw_customers(sold: f32, lost: f32) {
    for (var index = 0u; index < rolled(20u); index++) {
        if f32(index) + 0.5 <= sold + lost {
            let feet = QUEUE + vec2f(0.58 * f32(index % 5u), 1.15 * f32(index / 5u));
            draw_customer(feet, select(HAZARD, GOAL, f32(index) + 0.5 <= sold));
        }
    }
}

fn draw_agent(s: State, p: Params, focus: bool) {
    let point = chart_point(s.unsold - s.lost, s.due_1 + s.due_2 + s.due_3);
    circle(point, select(0.1, 0.16, focus), BODY);
    if !focus {
        return;
    }
    let loads = vec3f(s.due_1, s.due_2, s.due_3);
    var beds = array(draw_lorry(1.0), draw_lorry(2.0), draw_lorry(3.0));
    for (var lorry = 0u; lorry < rolled(3u); lorry++) {
        draw_cases(loads[lorry], beds[lorry], 4u);
    }
    draw_cases(s.stock, STORE, 6u);
    draw_customers(s.sold, s.lost);
}
