// One move of a game of turns.
#import experience/games/moves

fn mover_in(state: State, params: Params) -> u32 {
    return turn(state, params) % AGENTS;
}

fn is_to_move(lane: Lane) -> bool {
    return mover_in(lane.state, lane.params) == lane.seat;
}

// Whoever is to move takes this action.
fn make_move(run: u32, lane: ptr<function, Lane>, chosen: Controls, t: u32) -> Feedback {
    let mover = mover_in((*lane).state, (*lane).params);
    let action = clamp_controls(chosen);
    var made = Move();
    for (var offset = 0u; offset < AGENTS; offset++) {
        if seat_beside((*lane).seat, offset) == mover {
            made.actions[offset] = action;
            made.movers = 1u << offset;
        }
    }
    var raw_action = Controls();
    if mover == (*lane).seat {
        raw_action = chosen;
    }
    var rng = stream_of((*lane).key, STEP_STREAM, (*lane).moves);
    let outcome = step((*lane).state, to_action(action), (*lane).params, &rng);
    let ends_step = outcome.terminated || mover_in(outcome.state, (*lane).params) == (*lane).seat;
    return pay_move(run, lane, made, raw_action, outcome, t, ends_step);
}
