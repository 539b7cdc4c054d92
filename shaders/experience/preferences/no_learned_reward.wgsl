// Stands in for `learned_reward.wgsl` where no term is learned.

fn skip_untaught_reward(run: u32) {}

fn learned_reward(run: u32, state: State, params: Params, action: Controls) -> f32 {
    return 0.0;
}
