// The replay buffer, a ring of whole rollouts. `replay` is [run][rollout][step][lane], with any lanes of hindsight last.
// Observations are raw, terms unweighted and novelty kept as its cell, so that all are read as things stand on the day.
#import experience/normalisers generated/novelty

const STORED_LANES = LANES + HINDSIGHT_LANES;
const RING_STEPS = REPLAY_ROLLOUTS * HORIZON;
const REPLAY_SIZE = RING_STEPS * STORED_LANES;

fn stored_count(run: u32) -> u32 {
    return min(runs[run].replayed, REPLAY_ROLLOUTS) * HORIZON * STORED_LANES;
}

// Where a step of the present rollout lies in the ring.
fn ring_step_of(run: u32, now: u32) -> u32 {
    return runs[run].replayed % REPLAY_ROLLOUTS * HORIZON + now;
}

fn stored_at(run: u32, ring_step: u32, lane: u32) -> u32 {
    return run * REPLAY_SIZE + ring_step * STORED_LANES + lane;
}

// A transition's reward is recomputed at today's weights.
fn reward_of(run: u32, stored: u32) -> f32 {
    var terms = with_novelty(run, terms_of(run, stored));
    var reward = 0.0;
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        reward += dot(settings[run].term_weights[block], terms[block]);
    }
    return learner_scale(run) * reward;
}
