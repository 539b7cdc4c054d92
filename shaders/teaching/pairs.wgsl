// The pairs that have been answered. `pairs` is [run][answer][the label and both clips' numbers of steps,
// each step's inputs as [clip][step]]. A label is the chance that the first clip is the better.

const PAIR_STEPS = 2u * CLIP_STEPS;
const PAIR_BLOCKS = 1u + PAIR_STEPS * INPUT_BLOCKS;
// One answer in this many is held out, and never learned from.
const HOLD_OUT = 5u;

@group(0) @binding(6) var<storage, read_write> pairs: array<vec4f>;

fn pair_at(run: u32, answer: u32) -> u32 {
    return (run * ANSWERS + answer) * PAIR_BLOCKS;
}

// `step` counts through the first clip and then the second.
fn step_at(pair: u32, step: u32) -> u32 {
    return pair + 1u + step * INPUT_BLOCKS;
}

// 1 for a step of the first clip, -1 for one of the second, and 0 past a clip's end.
fn side_of(pair: u32, step: u32) -> f32 {
    let is_first = step < CLIP_STEPS;
    let is_played = f32(step % CLIP_STEPS) < select(pairs[pair].z, pairs[pair].y, is_first);
    return f32(is_played) * select(-1.0, 1.0, is_first);
}
