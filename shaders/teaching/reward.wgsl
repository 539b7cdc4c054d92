// The reward that is learned from preferences. `reward_inputs` gives what its networks see of a step.

// For a kernel that has no use for it.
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
