// An agent that walks from cell to cell. The map may be redrawn mid-episode: an agent left outside it
// is on the nearest cell, and one left inside a wall can walk out.

const LONGEST_SIDE = 16u;
const MOST_CELLS = LONGEST_SIDE * LONGEST_SIDE;
// Half the size of the space that the map is scaled to fit.
const ROOM = vec2f(5.9, 4.1);
// In cells.
const BORDER = 0.2;

fn on_map(place: vec2i) -> vec2i {
    return clamp(place, vec2i(0), grid_size() - 1);
}

fn place_of(s: State) -> vec2i {
    return on_map(vec2i(i32(s.x), i32(s.y)));
}

// Choices are in anticlockwise order, so the one after or before is a step to the side.
fn way_of(choice: u32) -> vec2i {
    return vec2i(i32(choice == 2u) - i32(choice == 0u), i32(choice == 3u) - i32(choice == 1u));
}

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    let start = grid_find(CELL_START);
    var s = State();
    s.x = f32(start.x);
    s.y = f32(start.y);
    return s;
}

fn step(s: State, choice: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let quarter_turns = choose(rng, vec4f(1.0 - p.slip, 0.5 * p.slip, 0.0, 0.5 * p.slip));
    let way = way_of((choice + quarter_turns) % 4u);
    let had_key = s.has_key > 0.0;

    let here = place_of(s);
    let ahead = on_map(here + way);
    let obstacle = grid_cell(ahead);
    let is_blocked = obstacle == CELL_WALL || (obstacle == CELL_DOOR && !had_key);
    let reached = select(ahead, here, is_blocked);
    let cell = grid_cell(reached);
    let place = select(reached, grid_find(CELL_START), cell == CELL_CLIFF);

    var next = State();
    next.x = f32(place.x);
    next.y = f32(place.y);
    next.has_key = f32(had_key || cell == CELL_KEY);
    next.at_goal = f32(cell == CELL_GOAL);
    next.fell = f32(cell == CELL_PIT || cell == CELL_CLIFF);
    next.got_key = f32(!had_key && cell == CELL_KEY);
    next.bumped = f32(all(reached == here));
    next.slipped = f32(quarter_turns != 0u);
    next.facing_x = f32(way.x);
    next.facing_y = f32(way.y);
    return Outcome(next, cell == CELL_GOAL || cell == CELL_PIT);
}

fn observe(s: State, p: Params) -> Observation {
    let place = vec2u(place_of(s));
    var seen = Observation();
    for (var i = 0u; i < LONGEST_SIDE; i++) {
        seen.column[i] = f32(place.x == i);
        seen.row[i] = f32(place.y == i);
    }
    seen.has_key = s.has_key;
    return seen;
}

fn measure(s: State, p: Params) -> Signals {
    let goal = vec2f(grid_find(CELL_GOAL));
    let key = vec2f(grid_find(CELL_KEY));
    return Signals(goal.x, goal.y, key.x, key.y);
}

// The side of a cell in the picture.
fn cell_side() -> f32 {
    let fitting = 2.0 * ROOM / (vec2f(grid_size()) + 2.0 * BORDER);
    return min(fitting.x, fitting.y);
}

fn centre_of(place: vec2i) -> vec2f {
    return cell_side() * (vec2f(place) - 0.5 * vec2f(grid_size() - 1));
}

// Every place of the largest map, by number.
fn nth_place(index: u32) -> vec2i {
    return vec2i(vec2u(index % LONGEST_SIDE, index / LONGEST_SIDE));
}

fn draw_square(centre: vec2f, half_side: f32, role: u32) {
    let corner = vec2f(0.85 * half_side);
    let other = vec2f(corner.x, -corner.y);
    polygon(centre - corner, centre + other, centre + corner, centre - other, 0.15 * half_side, role);
}

// `along` points from the bow to the tip, and is as long as the key.
fn draw_key(bow: vec2f, along: vec2f, role: u32, hole_role: u32) {
    let size = length(along);
    let tooth = bow + 0.58 * along;
    capsule(bow, bow + 0.67 * along, 0.07 * size, role);
    capsule(tooth, tooth + 0.2 * vec2f(along.y, -along.x), 0.07 * size, role);
    circle(bow, 0.26 * size, role);
    circle(bow, 0.12 * size, hole_role);
}

fn draw_cell(cell: u32, centre: vec2f, side: f32) {
    let tile = select(select(GROUND, GOAL, cell == CELL_GOAL), HAZARD, cell == CELL_CLIFF);
    draw_square(centre, 0.48 * side, tile);
    if cell == CELL_START {
        circle(centre, 0.36 * side, STRUCTURE);
        circle(centre, 0.31 * side, GROUND);
    } else if cell == CELL_GOAL {
        let top = centre + side * vec2f(-0.17, 0.28);
        let tip = top + side * vec2f(0.44, -0.14);
        capsule(top, top - side * vec2f(0.0, 0.57), 0.03 * side, MARKING);
        polygon(top, top - side * vec2f(0.0, 0.28), tip, tip, 0.02 * side, MARKING);
    } else if cell == CELL_PIT {
        circle(centre, 0.41 * side, HAZARD);
        circle(centre, 0.35 * side, SURFACE);
    } else if cell == CELL_CLIFF {
        for (var rock = 0u; rock < rolled(2u); rock++) {
            let foot = centre + side * vec2f(0.36 * f32(rock) - 0.18, -0.3);
            let peak = foot + side * vec2f(0.0, 0.56 - 0.18 * f32(rock));
            let spread = vec2f(0.19 * side, 0.0);
            polygon(foot - spread, foot + spread, peak, peak, 0.01 * side, SURFACE);
        }
    } else if cell == CELL_KEY {
        draw_key(centre - side * vec2f(0.17, 0.0), side * vec2f(0.7, 0.0), PICKUP, GROUND);
    } else if cell == CELL_DOOR {
        draw_square(centre, 0.46 * side, PICKUP);
        circle(centre + side * vec2f(0.0, 0.08), 0.11 * side, SURFACE);
        capsule(centre, centre - side * vec2f(0.0, 0.16), 0.055 * side, SURFACE);
    }
}

fn draw_world(p: Params) {
    let side = cell_side();
    // Walls are what the other cells leave bare of this slab.
    box(vec2f(0.0), side * (0.5 * vec2f(grid_size()) + BORDER), 0.0, STRUCTURE);
    for (var index = 0u; index < rolled(MOST_CELLS); index++) {
        let place = nth_place(index);
        if all(place < grid_size()) && grid_cell(place) != CELL_WALL {
            draw_cell(grid_cell(place), centre_of(place), side);
        }
    }
}

// Paints out the keys, and all of each door but its frame.
fn draw_unlocked(side: f32) {
    // Fewer than the agent's slots, so that it is drawn on any map.
    var covers_left = 112;
    for (var index = 0u; index < rolled(MOST_CELLS); index++) {
        let place = nth_place(index);
        let cell = grid_cell(place);
        if all(place < grid_size()) && (cell == CELL_KEY || cell == CELL_DOOR) && covers_left > 0 {
            draw_square(centre_of(place), 0.4 * side, GROUND);
            covers_left -= 1;
        }
    }
}

fn draw_agent(s: State, p: Params, focus: bool) {
    let side = cell_side();
    let place = place_of(s);
    let facing = vec2f(s.facing_x, s.facing_y);
    if !focus {
        // Agents that share a cell stand apart by how they came, so that more of them show.
        let along = select(-0.2, 0.2, s.bumped > 0.0);
        let across = select(-0.1, 0.1, s.has_key > 0.0);
        let offset = along * facing + across * vec2f(-facing.y, facing.x);
        circle(centre_of(place) + side * offset, 0.2 * side, BODY);
        return;
    }

    if s.has_key > 0.0 {
        draw_unlocked(side);
    }
    let centre = centre_of(place) + 0.16 * side * s.bumped * facing;
    let size = side * select(1.0, 0.6, s.fell > 0.0);
    circle(centre, 0.32 * size, BODY);
    for (var eye = 0u; eye < rolled(2u); eye++) {
        let socket = centre + size * (vec2f(0.22 * f32(eye) - 0.11, 0.05) + 0.07 * facing);
        circle(socket, 0.055 * size, LIMB);
    }
    if s.has_key > 0.0 {
        draw_key(centre + size * vec2f(0.31, -0.2), size * vec2f(0.2, 0.5), LIMB, BODY);
    }
}
