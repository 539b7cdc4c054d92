// Gives each kept sample its advantage, its weight, and a place in the epoch `args.epoch`.
// One invocation owns one lane, whose entry `groups.wgsl` has written.
#import experience/rollout/minibatches experience/rollout/permute learners/grpo/advantage
#reads settings runs compared
#writes rollout

fn invoke(run: u32, group: vec2u, local: u32) {
    let lane = group.x * GROUP + local;
    if lane >= LANES || runs[run].status != TRAINING {
        return;
    }
    let entry = compared[run * LANES + lane];
    let mean_length = f32(runs[run].kept) / runs[run].measures.w;
    for (var now = args.first; now < min(args.first + args.count, entry.steps); now++) {
        let sample = now * LANES + lane;
        var advantage = entry.advantage;
        if settings[run].uses_reward_to_go != 0u {
            advantage = advantage_of_step(run, lane, now);
        }
        rollout[run * SAMPLES + sample].advantage = advantage;
        rollout[run * SAMPLES + sample].value = select(1.0, mean_length / f32(entry.steps), settings[run].averages_by_episode != 0u);
        rollout[run * SAMPLES + place_of_kept(run, entry.first + now)].shuffled = sample;
    }
}

// A step's reward to go is compared with those of the group's episodes that have lasted as long.
fn advantage_of_step(run: u32, lane: u32, now: u32) -> f32 {
    let first = lane - lane % GROUP_SIZE;
    let own = rollout[run * SAMPLES + now * LANES + lane].next_value;
    var sums = vec3f(0.0);
    for (var other = first; other < first + rolled(GROUP_SIZE); other++) {
        if now < compared[run * LANES + other].steps {
            let lead = own - rollout[run * SAMPLES + now * LANES + other].next_value;
            sums += vec3f(1.0, lead, lead * lead);
        }
    }
    let lead = sums.y / sums.x;
    let squares = max(sums.z - sums.y * lead, 0.0);
    if are_equal(sums.x, squares, abs(own)) {
        return 0.0;
    }
    return lead * advantage_scale(run, sums.x, squares);
}

// With memory, each minibatch takes the next of the kept samples in their order, so that episodes stay whole.
fn place_of_kept(run: u32, number: u32) -> u32 {
    let kept = runs[run].kept;
    if MEMORY_BLOCKS == 0u {
        let turn = permuted(run, number, kept);
        return minibatch_start(turn % MINIBATCHES) + turn / MINIBATCHES;
    }
    let size = kept / MINIBATCHES;
    let larger = kept % MINIBATCHES;
    let index = select((number - larger) / max(size, 1u), number / (size + 1u), number < larger * (size + 1u));
    return minibatch_start(index) + number - index * size - min(index, larger);
}
