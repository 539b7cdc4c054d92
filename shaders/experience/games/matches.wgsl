// Plays a range of steps of the past policy `args.player`'s games against every other player. One invocation owns one
// game, and `match_lanes` is [run][opponent][game]. Every opponent is met from the same starts, in each seat in turn.
#import environment/transition
#writes match_lanes

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    let rival = index / RATING_GAMES;
    if rival >= PLAYERS || !meets(run, args.player, rival) || runs[run].status != TRAINING {
        return;
    }
    let game = index % RATING_GAMES;
    casting = Casting(true, game % AGENTS, args.player, rival, 0u);
    var lane = match_lanes[run * PLAYERS * RATING_GAMES + index];
    if args.first == 0u {
        lane = begin_episode(run, key_for(settings[run].seed, FOR_RATING, game, args.update));
    }
    for (var taken = 0u; taken < args.count && lane.phase == PLAYING; taken++) {
        let head = head_of_player(run, args.player, lane, observation_of(run, lane));
        transition(run, &lane, to_env_units(judged_action(run_in_seat(run, lane.seat), head, lane.key, lane.t)));
    }
    match_lanes[run * PLAYERS * RATING_GAMES + index] = lane;
}
