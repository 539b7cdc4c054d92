// What a baseline's rule is given, and what it gives.

// A rule reads this, beside its constants.
struct Sight {
    seen: Inputs,
    advice: Advice,
    allowed: u32,
    t: f32,
    starting: bool,
}

// The action is in the environment's units.
struct Ruling {
    action: Controls,
    fault: u32,
}

fn sight_of(lane: Lane, seen: Inputs) -> Sight {
    var rng = stream_of(lane.key, ADVICE_STREAM, lane.t);
    let advice = advise_in_seat(lane.state, seat_of(lane), lane.params, &rng);
    return Sight(seen, advice, allowed_in(lane), f32(lane.t), lane.t == 0u);
}

// A rule's number for a choice becomes the nearest that is allowed.
fn ruled_action(lane: Lane, ruling: Ruling) -> Controls {
    var action = ruling.action;
    if DISCRETE {
        action[0].x = nearest_choice(allowed_in(lane), action[0].x);
    }
    return action;
}
