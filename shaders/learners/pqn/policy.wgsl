// How PQN acts: the best choice, but for a share of random ones.
#import experience/policy

const VALUER = ACTOR;

// The one network values each choice, and a state is worth the best that it allows.
fn value_of(outputs: Head, choices: u32) -> f32 {
    var head = masked(outputs, choices);
    var best = head[0].x;
    for (var choice = 1u; choice < OUTPUTS; choice++) {
        best = max(best, head[choice / 4u][choice % 4u]);
    }
    return best;
}

fn epsilon(run: u32) -> f32 {
    let updates = runs[run].updates - min(settings[run].explores_from, runs[run].updates);
    let progress = min(f32(updates) * settings[run].epsilon_rate, 1.0);
    return mix(settings[run].epsilon_start, settings[run].epsilon_end, progress);
}

fn best_action(head: Head) -> Controls {
    return likeliest(head);
}

fn sample_action(run: u32, head: Head, key: vec4u, t: u32) -> Decision {
    var rng = exploration(run, key, t);
    let draws = random4(&rng);
    var action = likeliest(head);
    action[0].x = select(action[0].x, choice_at(choices_of(head), draws.y), draws.x < epsilon(run));
    return Decision(action, 0.0);
}

fn chances(run: u32, head: Head) -> Head {
    var found = one_hot(head);
    // Never quite uniform, so that the best choice still shows.
    let random_share = min(epsilon(run), 0.999);
    let each = 1.0 / f32(max(countOneBits(choices_of(head)), 1u));
    var values = head;
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        found[block] = mix(found[block], each * vec4f(values[block] != vec4f(MASKED_OUT)), random_share);
    }
    return found;
}

fn state_value(run: u32, seen: Features, head: Head) -> f32 {
    return value_of(head, EVERY_CHOICE);
}
