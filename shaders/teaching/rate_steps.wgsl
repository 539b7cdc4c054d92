// The reward of each step of the drawn pairs. One workgroup owns `args.total` of the `args.count` steps,
// for the network that y picks.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let count = select(args.count, on_hand(run) * PAIR_STEPS, is_held_out() || on_hand(run) == 0u);
    if runs[run].status != TRAINING || at.x * args.total >= count {
        return;
    }
    let network = network_at(run, args.networks.x + at.y);
    hold_weights(network, local);
    let end = min((at.x + 1u) * args.total, count);
    for (var first = at.x * args.total; first < end; first += GROUP) {
        let sample = min(first + local, end - 1u);
        let pair = drawn_pair(run, at.y, sample / PAIR_STEPS);
        let step = sample % PAIR_STEPS;
        var inputs = Inputs();
        for (var block = 0u; block < INPUT_BLOCKS; block++) {
            inputs[block] = pairs[step_at(pair, step) + block];
        }
        let signed_reward = side_of(pair, step) * infer(network, inputs)[0].x;
        scratch[lead_at(run, at.y, sample / PAIR_STEPS) + 1u + step] = vec4f(signed_reward);
    }
}
