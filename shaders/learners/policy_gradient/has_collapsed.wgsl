// A policy over choices has stopped exploring once its entropy is low.

// This is a share of a uniform choice's entropy.
const LOW_ENTROPY = 0.6;

fn has_collapsed(run: u32) -> bool {
    return runs[run].losses[ACTOR].y / args.optimiser_steps < LOW_ENTROPY * log(f32(OUTPUTS));
}
