// What is known of each transition of a minibatch. The learner's scratch is [place][block].

// A critic's inputs: with the action that was taken, with a fresh one, and with one at the next state.
const TAKEN_AT = 0u;
const FRESH_AT = INPUT_BLOCKS;
const NEXT_AT = 2u * INPUT_BLOCKS;
// What made the fresh action.
const NOISE_AT = 3u * INPUT_BLOCKS;
// The reward, whether the episode goes on, and the next action's log probability.
const FACTS_AT = NOISE_AT + ACTION_BLOCKS;
// A block each: the critics' values of the fresh action, and their targets' of the next.
const VALUES_AT = FACTS_AT + 1u;
// For each critic, its value's derivatives by its inputs.
const SLOPES_AT = VALUES_AT + 4u;
const DRAWN_BLOCKS = SLOPES_AT + 2u * INPUT_BLOCKS;

fn sample_at(run: u32, place: u32) -> u32 {
    return learner_scratch_at(run) + place * DRAWN_BLOCKS;
}
