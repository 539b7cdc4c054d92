// Plays stored episodes again, with the same luck and actions, towards a goal that each went on to achieve. So the
// observations, the terms with their memory, and the endings are all just what they would have been.
// One invocation owns one lane of hindsight, which follows one of training's lanes, and stores a copy at every step.
#import environment/transition experience/step generated/goal generated/policy generated/record
#reads settings runs weights
#writes hindsight_lanes replay

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if index >= HINDSIGHT_LANES || runs[run].status != TRAINING {
        return;
    }
    let followed = index % LANES;
    var lane = hindsight_lanes[run * HINDSIGHT_LANES + index];
    var paid = select(lane.paid, vec2f(0.0), args.first == 0u);
    enter_stage(run);
    refresh_params(run, &lane, 1.0);

    for (var now = args.first; now < args.first + args.count; now++) {
        if !can_go_on(run, followed, lane) {
            lane = begin_again(run, followed, key_for(settings[run].seed, FOR_HINDSIGHT, index, args.update * HORIZON + now));
        }
        let plays = can_go_on(run, followed, lane);
        var reward = 0.0;
        if plays {
            let raw = checked_observation(run, &lane);
            let is_sound = lane.phase == PLAYING;
            let action = replay[stored_at(run, lane.ring_step, followed)].action;
            let feedback = transition(run, &lane, to_env_units(action));
            record(run, LANES + index, now, Experience(raw, Features(), EVERY_CHOICE, Decision(action, 0.0), feedback), &lane);
            lane.phase = select(FAULTED, lane.phase, is_sound);
            lane.ring_step = (lane.ring_step + 1u) % RING_STEPS;
            reward = feedback.reward;
        }
        if plays && lane.phase != FAULTED {
            lane.discounted_return = settings[run].gamma * lane.discounted_return + reward;
            paid += vec2f(reward, lane.discounted_return * lane.discounted_return);
        } else {
            // The ring has lost the episode's start, or the reward is undefined for this goal. A real step fills the place.
            let ring_step = ring_step_of(run, now);
            replay[stored_at(run, ring_step, LANES + index)] = replay[stored_at(run, ring_step, followed)];
        }
    }
    lane.paid = paid;
    hindsight_lanes[run * HINDSIGHT_LANES + index] = lane;
}

// Whether the goal's step is still to come, and the ring holds the next one.
fn can_go_on(run: u32, followed: u32, lane: Lane) -> bool {
    let next = stored_at(run, lane.ring_step, followed);
    let is_held = all(replay[next].key == lane.key) && replay[next].t == lane.t + 1u;
    return lane.phase == PLAYING && lane.t < lane.last_t && is_held;
}

// Draws one of the followed lane's latest steps, and begins its episode with the goal that it achieved.
fn begin_again(run: u32, followed: u32, draw: vec4u) -> Lane {
    let latest = min(min(runs[run].replayed + 1u, REPLAY_ROLLOUTS) * HORIZON, settings[run].max_steps);
    let last = (ring_step_of(run, HORIZON - 1u) + RING_STEPS - draw.x % latest) % RING_STEPS;
    let at = stored_at(run, last, followed);
    let key = replay[at].key;
    let params = episode_params(run, key, 1.0);
    var lane = begin_at(run, key, params, with_goal(first_state(key, params), replay[at].achieved));
    lane.last_t = replay[at].t;
    lane.ring_step = (last + 1u + RING_STEPS - lane.last_t % RING_STEPS) % RING_STEPS;
    return lane;
}
