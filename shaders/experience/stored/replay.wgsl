// The steps that a learner draws its minibatches from, where those are all in the replay buffer. `log.wgsl` and
// `both.wgsl` define the same functions.
#import experience/replay/steps

// Gives a number that the functions below take.
fn draw_stored(run: u32, place: u32, size: u32, key: vec4u) -> u32 {
    return draw_replayed(run, key);
}

// It is not normalised.
fn stored_observation(stored: u32, is_next: bool) -> Inputs {
    return replayed_observation(stored, is_next);
}

// It is in the policy's units.
fn stored_action(stored: u32) -> Controls {
    return replay[stored].action;
}

// The reward is in the learner's units, and is followed by whether the episode goes on.
fn stored_outcome(run: u32, stored: u32) -> vec2f {
    return vec2f(reward_of(run, stored), replay[stored].goes_on);
}

// The squared distance of these controls from the next step's, or 0 if that is not known.
fn distance_from_next(stored: u32, action: Controls) -> f32 {
    return 0.0;
}
