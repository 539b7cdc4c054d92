// Plays one path through a game's tree, for a responder who meets the policy. One invocation owns one path, and the
// y axis picks the responder's seat. A path's number holds its draws, two bits each, and then its choices as digits.
#import environment/transition
#writes paths

fn invoke(run: u32, group: vec2u, local: u32) {
    let number = group.x * GROUP + local;
    if number >= PATHS || runs[run].status != TRAINING {
        return;
    }
    is_dictated = true;
    dictated_draws = number % (1u << (2u * TREE_DRAWS));
    dictated_chance = 1.0;
    var digits = number >> (2u * TREE_DRAWS);

    var lane = opening(run, group.y);
    var path = Path();
    var known = vec4u(0u);
    var chance = 1.0;
    var is_allowed = true;
    for (var made = 0u; made < rolled(TREE_MOVES) && lane.phase == PLAYING && is_allowed; made++) {
        let choice = digits % OUTPUTS;
        digits /= OUTPUTS;
        let seated = from_seat(lane, mover_in(lane.state, lane.params));
        var seen = exact_observation(seated);
        if seated.seat == lane.seat {
            for (var block = 0u; block < INPUT_BLOCKS; block++) {
                known = hash(known + bitcast<vec4u>(select(seen[block], vec4f(0.0), seen[block] == vec4f(0.0))));
            }
            path.knowledge[made] = hash(known).x | 1u;
            path.choices[made] = choice;
            known.y += choice + 1u;
        } else {
            chance *= chance_of(run, head_of_player(run, PRESENT_PLAYER, seated, seen), choice);
        }
        is_allowed = has_choice(allowed_in(seated), choice);
        var action = Controls();
        action[0].x = f32(choice);
        make_move(run, &lane, action, lane.t + u32(seated.seat == lane.seat));
    }
    // A game that ends early lies on many paths, of which only the one with no draw or digit left over counts.
    path.is_possible = u32(is_allowed && digits == 0u && dictated_draws == 0u && dictated_chance > 0.0);
    path.worth = dictated_chance * chance * lane.score;
    paths[(2u * run + group.y) * PATHS + number] = path;
}

// The game before anyone has moved, with its parameters at their midpoints.
fn opening(run: u32, seat: u32) -> Lane {
    let params = episode_params(run, vec4u(0u), 0.0);
    var rng = Rng();
    let state = reset(params, &rng);
    var lane = Lane();
    lane.phase = PLAYING;
    lane.seat = seat;
    // A cut of 0 would end the game before the second player's first move.
    lane.cut = TREE_MOVES + 1u;
    lane.state = state;
    lane.params = params;
    var memory = Memory();
    let company = first_company(run, lane);
    apply_expressions(Moment(state, company.agents[0].signals, params, Controls(), Controls(), 0.0, 1.0, false, false, true, 0.0, company), &memory);
    lane.memory = memory;
    return lane;
}

fn chance_of(run: u32, head: Head, choice: u32) -> f32 {
    var all = one_hot(head);
    if MIXED {
        all = chances(run, head);
    }
    return all[choice / 4u][choice % 4u];
}
