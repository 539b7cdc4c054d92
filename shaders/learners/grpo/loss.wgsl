// GRPO's loss: the clipped one, with each sample's advantage and weight from `deal.wgsl`.
#import learners/policy_gradient/clipped

fn differentiate(run: u32, network: u32, s: vec4u, head: HeadBlocks) -> Derivatives {
    let advantage = vec4f(rollout[s.x].advantage, rollout[s.y].advantage, rollout[s.z].advantage, rollout[s.w].advantage);
    let weight = vec4f(rollout[s.x].value, rollout[s.y].value, rollout[s.z].value, rollout[s.w].value);
    return weighted(policy_loss(run, s, head, advantage), weight);
}
