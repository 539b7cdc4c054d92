// What the player in a seat does: the present policy, a past one, a baseline's rule, or chance.
#import experience/games/casting experience/games/pool generated/infer_own generated/policy generated/rivals generated/teammates_rule
#reads weights

// The game as the agent in another seat has it. That has luck of its own, and counts moves as its steps.
fn from_seat(lane: Lane, seat: u32) -> Lane {
    var seated = lane;
    seated.seat = seat;
    seated.key = hash(lane.key + vec4u(seat + 1u, lane.moves, 0u, 0u));
    find_allowed(&seated);
    return seated;
}

fn head_of_player(run: u32, player: u32, seated: Lane, seen: Inputs) -> Head {
    let policy = run_in_seat(run, seated.seat);
    let is_past = player != PRESENT_PLAYER;
    let network = select(network_at(policy, ACTOR), snapshot_at(policy, player), is_past);
    let means = select(means_at(policy), network + NETWORK_SIZE, is_past);
    var inputs = seen;
    for (var block = 0u; NORMALIZE_OBSERVATIONS && block < rolled(INPUT_BLOCKS); block++) {
        inputs[block] = normalized_block(means + block, inputs[block]);
    }
    return masked(infer_own(network, inputs), allowed_in(seated));
}

// The action is in the environment's units. Whatever goes wrong is left in the lane's `fault`.
fn action_of_player(run: u32, lane: ptr<function, Lane>, seat: u32) -> Controls {
    let player = player_in(*lane, seat);
    var seated = from_seat(*lane, seat);
    let seen = checked_observation(run, &seated);
    var ruling = Ruling();
    if player == RANDOM_PLAYER {
        var rng = stream_of(seated.key, ACTION_STREAM, 0u);
        ruling.action = to_env_units(uniform_action(allowed_in(seated), &rng));
    } else if player == BY_RULE || (player >= FIRST_BASELINE && player < FIRST_PAST) {
        let sight = sight_of(seated, seen);
        ruling = rivals_ruling(player - FIRST_BASELINE, sight);
        if player == BY_RULE {
            ruling = teammates_ruling(sight);
        }
        ruling.action = ruled_action(seated, ruling);
    } else {
        let policy = run_in_seat(run + casting.policy_offset, seat);
        let head = head_of_player(policy, player, seated, seen);
        ruling.action = best_action(head);
        if MIXED || !casting.is_fixed {
            ruling.action = sample_action(policy, head, seated.key, 0u).action;
        }
        ruling.action = to_env_units(ruling.action);
    }
    let is_stuck = MASKED && allowed_in(seated) == 0u;
    (*lane).fault = first_fault(first_fault(seated.fault, ruling.fault), select(0u, NO_CHOICE, is_stuck));
    return ruling.action;
}
