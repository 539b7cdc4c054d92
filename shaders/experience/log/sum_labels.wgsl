// Finds the size of a log's rewards and terms, from `args.count` of its entries, `args.stride` apart. One workgroup
// owns one run.
#import runtime/reduce experience/log/steps
#writes runs

fn invoke(run: u32, group: vec2u, local: u32) {
    var sums = vec4f(0.0);
    var sizes = Terms();
    for (var index = local; index < args.count; index += GROUP) {
        let entry = logged[LOG_ENTRIES_AT + index * args.stride];
        let reward = logged_reward(run, entry);
        sums += vec4f(reward * reward, f32(reward < 0.0), 0.0, 0.0) / f32(args.count);
        for (var term = 0u; term < LABELLED_TERMS; term++) {
            sizes[term / 4u][term % 4u] += abs(labels[run * LOG_ROWS + (entry & ROW_BITS)].terms[term]) / f32(args.count);
        }
    }
    sums = workgroup_sum(local, sums);
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        sizes[block] = workgroup_sum(local, sizes[block]);
    }
    if local > 0u || (runs[run].status != TRAINING && runs[run].status != WAITING) {
        return;
    }
    // This is the deviation that the discounted return would have, if its rewards were independent.
    let gamma = min(settings[run].gamma, 0.9999);
    runs[run].logged_deviation = sqrt(sums.x / (1.0 - gamma * gamma));
    // While no lane plays, these stand in for a rollout's figures.
    runs[run].episodes = vec4f(0.0);
    runs[run].negative_steps = sums.y * f32(SAMPLES);
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        runs[run].term_sizes[block] = sizes[block] * f32(SAMPLES);
    }
}
