// What the actor and the critic take of a lane that has a hidden state.
#import nn/memory/stored

// Moves the state on, so it is called once for each step.
fn features_of(network: u32, observation: Inputs, lane: ptr<function, Lane>) -> Features {
    var features = unremembered(observation);
    for (var block = 0u; block < rolled(MEMORY_BLOCKS); block++) {
        let state = next_state(cell_at(network, block), observation, (*lane).hidden_state[block]);
        features[INPUT_BLOCKS + block] = state;
        (*lane).hidden_state[block] = state;
    }
    return features;
}
