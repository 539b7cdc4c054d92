// Plays a range of steps of the episodes of a log. One invocation owns one of `args.lanes` episodes, which count from
// `args.episode`. Its first frame is its start. A further module defines `intended`, the player's action in the
// environment's units.
#import views/frame generated/policy_units
#reads settings runs weights
#writes lanes frames

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if index >= args.lanes {
        return;
    }
    is_training = true;
    var lane = lanes[index];
    if args.first == 0u {
        lane = begin_episode(run, key_for(args.seed, FOR_RECORDING, args.episode + index, 0u));
        frames[index] = played(run, &lane, Frame(), false);
    }
    for (var now = args.first; now < args.first + args.count && lane.phase == PLAYING; now++) {
        var frame = Frame();
        frame.observation = checked_observation(run, &lane);
        frame.action = disturbed(lane, intended(run, index, &lane, frame.observation));
        frames[(now + 1u) * args.lanes + index] = played(run, &lane, frame, true);
    }
    lanes[index] = lane;
}

fn disturbed(lane: Lane, intended: Controls) -> Controls {
    var rng = stream_of(lane.key, ACTION_STREAM, lane.t);
    if random(&rng) < args.random_share {
        return to_env_units(uniform_action(allowed_in(lane), &rng));
    }
    if DISCRETE {
        return intended;
    }
    var action = to_policy_units(intended);
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        action[block] += args.noise * random_normal4(&rng);
    }
    return clamp_controls(to_env_units(action));
}
