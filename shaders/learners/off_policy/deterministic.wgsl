// A deterministic policy. It explores by Gaussian noise on its controls, after any wholly random updates.
#import learners/off_policy/policy

const NEXT_ACTOR = TARGET_ACTOR;

fn sample_action(run: u32, head: Head, key: vec4u, t: u32) -> Decision {
    var rng = exploration(run, key, t);
    var action = best_action(head);
    let updates = runs[run].updates - min(settings[run].explores_from, runs[run].updates);
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        let noisy = action[block] + settings[run].action_noise * random_normal4(&rng);
        let chosen = select(noisy, 2.0 * random4(&rng) - 1.0, updates < settings[run].random_updates);
        action[block] = clamp(chosen, vec4f(-1.0), vec4f(1.0));
    }
    return Decision(action, 0.0);
}

// Only the next action is noisy, so that no target rests on a narrow peak of a critic.
fn fresh_action(run: u32, head: Head, noises: Controls, is_next: bool) -> Decision {
    var action = best_action(head);
    var noise = noises;
    let most = vec4f(f32(is_next) * settings[run].target_noise_clip);
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        let smoothing = clamp(settings[run].target_noise * noise[block], -most, most);
        action[block] = clamp(action[block] + smoothing, vec4f(-1.0), vec4f(1.0));
    }
    return Decision(action, 0.0);
}
