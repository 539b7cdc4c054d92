// Plays a range of steps of an evaluation's episodes, with a baseline's rule in the place of the policy.
// One invocation owns one episode, and buffers are [run][episode]. A replay has one episode, and records it.
#import views/frame views/rule
#reads settings runs weights
#writes evaluation_lanes frames

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    let is_replay = args.is_replay != 0u;
    if index >= select(EPISODES, 1u, is_replay) {
        return;
    }
    let slot = select(run * EPISODES + index, 0u, is_replay);
    var lane = evaluation_lanes[slot];
    var memory = rule_memories[slot];
    is_training = args.is_demonstrated != 0u;
    cast_evaluation(run, run, args.episode + index);
    cast_teammates_by_rule();
    if args.first == 0u {
        let updates = select(runs[run].updates, args.update, is_replay || runs[run].status == TRAINING);
        lane = begin_episode(run, key_for(settings[run].seed, FOR_EVALUATION, args.episode + index, updates));
    }
    for (var now = args.first; now < args.first + args.count; now++) {
        // A fault at the reset still gets a frame, which reports it.
        if lane.phase != PLAYING && now > 0u {
            break;
        }
        var frame = Frame();
        frame.observation = checked_observation(run, &lane);
        frame.action = follow_rule(&lane, frame.observation, &memory);
        frame.policy = as_policy(frame.action);
        frame = played(run, &lane, frame, true);
        if is_replay {
            frames[now] = frame;
        }
    }
    evaluation_lanes[slot] = lane;
    rule_memories[slot] = memory;
}

// A probability of 1 for the choice, or each control in its own units.
fn as_policy(action: Controls) -> Head {
    var controls = action;
    var described = Head();
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        let is_chosen = vec4f(4u * block + vec4u(0u, 1u, 2u, 3u)) == vec4f(action[0].x);
        described[block] = select(controls[min(block, ACTION_BLOCKS - 1u)], vec4f(is_chosen), DISCRETE);
    }
    return described;
}
