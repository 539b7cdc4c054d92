// Gives the newest past policy, `args.player`, the Elo rating that makes its results likeliest. Earlier ones keep theirs,
// so a curve of ratings never changes. Then the baselines are rated anew. One invocation owns one run.
#import experience/games/pool
#writes runs standings

// The natural logarithm of the odds that one point of lead gives.
const ODDS_PER_POINT = 0.00575646273;
const FURTHEST_RATING = 32768.0;

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    let rating = likeliest_rating(run, args.player);
    standings[run * PLAYERS + args.player].rating = rating;
    runs[run].rating = rating;
    for (var baseline = FIRST_BASELINE; baseline < FIRST_PAST; baseline++) {
        standings[run * PLAYERS + baseline].rating = likeliest_rating(run, baseline);
    }
}

// By bisection. Random play stays at 0.
fn likeliest_rating(run: u32, player: u32) -> f32 {
    var rating = 0.0;
    for (var stride = 0.5 * FURTHEST_RATING; stride > 0.01; stride *= 0.5) {
        rating += stride * sign(surplus(run, player, rating));
    }
    return rating;
}

// How much more a player has won than this rating would have it win.
fn surplus(run: u32, player: u32, rating: f32) -> f32 {
    var sum = 0.0;
    for (var rival = 0u; rival < rolled(PLAYERS); rival++) {
        // Baselines meet only past policies, and have no rating until they have met one.
        let counts = select(rival >= FIRST_PAST, args.age > 0u || rival == RANDOM_PLAYER, player >= FIRST_PAST);
        if counts && meets(run, player, rival) {
            let theirs = 1.0 - standings[run * PLAYERS + rival].wins[player];
            let wins = select(theirs, standings[run * PLAYERS + player].wins[rival], player >= FIRST_PAST);
            // One further game is taken as drawn, so that a player who wins them all has a finite lead.
            let share = (wins * f32(RATING_GAMES) + 0.5) / f32(RATING_GAMES + 1u);
            let lead = clamp(ODDS_PER_POINT * (rating - standings[run * PLAYERS + rival].rating), -40.0, 40.0);
            sum += share - 1.0 / (1.0 + exp(-lead));
        }
    }
    return sum;
}
