// The reward that is learned from preferences. `reward_inputs` gives what its networks see of a step.
#import generated/infer generated/reward_inputs

// A kernel that has no use for the learned reward sets this.
var<private> skips_learned_reward: bool;

// Before the first answer its networks are random, and a planner would seek their noise.
fn skip_untaught_reward(run: u32) {
    skips_learned_reward = runs[run].answers == 0u;
}

fn learned_reward(run: u32, state: State, params: Params, action: Controls) -> f32 {
    if skips_learned_reward {
        return 0.0;
    }
    return ensemble_mean(run, reward_inputs(observed(state, params), action));
}

// The networks differ by their first weights, and by the pairs that they learn from.
fn ensemble_rewards(run: u32, inputs: Inputs) -> vec3f {
    var rewards = vec3f(0.0);
    for (var member = 0u; member < rolled(ENSEMBLE); member++) {
        let reward = infer(network_at(run, REWARD1 + member), unremembered(inputs))[0].x;
        rewards = select(rewards, vec3f(reward), vec3u(member) == vec3u(0u, 1u, 2u));
    }
    return rewards;
}

fn ensemble_mean(run: u32, inputs: Inputs) -> f32 {
    return dot(ensemble_rewards(run, inputs), vec3f(1.0 / f32(ENSEMBLE)));
}
