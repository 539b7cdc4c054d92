// The transitions that fitted Q evaluation draws. Every run is a replicate, and all share `fitted`.
#reads settings fitted

var<storage> fitted: array<Fitted>;

// Seven draws in eight are from the steps that the policy would visit. The eighth keeps the whole log in view, since
// those visits are only a guess.
fn drawn_row(run: u32, place: u32) -> u32 {
    let key = key_for(run, FOR_REPLAY, place, args.update * MINIBATCHES + args.index);
    let row = key.x % settings[run].rows;
    return select(fitted[row].visit, row, key.y % 8u == 0u);
}

// A replicate's weight on a row's episode is exponential, as in the Bayesian bootstrap (Rubin, 1981). So none loses
// the only episode that tried some action.
fn weight_of(run: u32, row: u32) -> f32 {
    var rng = Rng(key_for(run, FOR_RESAMPLING, fitted[row].episode, 0u));
    return -log(1.0 - random(&rng));
}
