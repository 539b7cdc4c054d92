// A clip that may be asked about: each reward network's sum over it and a scripted teacher's, its
// number of steps, and then each step's inputs.

const CLIP_BLOCKS = 2u + CLIP_STEPS * INPUT_BLOCKS;

// The chance that the first of two clips is preferred, from its lead in reward.
fn preference(lead: vec4f) -> vec4f {
    return 0.5 + 0.5 * squash(0.5 * lead);
}
