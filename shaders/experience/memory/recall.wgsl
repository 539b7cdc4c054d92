// Finds the hidden states of a minibatch's samples again, by the memory of `args.first_network` as it now is.
// One invocation owns one block of units, over the sequences that start in one span of places.
#import experience/memory/sequences
#reads first_states
#writes rollout

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    let block = index % MEMORY_BLOCKS;
    if runs[run].status != TRAINING {
        return;
    }
    hold_cell(cell_at(network_at(run, args.first_network), block));
    let places = sequences_of(run, index / MEMORY_BLOCKS);
    var state = vec4f(0.0);
    var earlier = 0u;
    for (var place = places.x; place < places.y; place++) {
        let sample = sample_in_order(run, place);
        if place == places.x || !follows(earlier, sample) {
            state = state_before(run, sample, block);
        }
        state = next_state(0u, inputs_at(sample), state);
        rollout[sample].observation[INPUT_BLOCKS + block] = state;
        earlier = sample;
    }
}

// A sequence that goes on from another takes the state which that one left. No gradient passes between them.
fn state_before(run: u32, sample: u32, block: u32) -> vec4f {
    let number = sample - run * SAMPLES;
    if number < LANES {
        return first_states[(run * LANES + number) * MEMORY_BLOCKS + block];
    }
    if rollout[sample - LANES].ending == GOES_ON {
        return rollout[sample - LANES].observation[INPUT_BLOCKS + block];
    }
    return vec4f(0.0);
}
