// Values a minibatch's fresh actions with the two critics, and its next ones with their targets.
// One workgroup owns `args.total` of its `args.count` places, for the one of those four that y picks.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    if runs[run].status != TRAINING {
        return;
    }
    let is_target = at.y >= 2u;
    let network = network_at(run, select(CRITIC, FROZEN, is_target) + at.y % 2u);
    hold_weights(network, local);
    if !is_target {
        hold_for_backward(network);
    }
    let end = min((at.x + 1u) * args.total, args.count);
    for (var first = at.x * args.total; first < end; first += GROUP) {
        let sample = sample_at(run, min(first + local, end - 1u));
        var inputs = Inputs();
        for (var block = 0u; block < INPUT_BLOCKS; block++) {
            inputs[block] = scratch[sample + select(FRESH_AT, NEXT_AT, is_target) + block];
        }
        var found = value_and_slopes(network, inputs, !is_target);
        scratch[sample + VALUES_AT + at.y] = vec4f(found.value);
        if !is_target {
            for (var block = 0u; block < INPUT_BLOCKS; block++) {
                scratch[sample + SLOPES_AT + at.y * INPUT_BLOCKS + block] = found.by_input[block];
            }
        }
    }
}
