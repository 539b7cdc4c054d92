// Behaviour cloning makes every logged action likelier alike.
#import learners/off_policy/likelihood

fn differentiate(run: u32, network: u32, s: vec4u, head: HeadBlocks) -> Derivatives {
    return likelihood_loss(run, s, head, vec4f(1.0));
}
