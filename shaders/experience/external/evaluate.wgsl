// One turn of an evaluation in an environment that the host steps. One invocation owns one of `args.lanes` lanes.
// A lane's `number` is that of the episode which its step belongs to, and `next_number` that of one which begins.
#import experience/external/exchange
#writes evaluation_lanes

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if index >= args.lanes {
        return;
    }
    let report = reports[index];
    if report.has_stepped == 0u && report.has_begun == 0u {
        return;
    }
    var number = report.number;
    var lane = evaluation_lanes[number];
    if report.has_stepped != 0u && lane.phase == PLAYING {
        let is_cut = lane.t + 1u >= settings[run].max_steps;
        take_report(run, &lane, report, to_env_units(orders[index].chosen), is_cut);
        evaluation_lanes[number] = lane;
    }
    if report.has_begun != 0u {
        number = report.next_number;
        lane = begin_at(run, key_for(settings[run].seed, FOR_EVALUATION, number, args.update), Params(), report.start);
    }
    if lane.phase == PLAYING {
        let head = consult_policy(run, index, &lane);
        give_order(index, Decision(judged_action(run, head, lane.key, lane.t), 0.0));
    }
    evaluation_lanes[number] = lane;
}
