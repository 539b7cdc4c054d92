// A clone has no critic.
#import learners/policy_gradient/policy

fn state_value(run: u32, seen: Features, head: Head) -> f32 {
    return 0.0;
}
