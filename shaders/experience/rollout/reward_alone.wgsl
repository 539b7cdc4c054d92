// What a step pays, without constraints.

alias Rewards = f32;

fn widened(rewards: Rewards) -> vec4f {
    return vec4f(rewards, 0.0, 0.0, 0.0);
}

fn narrowed(rewards: vec4f) -> Rewards {
    return rewards.x;
}
