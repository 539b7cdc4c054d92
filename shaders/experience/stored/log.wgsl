// The steps that a learner draws, where those are all in a log. `replay.wgsl` says what each function gives.
#import experience/log/steps experience/normalisers

fn draw_stored(run: u32, place: u32, size: u32, key: vec4u) -> u32 {
    return draw_logged(key);
}

fn stored_observation(stored: u32, is_next: bool) -> Inputs {
    return logged_observation(stored, is_next);
}

fn stored_action(stored: u32) -> Controls {
    return to_policy_units(logged_action(stored));
}

fn stored_outcome(run: u32, stored: u32) -> vec2f {
    return vec2f(learner_scale(run) * logged_reward(run, stored), logged_goes_on(run, stored));
}

fn distance_from_next(stored: u32, action: Controls) -> f32 {
    return distance_from_logged_next(stored, action);
}
