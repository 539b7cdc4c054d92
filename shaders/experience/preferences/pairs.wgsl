// The pairs of clips that have been answered. A pair's steps count through its first clip and then its second.

const PAIR_STEPS = 2u * CLIP_STEPS;

// The chance that the first of two clips is preferred, from its lead in reward.
fn preference(lead: vec4f) -> vec4f {
    return 0.5 + 0.5 * squash(0.5 * lead);
}

// 1 for a step of the first clip, -1 for one of the second, and 0 past a clip's end.
fn side_of(pair: u32, step: u32) -> f32 {
    let is_first = step < CLIP_STEPS;
    let is_played = f32(step % CLIP_STEPS) < select(pairs[pair].steps[1], pairs[pair].steps[0], is_first);
    return f32(is_played) * select(-1.0, 1.0, is_first);
}
