// The steps that a learner draws, from a log and from the replay buffer. `replay.wgsl` says what each function gives.
#import experience/log/steps experience/replay/steps

// No entry of a log has this bit, and no place in the replay buffer.
const IN_LOG = 0x80000000u;

fn is_logged(stored: u32) -> bool {
    return (stored & IN_LOG) != 0u;
}

// Every minibatch has the same share from the log (Ball and others, 2023).
fn draw_stored(run: u32, place: u32, size: u32, key: vec4u) -> u32 {
    if f32(place) + 0.5 < settings[run].log_share * f32(size) {
        return draw_logged(key) | IN_LOG;
    }
    return draw_replayed(run, key);
}

fn stored_observation(stored: u32, is_next: bool) -> Inputs {
    if is_logged(stored) {
        return logged_observation(stored, is_next);
    }
    return replayed_observation(stored, is_next);
}

fn stored_action(stored: u32) -> Controls {
    if is_logged(stored) {
        return to_policy_units(logged_action(stored));
    }
    return replay[stored].action;
}

fn stored_outcome(run: u32, stored: u32) -> vec2f {
    if is_logged(stored) {
        return vec2f(learner_scale(run) * logged_reward(run, stored), logged_goes_on(run, stored));
    }
    return vec2f(reward_of(run, stored), replay[stored].goes_on);
}

fn distance_from_next(stored: u32, action: Controls) -> f32 {
    if is_logged(stored) {
        return distance_from_logged_next(stored, action);
    }
    return 0.0;
}
