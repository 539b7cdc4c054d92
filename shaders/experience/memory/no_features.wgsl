// Without a hidden state, the actor and the critic take the observation alone.

fn features_of(network: u32, observation: Inputs, lane: ptr<function, Lane>) -> Features {
    return observation;
}
