// Moves both target networks towards their critics. One invocation owns SPAN vec4s of weights.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    for (var turn = 0u; turn < rolled(SPAN); turn++) {
        let index = (at.x * SPAN + turn) * GROUP + local;
        if index < 2u * NETWORK_SIZE && runs[run].status == TRAINING {
            let follower = network_at(run, FROZEN) + index;
            weights[follower] += settings[run].target_rate * (weights[network_at(run, CRITIC) + index] - weights[follower]);
        }
    }
}
