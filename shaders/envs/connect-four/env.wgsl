// Connect Four, on bitboards. A set of cells is a vec2u, with three rows in each half, so that an f32 holds a half
// exactly. A row takes eight bits, and the unused eighth stops a line from running off one side and on at the other.

const COLUMNS = 7u;
const ROWS = 6u;
const HALF = 24u;
const BOARD = vec2u(0x7f7f7fu);
const BOTTOM_ROW = vec2u(0x7fu, 0u);
const UP = 8u;
// How many bits on the next cell of a line is: to the right, up and left, up, and up and right.
const DIRECTIONS = vec4u(1u, 7u, 8u, 9u);
const DISC = 0.41;

// The cells through which a player has an unblocked line with at least so many discs.
struct Lines {
    one: vec2u,
    two: vec2u,
    three: vec2u,
}

fn forwards(cells: vec2u, bits: u32) -> vec2u {
    return vec2u(cells.x << bits, (cells.y << bits) | (cells.x >> (HALF - bits))) & BOARD;
}

fn backwards(cells: vec2u, bits: u32) -> vec2u {
    return vec2u((cells.x >> bits) | (cells.y << (HALF - bits)), cells.y >> bits) & BOARD;
}

fn has_any(cells: vec2u) -> bool {
    return (cells.x | cells.y) != 0u;
}

fn count_of(cells: vec2u) -> u32 {
    return countOneBits(cells.x) + countOneBits(cells.y);
}

fn column_cells(column: u32) -> vec2u {
    return vec2u(0x010101u << column);
}

fn holds(cells: vec2u, column: u32, row: u32) -> bool {
    return ((select(cells.x, cells.y, row >= 3u) >> (row % 3u * UP + column)) & 1u) != 0u;
}

fn discs_of(s: State, agent: u32) -> vec2u {
    return vec2u(select(vec2f(s.discs[0], s.discs[1]), vec2f(s.discs[2], s.discs[3]), agent == 1u));
}

fn all_discs(s: State) -> vec2u {
    return discs_of(s, 0u) | discs_of(s, 1u);
}

// Where a disc would land, in each column that is not full.
fn next_cells(taken: vec2u) -> vec2u {
    return (forwards(taken, UP) | BOTTOM_ROW) & ~taken;
}

// The first cell of each line that lies wholly within `cells`.
fn line_starts(cells: vec2u, bits: u32) -> vec2u {
    return cells & backwards(cells & backwards(cells & backwards(cells, bits), bits), bits);
}

fn whole_lines(starts: vec2u, bits: u32) -> vec2u {
    return starts | forwards(starts | forwards(starts | forwards(starts, bits), bits), bits);
}

fn has_four(discs: vec2u) -> bool {
    var starts = vec2u(0u);
    for (var way = 0u; way < 4u; way++) {
        starts |= line_starts(discs, DIRECTIONS[way]);
    }
    return has_any(starts);
}

fn lines_of(s: State, agent: u32) -> Lines {
    let a = discs_of(s, agent);
    var lines = Lines();
    for (var way = 0u; way < 4u; way++) {
        let bits = DIRECTIONS[way];
        let open = line_starts(BOARD & ~discs_of(s, 1u - agent), bits);
        let b = backwards(a, bits);
        let c = backwards(b, bits);
        let d = backwards(c, bits);
        lines.one |= whole_lines(open & (a | b | c | d), bits);
        lines.two |= whole_lines(open & ((a & b) | (c & d) | ((a | b) & (c | d))), bits);
        lines.three |= whole_lines(open & ((a & b & (c | d)) | (c & d & (a | b))), bits);
    }
    return lines;
}

fn most_discs(lines: Lines, cell: vec2u) -> f32 {
    return f32(has_any(lines.one & cell)) + f32(has_any(lines.two & cell)) + f32(has_any(lines.three & cell));
}

fn reset(p: Params, rng: ptr<function, Rng>) -> State {
    return State();
}

fn turn(s: State, p: Params) -> u32 {
    return u32(s.moves) % 2u;
}

fn allowed(s: State, agent: u32, column: Action, p: Params) -> bool {
    return !holds(all_discs(s), column, ROWS - 1u);
}

fn step(s: State, column: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
    let mover = turn(s, p);
    let own = discs_of(s, mover) | (next_cells(all_discs(s)) & column_cells(column));
    let first = vec2f(select(discs_of(s, 0u), own, mover == 0u));
    let second = vec2f(select(discs_of(s, 1u), own, mover == 1u));
    let next = State(s.moves + 1.0, f32(column), f32(has_four(own)), array(first.x, first.y, second.x, second.y));
    return Outcome(next, next.decided > 0.0 || next.moves >= f32(COLUMNS * ROWS));
}

fn observe(s: State, agent: u32, p: Params) -> Observation {
    let own = discs_of(s, agent);
    let other = discs_of(s, 1u - agent);
    let own_lines = lines_of(s, agent);
    let other_lines = lines_of(s, 1u - agent);
    var seen = Observation();
    for (var column = 0u; column < COLUMNS; column++) {
        for (var row = 0u; row < ROWS; row++) {
            seen.cell[row * COLUMNS + column] = f32(holds(own, column, row)) - f32(holds(other, column, row));
        }
        let next = next_cells(own | other) & column_cells(column);
        seen.own_next[column] = most_discs(own_lines, next);
        seen.other_next[column] = most_discs(other_lines, next);
        seen.own_above[column] = most_discs(own_lines, forwards(next, UP));
        seen.other_above[column] = most_discs(other_lines, forwards(next, UP));
    }
    return seen;
}

fn measure(s: State, agent: u32, p: Params) -> Signals {
    let moved_last = f32(turn(s, p) != agent);
    let threats = count_of(lines_of(s, agent).three & ~all_discs(s));
    let middle = count_of(discs_of(s, agent) & column_cells(COLUMNS / 2u));
    return Signals(s.decided * moved_last, s.decided * (1.0 - moved_last), f32(threats), f32(middle));
}

// Minimax over a move and its reply, with 1 for a win and -1 for a loss. A bitboard tries all the replies at once.
fn advise(s: State, agent: u32, p: Params, rng: ptr<function, Rng>) -> Advice {
    let taken = all_discs(s);
    let wins = lines_of(s, agent).three;
    let losses = lines_of(s, 1u - agent).three;
    var best = vec2f(0.0, -2.0);
    for (var column = 0u; column < rolled(COLUMNS); column++) {
        let disc = next_cells(taken) & column_cells(column);
        let replies = next_cells(taken | disc);
        let value = select(-f32(has_any(replies & losses)), 1.0, has_any(disc & wins)) + 0.5 * random(rng);
        best = select(best, vec2f(f32(column), value), has_any(disc) && value > best.y);
    }
    return Advice(best.x);
}

fn centre_of(column: u32, row: u32) -> vec2f {
    return vec2f(f32(column) - 3.0, f32(row) - 2.5);
}

fn draw_world(p: Params) {
    capsule(vec2f(-4.1, -3.25), vec2f(4.1, -3.25), 0.13, STRUCTURE);
    polygon(vec2f(-3.4, -2.9), vec2f(3.4, -2.9), vec2f(3.4, 2.9), vec2f(-3.4, 2.9), 0.25, SURFACE);
    for (var cell = 0u; cell < rolled(COLUMNS * ROWS); cell++) {
        circle(centre_of(cell % COLUMNS, cell / COLUMNS), DISC, GROUND);
    }
}

fn draw_winning_lines(discs: vec2u) {
    for (var way = 0u; way < rolled(4u); way++) {
        let bits = DIRECTIONS[way];
        let starts = line_starts(discs, bits);
        if has_any(starts) {
            let bit = select(firstTrailingBit(starts.x), HALF + firstTrailingBit(starts.y), starts.x == 0u);
            let end = bit + 3u * bits;
            capsule(centre_of(bit % UP, bit / UP), centre_of(end % UP, end / UP), 0.09, MARKING);
        }
    }
}

// The agent's own discs are plain, as is the one that waits above the board. The opponent's are ringed.
fn draw_agent(s: State, agent: u32, p: Params, focus: bool) {
    if !focus {
        return;
    }
    circle(vec2f(0.0, 3.7), DISC, PICKUP);
    for (var cell = 0u; cell < rolled(COLUMNS * ROWS); cell++) {
        let column = cell % COLUMNS;
        let row = cell / COLUMNS;
        let is_own = holds(discs_of(s, agent), column, row);
        if holds(all_discs(s), column, row) {
            circle(centre_of(column, row), DISC, select(HAZARD, PICKUP, is_own));
        }
        if holds(discs_of(s, 1u - agent), column, row) {
            circle(centre_of(column, row), 0.68 * DISC, SURFACE);
            circle(centre_of(column, row), 0.56 * DISC, HAZARD);
        }
    }
    draw_winning_lines(discs_of(s, 1u - turn(s, p)));
    let height = count_of(all_discs(s) & column_cells(u32(s.latest)));
    if height > 0u {
        circle(centre_of(u32(s.latest), height - 1u), 0.13, MARKING);
    }
}
