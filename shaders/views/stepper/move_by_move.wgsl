// In a game of turns, a host's step is one move, whoever makes it.
#import experience/games/turns

fn take_seats(run: u32, lane: ptr<function, Lane>) {
    draw_seats(run, lane);
    // An agent is paid before its first move, at a `t` of 0, which must not be taken for a cut.
    (*lane).cut = 0xffffffffu;
}

fn take_step(run: u32, lane: ptr<function, Lane>, chosen: Controls) -> Feedback {
    let action = action_of_player(run, lane, mover_in((*lane).state, (*lane).params));
    return make_move(run, lane, action, (*lane).t + u32(is_to_move(*lane)));
}
