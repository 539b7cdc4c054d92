// The steps of a log, as a learner draws them. `labels` is [run][row].
#import generated/log
#reads settings labels

fn draw_logged(key: vec4u) -> u32 {
    return logged[LOG_ENTRIES_AT + key.x % LOG_ENTRIES];
}

// It is recomputed at today's weights.
fn logged_reward(run: u32, entry: u32) -> f32 {
    if PAYS_COLUMN {
        return logged_value(entry, vec2u(PAID_COLUMN), false);
    }
    var reward = 0.0;
    for (var term = 0u; term < LABELLED_TERMS; term++) {
        reward += settings[run].term_weights[term / 4u][term % 4u] * labels[run * LOG_ROWS + (entry & ROW_BITS)].terms[term];
    }
    return reward;
}

fn logged_goes_on(run: u32, entry: u32) -> f32 {
    return f32(labels[run * LOG_ROWS + (entry & ROW_BITS)].outcome == 0u);
}

// The squared distance of these controls from the next row's, or 0 if the episode has no next row.
fn distance_from_logged_next(entry: u32, controls: Controls) -> f32 {
    let has_next = (entry & HAS_NEXT_ACTION) != 0u;
    var next = to_policy_units(logged_action(entry + u32(has_next)));
    var action = controls;
    var distance = 0.0;
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        let apart = units_below(block, OUTPUTS) * (action[block] - next[block]);
        distance += dot(apart, apart);
    }
    return f32(has_next) * distance;
}
