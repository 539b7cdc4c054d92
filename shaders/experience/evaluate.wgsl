// Plays a range of steps of an evaluation, with no exploration noise. A workgroup owns TOGETHER
// episodes, and each stops when it ends, so long episodes count as much as short ones.
#import environment/transition generated/features generated/infer_in_step generated/policy
#reads settings runs weights
#writes evaluation_lanes

fn invoke(run: u32, group: vec2u, local: u32) {
    let status = runs[run].status;
    let joins = status == WAITING && args.takes_waiting != 0u;
    if status != TRAINING && status != DIVERGED && !joins {
        return;
    }
    let is_spare = local >= TOGETHER || group.x * TOGETHER + local >= EPISODES;
    let index = min(group.x * TOGETHER + min(local, TOGETHER - 1u), EPISODES - 1u);
    var lane = evaluation_lanes[run * EPISODES + index];
    let is_test = CURRICULUM && args.is_stage_test != 0u;
    if is_test {
        enter_stage(run);
    }
    let policy = select(run, args.policy, args.shares_policy != 0u);
    cast_evaluation(run, policy, index);
    if args.first == 0u && !is_spare {
        // How many updates pass before the host hears of a divergence depends on timing.
        let updates = select(args.update, runs[run].updates, status != TRAINING);
        let purpose = select(FOR_EVALUATION, FOR_CURRICULUM, is_test);
        lane = begin_episode(run, key_for(settings[run].seed, purpose, index, updates));
    }
    hold_weights(network_at(policy, ACTOR), local);
    for (var taken = 0u; taken < args.count; taken++) {
        var observation = Features();
        if !is_spare && lane.phase == PLAYING {
            let seen = normalize_observation(policy, checked_observation(run, &lane));
            observation = features_of(network_at(policy, ACTOR), seen, &lane);
        }
        let plays = !is_spare && lane.phase == PLAYING;
        if !any_together(plays) {
            break;
        }
        let head = infer_together(network_at(policy, ACTOR), observation);
        if plays {
            transition(run, &lane, to_env_units(judged_action(policy, masked(head, allowed_in(lane)), lane.key, lane.t)));
        }
    }
    if !is_spare {
        evaluation_lanes[run * EPISODES + index] = lane;
    }
}
