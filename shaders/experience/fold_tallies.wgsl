// Adds the tallies of all lanes into those of the first TALLIED, which are few enough for one workgroup to sum.
// One invocation owns one of those.
#reads runs
#writes tallies

fn invoke(run: u32, group: vec2u, local: u32) {
    let own = group.x * GROUP + local;
    if own >= TALLIED || runs[run].status != TRAINING {
        return;
    }
    let at = (run * LANES + own) * TALLY_SIZE;
    let end = (run + 1u) * LANES * TALLY_SIZE;
    const NEXT = TALLIED * TALLY_SIZE;
    // Each lane's sums are moved from its own pivot to this one's.
    for (var block = 0u; block < rolled(INPUT_BLOCKS + 1u); block++) {
        let pivot = tallies[at + TALLY_PIVOTS + block];
        var offsets = vec4f(0.0);
        var squares = vec4f(0.0);
        for (var other = at; other < end; other += NEXT) {
            let shift = tallies[other + TALLY_PIVOTS + block] - pivot;
            let unmoved = tallies[other + TALLY_OFFSETS + block];
            let moved = unmoved + tallies[other + TALLY_STEPS].x * shift;
            offsets += moved;
            squares += tallies[other + TALLY_SQUARES + block] + shift * (unmoved + moved);
        }
        tallies[at + TALLY_OFFSETS + block] = offsets;
        tallies[at + TALLY_SQUARES + block] = squares;
    }
    for (var block = 0u; block < rolled(TALLY_SIZE); block++) {
        if block < TALLY_PIVOTS || block >= TALLY_TERM_SUMS {
            var sum = vec4f(0.0);
            for (var other = at; other < end; other += NEXT) {
                sum += tallies[other + block];
            }
            tallies[at + block] = sum;
        }
    }
}
