// What passes between a lane and the host that steps its environment. Each dispatch takes in the step that the host
// has made, and chooses the next action. There is one run, and `reports` and `orders` are [lane].
#import environment/transition generated/exchange generated/features generated/infer generated/policy
#reads settings runs weights reports
#writes orders

// `chosen` is in the environment's units.
fn take_report(run: u32, lane: ptr<function, Lane>, report: Report, chosen: Controls, is_cut: bool) -> Feedback {
    remember(run, lane, chosen);
    let t = (*lane).t + 1u;
    let moment = Moment(
        report.state,
        Signals(report.reward),
        (*lane).params,
        clamp_controls(chosen),
        chosen,
        f32(t),
        settings[run].gamma,
        report.terminated != 0u,
        report.truncated != 0u || is_cut,
        false,
        0.0,
        Company(),
    );
    return settle(run, lane, moment, t, (*lane).memory);
}

// Returns what the policy makes of the lane, and keeps what it saw in the lane's order.
fn consult_policy(run: u32, index: u32, lane: ptr<function, Lane>) -> Head {
    let raw = checked_observation(run, lane);
    let seen = features_of(network_at(run, ACTOR), normalize_observation(run, raw), lane);
    orders[index].raw_observation = raw;
    orders[index].observation = seen;
    return infer(network_at(run, ACTOR), seen);
}

fn give_order(index: u32, decision: Decision) {
    orders[index].chosen = decision.action;
    orders[index].log_prob = decision.log_prob;
    orders[index].action = clamp_controls(to_env_units(decision.action));
}
