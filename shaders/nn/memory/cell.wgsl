// The recurrent layer, a minGRU (Feng and others, 2024). Its gates and candidates depend on the inputs alone, so
// each unit of the hidden state goes through time by itself. A network adds that state to its first layer's sums.
//
// Each block of units has 2 * CELL_PART slots: [weights as [input]][biases] of its gates, and then of its candidates.
// Only the actor and its copies use theirs. `stored.wgsl` and `held.wgsl` each define
//
//     fn cell_weight(cell: u32, slot: u32) -> vec4f
#import nn/weights

struct Gated {
    // This is the share of the way that a unit moves to its candidate.
    gate: vec4f,
    candidate: vec4f,
}

fn cell_at(network: u32, block: u32) -> u32 {
    return network + 2u * CELL_PART * block;
}

fn cell_sums(cell: u32, start: u32, given: Inputs) -> vec4f {
    var inputs = given;
    var sums = cell_weight(cell, start + CELL_PART - 1u);
    for (var block = 0u; block < INPUT_BLOCKS; block++) {
        let at = start + 4u * block;
        let by_unit = mat4x4f(cell_weight(cell, at), cell_weight(cell, at + 1u), cell_weight(cell, at + 2u), cell_weight(cell, at + 3u));
        sums = multiply_column(transpose(by_unit), inputs[block], sums);
    }
    return sums;
}

fn gated(cell: u32, inputs: Inputs) -> Gated {
    let sums = clamp(cell_sums(cell, 0u, inputs), vec4f(-40.0), vec4f(40.0));
    return Gated(1.0 / (1.0 + exp(-sums)), cell_sums(cell, CELL_PART, inputs));
}

fn next_state(cell: u32, inputs: Inputs, state: vec4f) -> vec4f {
    let found = gated(cell, inputs);
    return fma(found.gate, found.candidate - state, state);
}

// 1 where one of the cell's slots holds a weight, and 0 for padding.
fn is_cell_weight(slot: u32) -> vec4f {
    var is_used = units_below(slot / (2u * CELL_PART), MEMORY_UNITS);
    let at = slot % CELL_PART;
    return select(is_used[at % 4u] * units_below(at / 4u, OBSERVATIONS), is_used, at == CELL_PART - 1u);
}
