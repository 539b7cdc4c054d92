// What the networks take of a sample's `next_observation`. Its hidden state is not kept, since few samples need it.
#import nn/memory/stored

fn next_features(run: u32, sample: u32) -> Features {
    return recur(network_at(run, ACTOR), rollout[sample].next_observation, rollout[sample].observation);
}

fn next_feature_block(run: u32, sample: u32, block: u32) -> vec4f {
    if MEMORY_BLOCKS > 0u && block >= INPUT_BLOCKS {
        let cell = cell_at(network_at(run, ACTOR), block - INPUT_BLOCKS);
        return next_state(cell, rollout[sample].next_observation, rollout[sample].observation[block]);
    }
    return rollout[sample].next_observation[block];
}
