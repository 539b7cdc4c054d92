// The chance that the run's first policy gives each action of the rollout.
// One workgroup owns `args.per_group` samples.
#import experience/policy generated/infer_together generated/rollout_masks
#reads settings runs weights
#writes rollout

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    hold_weights(network_at(run, REFERENCE), local);
    let end = min((group.x + 1u) * args.per_group, SAMPLES);
    for (var first = group.x * args.per_group; first < end; first += TOGETHER) {
        let sample = run * SAMPLES + place_of(first, local, end);
        let head = infer_together(network_at(run, REFERENCE), rollout[sample].observation);
        if local < TOGETHER {
            rollout[sample].reference_log_prob = log_prob_of(run, masked(head, allowed_at(sample, false)), rollout[sample].action);
        }
    }
}

fn log_prob_of(run: u32, outputs: Head, taken: Controls) -> f32 {
    var head = outputs;
    var action = taken;
    if DISCRETE {
        let choice = u32(action[0].x);
        head = log_probabilities(head);
        return head[choice / 4u][choice % 4u];
    }
    var log_prob = 0.0;
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        let log_deviation = log_std(run, REFERENCE, block);
        let noise = (action[block] - head[block]) * exp(-log_deviation);
        log_prob -= dot(units_below(block, OUTPUTS), 0.5 * noise * noise + log_deviation + HALF_LOG_TAU);
    }
    return log_prob;
}
