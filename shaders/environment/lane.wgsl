// The types of what a lane holds.

// A choice's index in the first place, or the controls.
alias Controls = array<vec4f, ACTION_BLOCKS>;
alias Terms = array<vec4f, TERM_BLOCKS>;
alias Memory = array<f32, MEMORY_SLOTS>;
