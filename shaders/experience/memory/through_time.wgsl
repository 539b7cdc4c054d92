// Takes the derivatives by the hidden states back through time, and sums the gradient of the memory's weights.
// One invocation owns one block of units in one split, which has the sequences that start in one span of places.
#import experience/memory/sequences experience/memory/by_place nn/gradients nn/memory/slopes
#writes gradients

alias CellSums = array<vec4f, 2u * CELL_PART>;

fn invoke(run: u32, group: vec2u, local: u32) {
    let split = (group.x * GROUP + local) / MEMORY_BLOCKS;
    let block = (group.x * GROUP + local) % MEMORY_BLOCKS;
    if split >= SPLITS || runs[run].status != TRAINING {
        return;
    }
    hold_cell(cell_at(network_at(run, ACTOR), block));
    let places = sequences_of(run, split);
    // The layer that the state is added to may be wider, and padding must get no gradient from that.
    let is_used = units_below(block, MEMORY_UNITS);
    var sums = CellSums();
    var by_state = vec4f(0.0);
    var later = 0u;
    for (var past = places.y; past > places.x; past--) {
        let sample = sample_at(run, past - 1u);
        by_state = select(vec4f(0.0), by_state, follows(sample, later));
        for (var network = 0u; network < args.networks; network++) {
            by_state += is_used * memory_slopes[slopes_at(run, past - 1u, network) + block];
        }
        let inputs = inputs_at(sample);
        let found = gated(0u, inputs);
        let by_candidate = by_state * found.gate;
        // What is left of the way to the candidate is (1 - gate) times all of it, as the sigmoid's slope needs.
        let by_gate = by_candidate * (found.candidate - rollout[sample].observation[INPUT_BLOCKS + block]);
        add_products(&sums, 0u, by_gate, inputs);
        add_products(&sums, CELL_PART, by_candidate, inputs);
        by_state -= by_candidate;
        later = sample;
    }
    let cell = cell_at(partials_at(run, split, 0u), block);
    for (var slot = 0u; slot < 2u * CELL_PART; slot++) {
        add_output_partials(cell + slot, 0u, sums[slot], true);
    }
}

fn add_products(sums: ptr<function, CellSums>, start: u32, by_units: vec4f, given: Inputs) {
    var inputs = given;
    for (var block = 0u; block < INPUT_BLOCKS; block++) {
        let at = start + 4u * block;
        (*sums)[at] += by_units.x * inputs[block];
        (*sums)[at + 1u] += by_units.y * inputs[block];
        (*sums)[at + 2u] += by_units.z * inputs[block];
        (*sums)[at + 3u] += by_units.w * inputs[block];
    }
    (*sums)[start + CELL_PART - 1u] += by_units;
}
