// A lane keeps the choices that its state allows, so the environment is asked only once in a step.
#import environment/choices generated/world

fn allowed_in(lane: Lane) -> u32 {
    return lane.allowed;
}

// It follows every change of a lane's state or parameters.
fn find_allowed(lane: ptr<function, Lane>) {
    var choices = 0u;
    for (var choice = 0u; choice < OUTPUTS; choice++) {
        choices |= u32(allowed_in_seat((*lane).state, seat_of(*lane), choice, (*lane).params)) << choice;
    }
    (*lane).allowed = choices;
}
