// Novelty by counts (Strehl and Littman, 2008). An expression gives the number of a cell, and the term pays by how often
// training has been there. A rollout's visits wait in `fresh` until it is over, so no lane is paid by how fast the others ran.
#import environment/lane
#writes visits

fn is_novelty(term: u32) -> bool {
    return ((NOVELTY_TERMS >> term) & 1u) != 0u;
}

fn place_of_cell(run: u32, term: u32, cells: Terms) -> u32 {
    var numbers = cells;
    let table = run * countOneBits(NOVELTY_TERMS) + countOneBits(NOVELTY_TERMS & ((1u << term) - 1u));
    return table * NOVELTY_CELLS + u32(numbers[term / 4u][term % 4u]) % NOVELTY_CELLS;
}

// `terms` are as the expressions gave them.
fn enter_cells(lane: ptr<function, Lane>, terms: Terms) {
    (*lane).cells = terms;
}

// Puts what each novelty term now pays in the place of its cell.
fn with_novelty(run: u32, cells: Terms) -> Terms {
    var terms = cells;
    for (var term = 0u; term < 4u * TERM_BLOCKS; term++) {
        if is_novelty(term) {
            terms[term / 4u][term % 4u] = inverseSqrt(1.0 + f32(visits[place_of_cell(run, term, cells)].count));
        }
    }
    return terms;
}

// The terms of the lane's latest step, as `with_novelty` takes them.
fn with_cells(lane: Lane, paid: Terms) -> Terms {
    return lane.cells;
}

fn count_visit(run: u32, lane: Lane) {
    for (var term = 0u; term < 4u * TERM_BLOCKS; term++) {
        if is_novelty(term) {
            atomicAdd(&visits[place_of_cell(run, term, lane.cells)].fresh, 1u);
        }
    }
}

// The count of the cell that the lane is in, by the first novelty term.
fn visits_of(run: u32, lane: Lane) -> u32 {
    return visits[place_of_cell(run, firstTrailingBit(NOVELTY_TERMS), lane.cells)].count;
}
