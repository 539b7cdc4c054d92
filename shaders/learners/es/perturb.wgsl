// Writes each member's weights. One invocation owns one vec4 of one pair, which y picks.
#import nn/weights generated/is_weight learners/es/noise
#reads settings runs
#writes weights

fn invoke(run: u32, group: vec2u, local: u32) {
    let slot = group.x * GROUP + local;
    if slot >= NETWORK_SIZE || runs[run].status != TRAINING {
        return;
    }
    let centre = weights[network_at(run, ACTOR) + slot];
    let nudge = settings[run].weight_noise * is_weight(slot) * pair_noise(run, group.y, slot);
    let even = FIRST_MEMBER + 2u * group.y;
    weights[network_at(run, even) + slot] = centre + nudge;
    weights[network_at(run, even + 1u) + slot] = centre - nudge;
}
