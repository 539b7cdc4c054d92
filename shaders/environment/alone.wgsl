// A step of an environment with one agent. `experience/games/` defines the same functions for several.

// Expressions have no other agents to read.
struct Company {
    unused: f32,
}

fn seat_of(lane: Lane) -> u32 {
    return 0u;
}

fn is_to_move(lane: Lane) -> bool {
    return true;
}

fn first_company(run: u32, lane: Lane) -> Company {
    return Company();
}

fn take_seats(run: u32, lane: ptr<function, Lane>) {}

fn cast_evaluation(run: u32, policy: u32, episode: u32) {}

fn cast_against_policy(episode: u32) {}

fn cast_rival(player: u32) {}

fn cast_teammates_by_rule() {}

fn take_step(run: u32, lane: ptr<function, Lane>, chosen: Controls) -> Feedback {
    remember(run, lane, chosen);
    let params = (*lane).params;
    var memory = (*lane).memory;
    let raw_action = delayed(chosen, (*lane).t == 0u, &memory);
    let action = clamp_controls(raw_action);
    var rng = stream_of((*lane).key, STEP_STREAM, (*lane).t);
    let outcome = step((*lane).state, to_action(action), params, &rng);
    let t = (*lane).t + 1u;
    let moment = Moment(
        outcome.state,
        measure(outcome.state, params),
        params,
        action,
        raw_action,
        f32(t),
        settings[run].gamma,
        outcome.terminated,
        is_out_of_time(run, *lane, t),
        false,
        learned_reward(run, outcome.state, params, action),
        Company(),
    );
    return settle(run, lane, moment, t, memory);
}
