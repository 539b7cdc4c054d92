// Takes the plan's first step, as the frame `args.frame`, or else begins the evaluation episode `args.episode`.
// One invocation owns the agent.
#import views/frame experience/policy views/preview/plan
#reads settings runs weights
#writes lanes plan frames

fn invoke(run: u32, group: vec2u, local: u32) {
    if args.begins != 0u {
        cast_evaluation(run, run, args.episode);
        lanes[0] = begin_episode(run, key_for(settings[run].seed, FOR_EVALUATION, args.episode, args.update));
        return;
    }
    skip_untaught_reward(run);
    var lane = lanes[0];
    // A fault at the reset has not been shown yet.
    if lane.phase == ENDED || (lane.phase == FAULTED && (lane.t > 0u || args.frame > 0u)) {
        return;
    }
    refresh_params(run, &lane, 1.0);
    var frame = Frame();
    frame.observation = observation_of(run, lane);
    frame.action = to_env_units(likeliest(masked(planned(0u), allowed_in(lane))));
    frames[args.frame] = played(run, &lane, frame, true);
    // The step that is done becomes the last of the ring.
    set_planned(0u, planned(args.horizon - 1u));
    lanes[0] = lane;
}
