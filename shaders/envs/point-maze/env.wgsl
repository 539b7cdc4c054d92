// A ball in a maze, seen from above. The map is scaled to fit the room, and may be redrawn mid-episode: a ball that is
// left inside a wall can roll out.

const STEP_SECONDS = 0.1;
// Half the size of the space that the map is scaled to fit.
const ROOM = vec2f(5.7, 3.9);
const BALL_RADIUS = 0.16;
// The share of the way to its pushed velocity that the ball goes in a step.
const RESPONSE = 0.4;
const LONGEST_SIDE = 16u;

fn cell_side() -> f32 {
    let fitting = 2.0 * ROOM / vec2f(grid_size());
    return min(fitting.x, fitting.y);
}

// `cell` counts from the map's bottom left corner.
fn place_in(cell: vec2f) -> vec2f {
    return cell_side() * (cell - 0.5 * vec2f(grid_size()));
}

fn is_floor(place: vec2f) -> bool {
    let cell = vec2i(floor(place / cell_side() + 0.5 * vec2f(grid_size())));
    return all(cell >= vec2i(0)) && all(cell < grid_size()) && grid_cell(cell) == CELL_FLOOR;
}

// Whether the square round a ball at this place touches no wall.
fn has_room(place: vec2f) -> bool {
    let other = vec2f(BALL_RADIUS, -BALL_RADIUS);
    return is_floor(place + BALL_RADIUS) && is_floor(place - BALL_RADIUS) && is_floor(place + other) && is_floor(place - other);
}

// Any place with room for the ball is as likely, if it is at least `gap` from `other`. On a map with too few such
// places, it may be a nearer one.
fn free_place(other: vec2f, gap: f32, rng: ptr<function, Rng>) -> vec2f {
    var place = place_in(vec2f(grid_find(CELL_FLOOR)) + 0.5);
    for (var tries = 0u; tries < rolled(32u); tries++) {
        let draw = random4(rng);
        let cell = floor(draw.xy * vec2f(grid_size()));
        if grid_cell(vec2i(cell)) == CELL_FLOOR {
            place = place_in(cell + 0.5) + (cell_side() - 2.02 * BALL_RADIUS) * (draw.zw - 0.5);
            if distance(place, other) >= gap {
                break;
            }
        }
    }
    return place;
}

fn place_of(s: State) -> vec2f {
    return vec2f(s.x, s.y);
}

fn goal_of(s: State) -> vec2f {
    return vec2f(s.goal_x, s.goal_y);
}

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    var goal_rng = scenery(rng);
    let goal = free_place(vec2f(0.0), 0.0, &goal_rng);
    let start = free_place(goal, p.start_distance, rng);
    return State(start.x, start.y, 0.0, 0.0, goal.x, goal.y);
}

// The ball moves along each axis in turn, so it slides along a wall.
fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    var velocity = mix(vec2f(s.x_dot, s.y_dot), p.top_speed * vec2f(a.push_x, a.push_y), RESPONSE);
    var place = place_of(s);
    let is_stuck = !has_room(place);
    for (var axis = 0u; axis < rolled(2u); axis++) {
        let along = vec2f(f32(axis == 0u), f32(axis == 1u));
        let ahead = clamp(place + STEP_SECONDS * along * velocity, -ROOM, ROOM);
        let is_free = is_stuck || has_room(ahead);
        place = select(place, ahead, is_free);
        velocity = select(velocity * (1.0 - along), velocity, is_free);
    }
    let next = State(place.x, place.y, velocity.x, velocity.y, s.goal_x, s.goal_y);
    return Outcome(next, measure(next, p).reached > 0.0);
}

fn measure(s: State, p: Params) -> Signals {
    let goal_distance = distance(place_of(s), goal_of(s));
    return Signals(goal_distance, f32(goal_distance < p.goal_radius));
}

fn draw_world(p: Params) {
    let half_size = 0.5 * cell_side() * vec2f(grid_size());
    box(vec2f(0.0), half_size + 0.15, 0.0, STRUCTURE);
    box(vec2f(0.0), half_size, 0.0, GROUND);
    for (var index = 0u; index < rolled(LONGEST_SIDE * LONGEST_SIDE); index++) {
        let cell = vec2i(vec2u(index % LONGEST_SIDE, index / LONGEST_SIDE));
        if all(cell < grid_size()) && grid_cell(cell) == CELL_WALL {
            // Neighbours overlap a little, so that no seam shows.
            box(place_in(vec2f(cell) + 0.5), vec2f(0.505 * cell_side()), 0.0, STRUCTURE);
        }
    }
}

fn draw_agent(s: State, p: Params, focus: bool) {
    if focus {
        circle(goal_of(s), p.goal_radius, GOAL);
        circle(goal_of(s), 0.68 * p.goal_radius, MARKING);
        circle(goal_of(s), 0.36 * p.goal_radius, GOAL);
    }
    circle(place_of(s), select(0.6, 1.0, focus) * BALL_RADIUS, BODY);
}
