// IQL's three losses. Every vec4 here runs over the four samples `s`.
#import learners/off_policy/likelihood

// The most that one action counts for, where an average one counts for 1.
const MOST_WEIGHT = 100.0;

fn differentiate(run: u32, network: u32, s: vec4u, head: HeadBlocks) -> Derivatives {
    let action_value = min(q_value(s, 2u), q_value(s, 3u));
    if network == ACTOR {
        // Advantages count in their own deviations, so the setting does not depend on the reward's size.
        let advantage = (action_value - q_value(s, 0u)) * inverseSqrt(mean_size(s));
        let weight = exp(min(settings[run].advantage_weight * advantage, vec4f(log(MOST_WEIGHT))));
        return likelihood_loss(run, s, head, weight);
    }
    if network == VALUE {
        return expectile_loss(run, head[0][0], action_value);
    }
    return bellman_loss(run, s, head[0][0], q_value(s, 1u));
}

// Errors count by the expectile where the action is better than the state's value, and else by the rest.
// Statistics: the loss, and the value.
fn expectile_loss(run: u32, value: vec4f, action_value: vec4f) -> Derivatives {
    let error = value - action_value;
    let weight = abs(settings[run].expectile - vec4f(error > vec4f(0.0)));
    var found = Derivatives();
    found.head[0][0] = 2.0 * weight * error;
    found.statistics = mat4x4f(weight * error * error, value, vec4f(0.0), vec4f(0.0));
    return found;
}
