// Plays a range of steps of an evaluation, with no exploration noise. One invocation owns one
// episode, and stops when it ends, so long episodes count as much as short ones.
#import environment/transition generated/infer generated/policy
#reads settings runs weights
#writes evaluation_lanes

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    let status = runs[run].status;
    let joins = status == WAITING && args.takes_waiting != 0u;
    if index >= EPISODES || (status != TRAINING && status != DIVERGED && !joins) {
        return;
    }
    var lane = evaluation_lanes[run * EPISODES + index];
    if args.first == 0u {
        // How many updates pass before the host hears of a divergence depends on timing.
        let updates = select(args.update, runs[run].updates, status != TRAINING);
        let is_test = CURRICULUM && args.is_stage_test != 0u;
        if is_test {
            enter_stage(run);
        }
        let purpose = select(FOR_EVALUATION, FOR_CURRICULUM, is_test);
        lane = begin_episode(run, key_for(settings[run].seed, purpose, index, updates));
    }
    let policy = select(run, args.policy, args.shares_policy != 0u);
    for (var taken = 0u; taken < args.count; taken++) {
        if lane.phase != PLAYING {
            break;
        }
        let seen = checked_observation(run, &lane);
        if lane.phase == FAULTED {
            break;
        }
        let head = infer(network_at(policy, ACTOR), normalize_observation(policy, seen));
        transition(run, &lane, to_env_units(best_action(head)));
    }
    evaluation_lanes[run * EPISODES + index] = lane;
}
