// The replay buffer, a ring of whole rollouts. `replay` is [run][rollout][step][lane].
// Observations are raw and terms unweighted, so that both are read under the settings of the day.
#import experience/normalisers

const REPLAY_SIZE = REPLAY_ROLLOUTS * HORIZON * LANES;

fn stored_count(run: u32) -> u32 {
    return min(runs[run].replayed, REPLAY_ROLLOUTS) * HORIZON * LANES;
}

// A transition's reward is recomputed at today's weights.
fn reward_of(run: u32, stored: u32) -> f32 {
    var terms = terms_of(run, stored);
    var reward = 0.0;
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        reward += dot(settings[run].term_weights[block], terms[block]);
    }
    return learner_scale(run) * reward;
}
