// Minibatches that are dealt from the rollout.
#import experience/rollout/sample
#reads rollout

fn sample_at(run: u32, place: u32) -> u32 {
    return run * SAMPLES + rollout[run * SAMPLES + place].shuffled;
}

fn input_block(run: u32, network: u32, sample: u32, block: u32) -> vec4f {
    // The actor's weights on what only the critic sees are padding, which must get no gradient.
    let is_withheld = PRIVILEGED && network == ACTOR && block < INPUT_BLOCKS;
    return rollout[sample].observation[block] * select(vec4f(1.0), units_below(block, OBSERVATIONS), is_withheld);
}

fn actions_of(s: vec4u, output: u32) -> vec4f {
    let block = min(output / 4u, ACTION_BLOCKS - 1u);
    return vec4f(
        rollout[s.x].action[block][output % 4u],
        rollout[s.y].action[block][output % 4u],
        rollout[s.z].action[block][output % 4u],
        rollout[s.w].action[block][output % 4u],
    );
}

fn allowed_of(s: vec4u) -> vec4u {
    return vec4u(allowed_at(s.x, false), allowed_at(s.y, false), allowed_at(s.z, false), allowed_at(s.w, false));
}

// How many of `samples` the minibatch `index` gets. The first ones take one more if they must.
fn dealt_to(index: u32, samples: u32) -> u32 {
    return (samples + MINIBATCHES - 1u - index) / MINIBATCHES;
}

// The first place of a rollout's minibatch.
fn minibatch_start(index: u32) -> u32 {
    return index * (SAMPLES / MINIBATCHES) + min(index, SAMPLES % MINIBATCHES);
}
