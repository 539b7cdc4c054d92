// One turn of a rollout in an environment that the host steps. One invocation owns one lane.
// A lane's `number` is the place of its step in the rollout. Lanes do not keep in step, since a host may spend one
// on a reset, so those that are ahead play on past the horizon and are not recorded.
#import experience/external/exchange experience/step experience/tally generated/record
#writes lanes

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if index >= LANES || runs[run].status != TRAINING {
        return;
    }
    let report = reports[index];
    var lane = lanes[index];
    open_tally(index, args.is_first != 0u);
    if report.has_stepped != 0u && lane.phase == PLAYING {
        let order = orders[index];
        let feedback = take_report(run, &lane, report, to_env_units(order.chosen), false);
        lane.discounted_return = settings[run].gamma * lane.discounted_return + feedback.reward;
        if report.number < HORIZON {
            let decision = Decision(order.chosen, order.log_prob);
            let step = Experience(order.raw_observation, order.observation, EVERY_CHOICE, decision, feedback);
            count_visit(run, lane);
            record(run, index, report.number, step, &lane);
            tally_step(index, lane, order.raw_observation, feedback);
        }
        tally_episode(index, lane, feedback);
    }
    if report.has_begun != 0u && lane.phase != FAULTED {
        let key = key_for(settings[run].seed, FOR_TRAINING, index + LANES * args.turn, args.update);
        lane = begin_at(run, key, Params(), report.start);
    }
    // The weights will change before the next rollout's first step.
    if args.is_last == 0u && lane.phase == PLAYING {
        let head = consult_policy(run, index, &lane);
        give_order(index, sample_action(run, head, lane.key, lane.t));
    }
    close_tally(index, lane);
    lanes[index] = lane;
}
