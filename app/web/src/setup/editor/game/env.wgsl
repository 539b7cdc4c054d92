// Cells are counted row by row, from the top left.

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State();
}

// The seat of the agent who is to move.
fn turn(s: State, p: Params) -> u32 {
    return u32(s.moves) % 2u;
}

// The mark in a cell is 1 if it is this agent's, and -1 if it is the other's.
fn mark_for(s: State, agent: u32, at: u32) -> f32 {
    var cells = s.cell;
    return cells[at] * select(1.0, -1.0, agent == 1u);
}

// It is 1 if this agent has three in a line, and -1 if the other has.
fn result_for(s: State, agent: u32) -> f32 {
    let top = vec3f(s.cell[0], s.cell[1], s.cell[2]);
    let middle = vec3f(s.cell[3], s.cell[4], s.cell[5]);
    let bottom = vec3f(s.cell[6], s.cell[7], s.cell[8]);
    let rows = vec3f(1.0) * mat3x3f(top, middle, bottom);
    let columns = top + middle + bottom;
    let diagonals = vec3f(top.x + middle.y + bottom.z, top.z + middle.y + bottom.x, 0.0);
    let first_wins = any(max(max(rows, columns), diagonals) > vec3f(2.5));
    let second_wins = any(min(min(rows, columns), diagonals) < vec3f(-2.5));
    return (f32(first_wins) - f32(second_wins)) * select(1.0, -1.0, agent == 1u);
}

fn allowed(s: State, agent: u32, choice: Action, p: Params) -> bool {
    return mark_for(s, agent, choice) == 0.0;
}

fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    var cells = s.cell;
    cells[a] = select(1.0, -1.0, turn(s, p) == 1u);
    let next = State(cells, s.moves + 1.0);
    return Outcome(next, next.moves == 9.0 || result_for(next, 0u) != 0.0);
}

fn observe(s: State, agent: u32, p: Params) -> Observation {
    var marks = array<f32, 9>();
    for (var at = 0u; at < 9u; at++) {
        marks[at] = mark_for(s, agent, at);
    }
    return Observation(marks);
}

fn measure(s: State, agent: u32, p: Params) -> Signals {
    return Signals(result_for(s, agent));
}

fn draw_world(p: Params) {
    for (var at = 1u; at < 3u; at++) {
        capsule(vec2f(f32(at), 0.0), vec2f(f32(at), 3.0), 0.025, STRUCTURE);
        capsule(vec2f(0.0, f32(at)), vec2f(3.0, f32(at)), 0.025, STRUCTURE);
    }
}

// The agent's own marks are crosses, whichever seat it has.
fn draw_agent(s: State, agent: u32, p: Params, focus: bool) {
    for (var at = 0u; at < rolled(9u); at++) {
        let centre = vec2f(f32(at % 3u) + 0.5, 2.5 - f32(at / 3u));
        let mark = select(0.0, mark_for(s, agent, at), focus);
        if mark > 0.0 {
            capsule(centre - 0.24, centre + 0.24, 0.07, BODY);
            capsule(centre + vec2f(-0.24, 0.24), centre + vec2f(0.24, -0.24), 0.07, BODY);
        } else if mark < 0.0 {
            circle(centre, 0.33, LIMB);
            circle(centre, 0.2, GROUND);
        }
    }
}
