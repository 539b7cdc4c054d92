// Plays `args.total` clips of the exploring policy, as a range of steps. One invocation owns one clip.
//
// Each begins after a lead-in of up to LEAD_IN steps, so that clips show all parts of an episode.
// `for_teacher.wgsl` or `for_person.wgsl` defines
//
//     fn wants_clips(run: u32) -> bool
//     fn clip_lane(run: u32, index: u32) -> u32
//     fn clip_at(run: u32, index: u32) -> u32
//     fn keep_frame(index: u32, step: u32, lane: Lane)

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let index = at.x * GROUP + local;
    if index >= args.total || !wants_clips(run) {
        return;
    }
    skips_learned_reward = true;
    take_up_stage(run);
    let key = key_for(settings[run].seed, FOR_CLIPS, index + args.total * args.index, args.update);
    let begins_at = key.x % (LEAD_IN + 1u);
    let clip = clip_at(run, index);
    var lane = lanes[clip_lane(run, index)];
    var sums = select(scratch[clip], vec4f(0.0), args.first == 0u);
    var steps = select(u32(scratch[clip + 1u].x), 0u, args.first == 0u);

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
        let head = infer(network_at(run, ACTOR), normalize_observation(run, seen));
        let action = to_env_units(sample_action(run, head, lane.key, lane.t).action);
        var judged = transition(run, &lane, action);
        if now >= begins_at && lane.phase != FAULTED {
            var inputs = reward_inputs(observed(lane.state, lane.params), judged.action);
            sums += vec4f(ensemble_rewards(run, inputs), judged.terms[TEACHER_TERM / 4u][TEACHER_TERM % 4u]);
            for (var block = 0u; block < INPUT_BLOCKS; block++) {
                scratch[clip + 2u + steps * INPUT_BLOCKS + block] = inputs[block];
            }
            keep_frame(index, steps, lane);
            steps++;
        }
    }
    scratch[clip] = sums;
    scratch[clip + 1u] = vec4f(f32(steps));
    lanes[clip_lane(run, index)] = lane;
}
