// ReBRAC's critics expect less of a next action that is far from the logged one.
#import learners/off_policy/losses

fn differentiate(run: u32, network: u32, s: vec4u, head: HeadBlocks) -> Derivatives {
    return critic_loss(run, s, head[0][0], vec2f(0.0, settings[run].critic_penalty));
}
