// Takes the plan's first step, as the frame `args.first`. One invocation owns the agent.

// It begins the evaluation episode `args.first`, and takes no step.
const BEGIN = 1u;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u) {
    let run = group.z + args.origin.z;
    if args.flags == BEGIN {
        lanes[0] = begin_episode(run, key_for(settings[run].seed, FOR_EVALUATION, args.first, args.update));
        return;
    }
    skip_untaught_reward(run);
    var lane = lanes[0];
    // A fault at the reset has not been shown yet.
    if lane.phase == ENDED || (lane.phase == FAULTED && (lane.t > 0u || args.first > 0u)) {
        return;
    }
    lane.params = episode_params(run, lane.key, 1.0);
    var frame = Frame();
    frame.observation = observation_of(run, lane);
    frame.action = to_env_units(likeliest(planned(0u)));
    film[args.first] = played(run, &lane, frame, true);
    // The step that is done becomes the last of the ring.
    set_planned(0u, planned(args.index - 1u));
    lanes[0] = lane;
}
