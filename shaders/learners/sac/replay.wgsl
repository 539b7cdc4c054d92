// The replay buffer, a ring of whole rollouts. `replay` is [run][rollout][step][lane].
// Observations are raw and terms unweighted, so that both are read under the settings of the day.

const REPLAY_SIZE = REPLAY_ROLLOUTS * HORIZON * LANES;

struct Stored {
    observation: Inputs,
    next_observation: Inputs,
    // In the policy's units.
    action: Controls,
    terms: array<vec4f, TERM_BLOCKS>,
    // 0 after a termination, and else 1.
    goes_on: f32,
}

@group(0) @binding(6) var<storage, read_write> replay: array<Stored>;

fn stored_count(run: u32) -> u32 {
    return min(runs[run].replayed, REPLAY_ROLLOUTS) * HORIZON * LANES;
}
