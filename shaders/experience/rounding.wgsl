// Whole returns that are equal but for rounding. Ranking them, or dividing by their spread, would make a
// lesson of the difference.

// This is a share of all that went into a return, whatever its sign.
const RETURN_ROUNDING = 4e-6;
