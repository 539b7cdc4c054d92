// TD3's critics learn from the lower of their targets' values, with no bonus for entropy.
#import learners/off_policy/losses

fn differentiate(run: u32, network: u32, s: vec4u, head: HeadBlocks) -> Derivatives {
    return critic_loss(run, s, head[0][0], vec2f(0.0));
}
