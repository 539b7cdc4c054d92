// The critic's first output values the reward, and each further one a constraint's cost.
#import learners/policy_gradient/policy generated/infer

const VALUER = CRITIC;

fn value_of(head: Head, choices: u32) -> Rewards {
    return narrowed(head[0]);
}

fn state_value(run: u32, seen: Features, head: Head) -> f32 {
    return infer(network_at(run, CRITIC), seen)[0].x;
}
