// Without an action mask, a lane keeps nothing.
#import environment/choices

fn allowed_in(lane: Lane) -> u32 {
    return EVERY_CHOICE;
}

fn find_allowed(lane: ptr<function, Lane>) {}
