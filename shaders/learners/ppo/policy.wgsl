// The critic's first output values the reward, and the next ones the constraints' costs, unless `term_values.wgsl` splits the first.
#import learners/policy_gradient/policy generated/infer generated/term_values

const VALUER = CRITIC;

fn value_of(head: Head, choices: u32) -> Rewards {
    return narrowed(vec4f(whole_value(head), head[0].yzw));
}

fn state_value(run: u32, seen: Features, head: Head) -> f32 {
    return whole_value(infer(network_at(run, CRITIC), seen));
}

// They are in the reward's units.
fn expected_terms(run: u32, seen: Features) -> Terms {
    var values = term_values_in(infer(network_at(run, CRITIC), seen));
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        values[block] /= learner_scale(run);
    }
    return values;
}
