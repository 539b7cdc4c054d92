// The gradient that the members' ranks estimate, as that of a loss. One invocation owns one slot.
#import nn/gradients generated/is_weight learners/es/noise
#reads settings runs population
#writes gradients

fn invoke(run: u32, group: vec2u, local: u32) {
    let slot = group.x * GROUP + local;
    if slot >= SLOTS || runs[run].status != TRAINING {
        return;
    }
    let members = run * MEMBERS;
    var sum = vec4f(0.0);
    for (var pair = 0u; pair < rolled(MEMBERS / 2u); pair++) {
        sum += (population[members + 2u * pair].rank - population[members + 2u * pair + 1u].rank) * pair_noise(run, pair, slot);
    }
    let gradient = -is_weight(slot) * sum / (f32(MEMBERS) * settings[run].weight_noise);
    for (var split = 0u; split < SPLITS; split++) {
        gradients[partials_at(run, split, 0u) + slot] = select(vec4f(0.0), gradient, split == 0u);
    }
}
