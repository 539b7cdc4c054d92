// Gives each kept sample its episode's advantage, its weight, and a place in the epoch `args.index`.
// One invocation owns one lane, whose entry `groups.wgsl` has written.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let lane = at.x * GROUP + local;
    if lane >= LANES || runs[run].status != TRAINING {
        return;
    }
    let entry = scratch[learner_scratch_at(run) + lane];
    let first = (u32(entry.z) << 16u) + u32(entry.w);
    let mean_length = f32(runs[run].kept) / runs[run].measures.w;
    for (var now = args.first; now < min(args.first + args.count, u32(entry.y)); now++) {
        let sample = now * LANES + lane;
        rollout[run * SAMPLES + sample].advantage = entry.x;
        rollout[run * SAMPLES + sample].value = select(1.0, mean_length / entry.y, settings[run].averages_by_episode != 0u);
        let turn = permuted(run, first + now, runs[run].kept);
        rollout[run * SAMPLES + minibatch_start(turn % MINIBATCHES) + turn / MINIBATCHES].shuffled = sample;
    }
}
