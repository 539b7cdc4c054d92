// A stored transition's terms, with the learned ones as the ensemble has them now.
#import environment/transition generated/unhidden

fn terms_of(run: u32, stored: u32) -> array<vec4f, TERM_BLOCKS> {
    var terms = replay[stored].terms;
    let action = to_env_units(replay[stored].action);
    let reward = ensemble_mean(run, reward_inputs(unhidden(stored), action));
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        let is_learned = terms_among(LEARNED_TERMS, block) > vec4f(0.0);
        terms[block] = select(terms[block], vec4f(reward), is_learned);
    }
    return terms;
}
