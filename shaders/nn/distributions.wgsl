// The chance of the actions of four samples `s`, with its derivatives. Every vec4 runs over them.
// The importer defines `actions_of`, and `allowed_of`, which gives a bit for each choice that was allowed.
#import environment/choices nn/loss

struct Policy {
    log_prob: vec4f,
    entropy: vec4f,
    log_prob_by_head: HeadBlocks,
    // Categorical: the entropy's derivative by each logit.
    // Gaussian: the log probability's derivative by each log deviation.
    second_slope: HeadBlocks,
}

// The softmax is over the allowed choices, so the others have no slope.
fn categorical(s: vec4u, outputs: HeadBlocks) -> Policy {
    var logits = outputs;
    if MASKED {
        let choices = allowed_of(s);
        for (var choice = 0u; choice < OUTPUTS; choice++) {
            let is_out = (choices & vec4u(1u << choice)) == vec4u(0u);
            logits[choice / 4u][choice % 4u] = select(logits[choice / 4u][choice % 4u], vec4f(MASKED_OUT), is_out);
        }
    }
    var top = logits[0][0];
    for (var choice = 1u; choice < OUTPUTS; choice++) {
        top = max(top, logits[choice / 4u][choice % 4u]);
    }
    var total = vec4f(0.0);
    var weighted = vec4f(0.0);
    for (var choice = 0u; choice < OUTPUTS; choice++) {
        let shifted = logits[choice / 4u][choice % 4u] - top;
        total += exp(shifted);
        weighted += exp(shifted) * shifted;
    }

    let taken = actions_of(s, 0u);
    var policy = Policy();
    policy.entropy = log(total) - weighted / total;
    for (var choice = 0u; choice < OUTPUTS; choice++) {
        let log_prob = logits[choice / 4u][choice % 4u] - top - log(total);
        let is_taken = vec4f(taken == vec4f(f32(choice)));
        policy.log_prob += is_taken * log_prob;
        policy.log_prob_by_head[choice / 4u][choice % 4u] = is_taken - exp(log_prob);
        policy.second_slope[choice / 4u][choice % 4u] = -exp(log_prob) * (log_prob + policy.entropy);
    }
    return policy;
}

fn gaussian(run: u32, s: vec4u, means: HeadBlocks) -> Policy {
    var policy = Policy();
    for (var control = 0u; control < OUTPUTS; control++) {
        let log_deviation = log_std(run, ACTOR, control / 4u)[control % 4u];
        let noise = (actions_of(s, control) - means[control / 4u][control % 4u]) * exp(-log_deviation);
        policy.log_prob -= 0.5 * noise * noise + log_deviation + HALF_LOG_TAU;
        policy.entropy += 0.5 + HALF_LOG_TAU + log_deviation;
        policy.log_prob_by_head[control / 4u][control % 4u] = noise * exp(-log_deviation);
        policy.second_slope[control / 4u][control % 4u] = noise * noise - 1.0;
    }
    return policy;
}
