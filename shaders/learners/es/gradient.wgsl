// The gradient that the members' ranks estimate, as that of a loss. One invocation owns one slot.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let slot = at.x * GROUP + local;
    if slot >= SLOTS || runs[run].status != TRAINING {
        return;
    }
    let ranks = learner_scratch_at(run) + MEMBERS;
    var sum = vec4f(0.0);
    for (var pair = 0u; pair < rolled(MEMBERS / 2u); pair++) {
        sum += (scratch[ranks + 2u * pair].x - scratch[ranks + 2u * pair + 1u].x) * pair_noise(run, pair, slot);
    }
    let gradient = -is_weight(slot) * sum / (f32(MEMBERS) * settings[run].weight_noise);
    for (var split = 0u; split < SPLITS; split++) {
        scratch[partials_at(run, split, 0u) + slot] = select(vec4f(0.0), gradient, split == 0u);
    }
}
