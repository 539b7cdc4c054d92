// Plays `args.clips` clips of the exploring policy, as a range of steps. One invocation owns one clip.
//
// Each begins after a lead-in of up to LEAD_IN steps, so that clips show all parts of an episode.
// `for_teacher.wgsl` or `views/clips_for_person.wgsl` defines
//
//     fn wants_clips(run: u32) -> bool
//     fn clip_run(run: u32) -> u32
//     fn keep_frame(index: u32, step: u32, lane: Lane)
#import environment/transition generated/features generated/infer generated/policy
#reads settings runs weights
#writes evaluation_lanes clips

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if index >= args.clips || !wants_clips(run) {
        return;
    }
    skips_learned_reward = true;
    enter_stage(run);
    let key = key_for(settings[run].seed, FOR_CLIPS, index + args.clips * args.round, args.update);
    let begins_at = key.x % (LEAD_IN + 1u);
    let clip = clip_run(run) * args.clips + index;
    var lane = evaluation_lanes[clip_run(run) * EPISODES + index];
    var sums = select(clips[clip].rewards, vec4f(0.0), args.first == 0u);
    var steps = select(clips[clip].steps, 0u, args.first == 0u);

    for (var now = args.first; now < min(args.first + args.count, begins_at + CLIP_STEPS); now++) {
        // The time limit must not cut a clip short: that says nothing about what was done.
        let is_late = now == begins_at && lane.t + CLIP_STEPS > settings[run].max_steps;
        if now == 0u || is_late || (now <= begins_at && lane.phase != PLAYING) {
            lane = begin_episode(run, hash(key + vec4u(now)));
        }
        if lane.phase != PLAYING {
            continue;
        }
        let seen = checked_observation(run, &lane);
        if lane.phase == FAULTED {
            continue;
        }
        let actor = network_at(run, ACTOR);
        let head = infer(actor, features_of(actor, normalize_observation(run, seen), &lane));
        let action = to_env_units(sample_action(run, masked(head, allowed_in(lane)), lane.key, lane.t).action);
        var feedback = transition(run, &lane, action);
        if now >= begins_at && lane.phase != FAULTED {
            var inputs = reward_inputs(observed(lane.state, lane.params), feedback.action);
            sums += vec4f(ensemble_rewards(run, inputs), feedback.terms[TEACHER_TERM / 4u][TEACHER_TERM % 4u]);
            for (var block = 0u; block < INPUT_BLOCKS; block++) {
                clips[clip].inputs[steps * INPUT_BLOCKS + block] = inputs[block];
            }
            keep_frame(index, steps, lane);
            steps++;
        }
    }
    clips[clip].rewards = sums;
    clips[clip].steps = steps;
    evaluation_lanes[clip_run(run) * EPISODES + index] = lane;
}
