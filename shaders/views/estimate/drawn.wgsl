// The transitions that fitted Q evaluation draws. Every run is a replicate, and all share `fitted`.
#reads settings fitted

var<storage> fitted: array<Fitted>;

fn drawn_row(run: u32, place: u32) -> u32 {
    return key_for(run, FOR_REPLAY, place, args.update * MINIBATCHES + args.index).x % settings[run].rows;
}

// A replicate's weight on a row's episode is exponential, as in the Bayesian bootstrap (Rubin, 1981). So none loses
// the only episode that tried some action.
fn weight_of(run: u32, row: u32) -> f32 {
    var rng = Rng(key_for(run, FOR_RESAMPLING, fitted[row].episode, 0u));
    return -log(1.0 - random(&rng));
}
