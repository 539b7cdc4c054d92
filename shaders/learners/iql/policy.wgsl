// IQL's policy is stochastic, and a network of its own values each state.
#import learners/policy_gradient/policy generated/infer

fn state_value(run: u32, seen: Features, head: Head) -> f32 {
    return infer(network_at(run, VALUE), seen)[0].x;
}
