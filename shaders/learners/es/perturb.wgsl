// Writes each member's weights. One invocation owns one vec4 of one pair, which y picks.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let slot = at.x * GROUP + local;
    if slot >= NETWORK_SIZE || runs[run].status != TRAINING {
        return;
    }
    let centre = weights[network_at(run, ACTOR) + slot];
    let nudge = settings[run].weight_noise * is_weight(slot) * pair_noise(run, at.y, slot);
    let even = NETWORKS - MEMBERS + 2u * at.y;
    weights[network_at(run, even) + slot] = centre + nudge;
    weights[network_at(run, even + 1u) + slot] = centre - nudge;
}
