// What a lane adds up during one rollout. `scratch` is [run][lane][block].

// The number, length and score of the episodes that ended.
const EPISODES_TALLY = 0u;
// The discounted return less its running mean, the square of that, negative rewards and faults.
const STEPS_TALLY = 1u;
// Observations less their running mean, and the squares of those.
const OFFSETS_TALLY = 2u;
const SQUARES_TALLY = OFFSETS_TALLY + INPUT_BLOCKS;
const TERM_SUMS_TALLY = SQUARES_TALLY + INPUT_BLOCKS;
const TERM_SIZES_TALLY = TERM_SUMS_TALLY + TERM_BLOCKS;
const TALLY_BLOCKS = TERM_SIZES_TALLY + TERM_BLOCKS;
