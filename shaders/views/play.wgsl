// Plays and records a range of steps for the viewer. One invocation owns one of `args.lanes` lanes.
// `script` holds what the host scripts: start states as [lane][value], then actions as [step].
#import views/frame generated/features generated/goal generated/infer generated/policy generated/readings generated/scripted_state
#reads settings runs weights script
#writes lanes frames

var<storage> script: array<vec4f>;

fn scripted(index: u32) -> f32 {
    return script[index / 4u][index % 4u];
}

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if index >= args.lanes {
        return;
    }
    let swarm = args.is_swarm != 0u;
    let driven = args.is_driven != 0u;
    is_training = args.is_demonstrated != 0u;
    if swarm {
        enter_stage(run);
    } else if driven || args.stands_still != 0u {
        cast_against_policy(args.episode);
        cast_rival(args.rival);
    } else {
        cast_evaluation(run, run, args.episode);
    }
    var lane = lanes[index];
    refresh_params(run, &lane, spread());

    for (var now = args.first; now < args.first + args.count; now++) {
        let is_new_scene = SCENERY && (args.update + now) % settings[run].max_steps == 0u;
        if lane.phase == UNSTARTED || (swarm && (lane.phase != PLAYING || is_new_scene)) {
            lane = start(run, index, now);
        } else if lane.phase == FAULTED || (lane.phase == ENDED && !driven) {
            break;
        }
        if args.has_goal != 0u {
            lane.state = with_goal(lane.state, args.goal.xyxy);
        }
        var frame = Frame();
        if args.stands_still != 0u {
            frames[index] = played(run, &lane, frame, false);
            break;
        }
        frame.observation = checked_observation(run, &lane);
        let seen = features_of(network_at(run, ACTOR), normalize_observation(run, frame.observation), &lane);
        let head = masked(infer(network_at(run, ACTOR), seen), allowed_in(lane));
        frame.policy = describe_policy(run, head);
        if swarm {
            frame.action = to_env_units(sample_action(run, head, lane.key, lane.t).action);
        } else {
            frame.action = to_env_units(judged_action(run, head, lane.key, lane.t));
            frame.value = state_value(run, seen, head) / learner_scale(run);
            take_readings(run, lane, seen, &frame);
        }
        if driven && index == 0u {
            for (var block = 0u; block < ACTION_BLOCKS; block++) {
                frame.action[block] = script[args.lanes * STATE_BLOCKS + now * ACTION_BLOCKS + block];
            }
        }

        frames[now * args.lanes + index] = played(run, &lane, frame, true);
    }
    lanes[index] = lane;
}

fn spread() -> f32 {
    return f32(args.has_scripted_starts == 0u);
}

fn start(run: u32, index: u32, now: u32) -> Lane {
    var key = key_for(settings[run].seed, FOR_EVALUATION, args.episode, args.update);
    if args.is_swarm != 0u {
        key = key_for(settings[run].seed, FOR_VIEWING, index, args.update + now);
        if SCENERY {
            // A swarm keeps its surroundings for as long as an episode can last.
            let scene = (args.update + now) / settings[run].max_steps;
            shared_scenery = key_for(settings[run].seed, FOR_VIEWING, 0xffffffffu, scene);
        }
    }
    if args.has_scripted_starts != 0u {
        return begin_at(run, key, episode_params(run, key, 0.0), scripted_state(4u * STATE_BLOCKS * index));
    }
    return begin_episode(run, key);
}

// Each choice's probability, or each control's mean in its own units.
fn describe_policy(run: u32, head: Head) -> Head {
    if DISCRETE {
        return chances(run, head);
    }
    var described = Head();
    var means = to_env_units(best_action(head));
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        described[block] = means[block];
    }
    return described;
}
