// A step of a game in which all agents move at once.
#import experience/games/moves

fn is_to_move(lane: Lane) -> bool {
    return true;
}

fn take_seats(run: u32, lane: ptr<function, Lane>) {
    draw_seats(run, lane);
}

fn take_step(run: u32, lane: ptr<function, Lane>, chosen: Controls) -> Feedback {
    var made = Move();
    made.movers = (1u << AGENTS) - 1u;
    made.actions[0] = clamp_controls(chosen);
    for (var offset = 1u; offset < rolled(AGENTS); offset++) {
        made.actions[offset] = clamp_controls(action_of_player(run, lane, seat_beside((*lane).seat, offset)));
    }
    var actions = array<Action, AGENTS>();
    for (var offset = 0u; offset < AGENTS; offset++) {
        actions[seat_beside((*lane).seat, offset)] = to_action(made.actions[offset]);
    }
    var rng = stream_of((*lane).key, STEP_STREAM, (*lane).moves);
    let outcome = step((*lane).state, actions, (*lane).params, &rng);
    return pay_move(run, lane, made, chosen, outcome, (*lane).t + 1u, true);
}
