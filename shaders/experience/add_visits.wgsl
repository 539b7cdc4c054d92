// Adds a rollout's visits to the counts, and finds how many cells have had one. One workgroup owns one run.
#import runtime/reduce
#writes runs visits

const CELLS = countOneBits(NOVELTY_TERMS) * NOVELTY_CELLS;

fn invoke(run: u32, group: vec2u, local: u32) {
    var visited = 0.0;
    for (var cell = local; cell < rolled(CELLS); cell += GROUP) {
        let at = run * CELLS + cell;
        let before = visits[at].count;
        // A count stops at the largest that it can hold.
        let count = before + min(atomicExchange(&visits[at].fresh, 0u), ~before);
        visits[at].count = count;
        visited += f32(count > 0u);
    }
    let total = workgroup_sum(local, vec4f(visited));
    if local == 0u {
        runs[run].visited_cells = total.x;
    }
}
