// Sums the games of `matches.wgsl` into the standing of `args.player`. One invocation owns one opponent.
#import experience/games/pool
#reads runs match_lanes
#writes standings

fn invoke(run: u32, group: vec2u, local: u32) {
    let rival = group.x * GROUP + local;
    if rival >= PLAYERS || !meets(run, args.player, rival) || runs[run].status != TRAINING {
        return;
    }
    var sums = vec2f(0.0);
    for (var game = 0u; game < rolled(RATING_GAMES); game++) {
        let score = match_lanes[(run * PLAYERS + rival) * RATING_GAMES + game].score;
        sums += select(vec2f(0.0), vec2f(0.5 + 0.5 * sign(score), score), is_finite(score));
    }
    standings[run * PLAYERS + args.player].wins[rival] = sums.x / f32(RATING_GAMES);
    standings[run * PLAYERS + args.player].scores[rival] = sums.y / f32(RATING_GAMES);
}
