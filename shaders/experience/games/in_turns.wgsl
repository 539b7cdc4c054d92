// A step of a game of turns: the lane's own move, and then the others' until it is to move again. All of those pay it,
// so that a game which an opponent ends is credited to the move that allowed that.
#import experience/games/turns

// Moves before the lane's first pay nothing. If they end the game, it takes the seat of whoever began.
fn take_seats(run: u32, lane: ptr<function, Lane>) {
    draw_seats(run, lane);
    let opening = (*lane).state;
    while !is_to_move(*lane) && (*lane).fault == 0u {
        let action = clamp_controls(action_of_player(run, lane, mover_in((*lane).state, (*lane).params)));
        var rng = stream_of((*lane).key, STEP_STREAM, (*lane).moves);
        let outcome = step((*lane).state, to_action(action), (*lane).params, &rng);
        (*lane).state = outcome.state;
        (*lane).moves++;
        if outcome.terminated {
            (*lane).state = opening;
            (*lane).seat = mover_in(opening, (*lane).params);
        }
        (*lane).fault = first_fault((*lane).fault, select(0u, NO_TURN, (*lane).moves > WAITED_MOVES));
    }
}

fn take_step(run: u32, lane: ptr<function, Lane>, chosen: Controls) -> Feedback {
    let t = (*lane).t + 1u;
    var total = Feedback();
    total.action = clamp_controls(chosen);
    var action = chosen;
    for (var waited = 0u; waited <= WAITED_MOVES; waited++) {
        var feedback = make_move(run, lane, action, t);
        for (var block = 0u; block < TERM_BLOCKS; block++) {
            feedback.terms[block] += total.terms[block];
        }
        feedback.score += total.score;
        feedback.reward += total.reward;
        feedback.action = total.action;
        total = feedback;
        if (*lane).phase != PLAYING || is_to_move(*lane) {
            return total;
        }
        action = action_of_player(run, lane, mover_in((*lane).state, (*lane).params));
    }
    total.fault = NO_TURN;
    (*lane).fault = NO_TURN;
    (*lane).phase = FAULTED;
    return total;
}
