// What a step pays, with constraints: the reward, and then each cost.

alias Rewards = vec4f;

fn widened(rewards: Rewards) -> vec4f {
    return rewards;
}

fn narrowed(rewards: vec4f) -> Rewards {
    return rewards;
}
