// What a lane adds up during one rollout. `scratch` is [run][lane][block].

// The number, length and score of the episodes that ended.
const EPISODES_TALLY = 0u;
// The steps that it played, those with a negative reward, and whether it faulted.
const STEPS_TALLY = 1u;
// What is normalised: the observation's blocks, and one more whose first number is the discounted return.
const MOMENT_BLOCKS = INPUT_BLOCKS + 1u;
// Their first values, and the sums of later offsets from those and of the offsets' squares. Sums about
// anything further away would lose a small variance to rounding.
const PIVOTS_TALLY = 2u;
const OFFSETS_TALLY = PIVOTS_TALLY + MOMENT_BLOCKS;
const SQUARES_TALLY = OFFSETS_TALLY + MOMENT_BLOCKS;
const TERM_SUMS_TALLY = SQUARES_TALLY + MOMENT_BLOCKS;
const TERM_SIZES_TALLY = TERM_SUMS_TALLY + TERM_BLOCKS;
const TALLY_BLOCKS = TERM_SIZES_TALLY + TERM_BLOCKS;
