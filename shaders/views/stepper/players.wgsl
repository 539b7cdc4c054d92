// The host plays in every seat.
#import experience/games/casting

fn action_of_player(run: u32, lane: ptr<function, Lane>, seat: u32) -> Controls {
    return commands[first_seat + seat].action;
}
