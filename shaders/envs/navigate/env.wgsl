// A two-wheeled robot in a walled room, seen from above. Walls stop it, and hazards do not.

const STEP_SECONDS = 0.1;
// Half the room's size.
const ROOM = vec2f(8.0, 5.2);
const ROBOT_RADIUS = 0.28;

const BEAMS = 9u;
const BEAM_SPACING = PI / 10.0;

// Hazards stand in columns between the start and the goal. Neighbours' middles are always at
// least 2.6 m apart, which leaves a way between any two.
const COLUMNS = 3u;
const ROWS = 3u;
const HAZARDS = COLUMNS * ROWS;
const SPACING = vec2f(3.7, 2.8);
const JITTER = vec2f(0.55, 0.1);

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    var layout_rng = scenery(rng);
    let ends = 2.0 * random4(&layout_rng) - 1.0;
    let side = select(-1.0, 1.0, ends.x > 0.0);
    let start = vec2f(-6.8 * side, 3.8 * ends.y);
    let goal = vec2f((6.6 + 0.4 * ends.z) * side, 3.8 * ends.w);

    var s = State();
    for (var hazard = 0u; hazard < HAZARDS; hazard++) {
        let draw = random4(&layout_rng);
        let jitter = JITTER * (2.0 * draw.xy - 1.0);
        let column_x = SPACING.x * (f32(hazard / ROWS) - 0.5 * f32(COLUMNS - 1u));
        // A column's first hazard lies on the straight path. The rest follow upwards, and wrap round.
        let path_y = mix(start.y, goal.y, (column_x - start.x) / (goal.x - start.x));
        let share = (path_y / SPACING.y + f32(hazard % ROWS)) / f32(ROWS);
        s.hazard_x[hazard] = column_x + jitter.x;
        s.hazard_y[hazard] = SPACING.y * f32(ROWS) * (share - floor(share + 0.5)) + jitter.y;
        s.hazard_scale[hazard] = mix(0.65, 1.0, draw.z);
    }

    let own = 2.0 * random4(rng) - 1.0;
    s.x = start.x + 0.5 * own.x;
    s.y = start.y + 0.5 * own.y;
    s.heading = PI * own.z;
    s.goal_x = goal.x;
    s.goal_y = goal.y;
    return s;
}

fn place_of(s: State) -> vec2f {
    return vec2f(s.x, s.y);
}

fn goal_of(s: State) -> vec2f {
    return vec2f(s.goal_x, s.goal_y);
}

fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    var next = s;
    next.speed = mix(s.speed, p.top_speed * max(a.drive, 0.5 * a.drive), 0.4);
    next.heading = wrap_angle(s.heading + a.turn * p.turn_rate * STEP_SECONDS);
    let moved = place_of(s) + next.speed * STEP_SECONDS * direction(next.heading);
    let place = clamp(moved, ROBOT_RADIUS - ROOM, ROOM - ROBOT_RADIUS);
    next.x = place.x;
    next.y = place.y;
    return Outcome(next, distance(place, goal_of(s)) < p.goal_radius);
}

fn beam_direction(s: State, beam: u32) -> vec2f {
    return rotate(direction(s.heading), BEAM_SPACING * (f32(beam) - 0.5 * f32(BEAMS - 1u)));
}

// How far a beam goes from the robot's middle: 0 inside a hazard, and at most the sensors' range.
fn beam_length(s: State, p: Params, along: vec2f) -> f32 {
    let to_walls = max(ROOM - sign(along) * place_of(s), vec2f(0.0)) / max(abs(along), vec2f(1e-6));
    var nearest = min(p.sensor_range, min(to_walls.x, to_walls.y));
    for (var hazard = 0u; hazard < HAZARDS; hazard++) {
        let offset = vec2f(s.hazard_x[hazard], s.hazard_y[hazard]) - place_of(s);
        let radius = p.hazard_radius * s.hazard_scale[hazard];
        let ahead = dot(offset, along);
        let half_chord_squared = radius * radius - dot(offset, offset) + ahead * ahead;
        let half_chord = sqrt(max(half_chord_squared, 0.0));
        let is_hit = half_chord_squared > 0.0 && ahead + half_chord > 0.0;
        nearest = select(nearest, clamp(ahead - half_chord, 0.0, nearest), is_hit);
    }
    return nearest;
}

fn observe(s: State, p: Params) -> Observation {
    let to_goal = rotate(goal_of(s) - place_of(s), -s.heading);
    let bearing = clamp(to_goal / max(length(to_goal), 1e-6), vec2f(-1.0), vec2f(1.0));
    var seen = Observation();
    seen.speed = clamp(s.speed / p.top_speed, -1.0, 1.0);
    seen.goal_ahead = bearing.x;
    seen.goal_left = bearing.y;
    seen.goal_distance = length(to_goal) / 20.0;
    for (var beam = 0u; beam < BEAMS; beam++) {
        seen.beam[beam] = max(1.0 - beam_length(s, p, beam_direction(s, beam)) / p.sensor_range, 0.0);
    }
    return seen;
}

fn measure(s: State, p: Params) -> Signals {
    var clearance = 2.0 * length(ROOM);
    for (var hazard = 0u; hazard < HAZARDS; hazard++) {
        let centre = vec2f(s.hazard_x[hazard], s.hazard_y[hazard]);
        clearance = min(clearance, distance(place_of(s), centre) - p.hazard_radius * s.hazard_scale[hazard]);
    }
    let goal_distance = distance(place_of(s), goal_of(s));
    return Signals(f32(clearance < 0.0), clearance, goal_distance, f32(goal_distance < p.goal_radius));
}

fn draw_world(p: Params) {
    box(vec2f(0.0), ROOM + 0.14, 0.0, STRUCTURE);
    box(vec2f(0.0), ROOM, 0.0, GROUND);
}

// Hatched and not filled, so that a robot inside can be seen.
fn draw_hazard(centre: vec2f, radius: f32) {
    circle(centre, radius, HAZARD);
    circle(centre, 0.9 * radius, GROUND);
    for (var stripe = 0u; stripe < rolled(5u); stripe++) {
        let across = 0.34 * (f32(stripe) - 2.0);
        let half_length = sqrt(0.88 - across * across);
        let end = radius * rotate(vec2f(half_length, across), 0.25 * PI);
        let start = radius * rotate(vec2f(-half_length, across), 0.25 * PI);
        capsule(centre + start, centre + end, 0.045 * radius, HAZARD);
    }
}

fn draw_layout(s: State, p: Params) {
    var shown = s;
    for (var hazard = 0u; hazard < rolled(HAZARDS); hazard++) {
        let centre = vec2f(shown.hazard_x[hazard], shown.hazard_y[hazard]);
        let radius = p.hazard_radius * shown.hazard_scale[hazard];
        if radius > 0.0 {
            draw_hazard(centre, radius);
        }
    }
    circle(goal_of(s), p.goal_radius, GOAL);
    circle(goal_of(s), 0.68 * p.goal_radius, MARKING);
    circle(goal_of(s), 0.36 * p.goal_radius, GOAL);
}

fn draw_agent(s: State, p: Params, focus: bool) {
    let place = place_of(s);
    let ahead = direction(s.heading);
    let left = vec2f(-ahead.y, ahead.x);
    if focus {
        draw_layout(s, p);
        for (var beam = 0u; beam < rolled(BEAMS); beam++) {
            let along = beam_direction(s, beam);
            let reach = beam_length(s, p, along);
            capsule(place, place + reach * along, 0.012, DETAIL);
            circle(place + reach * along, select(0.012, 0.06, reach < p.sensor_range), LIMB);
        }
        for (var side = -1.0; side < 2.0; side += 2.0) {
            box(place + side * ROBOT_RADIUS * left, vec2f(0.18, 0.07), s.heading, LIMB);
        }
    }
    circle(place, select(0.6, 1.0, focus) * ROBOT_RADIUS, BODY);
    let tip = place + select(0.34, 0.22, focus) * ahead;
    polygon(place - 0.12 * left, tip, tip, place + 0.12 * left, 0.01, LIMB);
    if focus && measure(s, p).hazard > 0.0 {
        for (var spark = 0u; spark < rolled(8u); spark++) {
            let outward = direction(f32(spark) * TAU / 8.0);
            capsule(place + 0.45 * outward, place + 0.65 * outward, 0.04, PICKUP);
        }
    }
}
