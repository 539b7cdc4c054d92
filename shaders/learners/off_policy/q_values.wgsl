// Values a minibatch's fresh actions with the two critics, and its next ones with their targets.
// One workgroup owns `args.per_group` of its `args.count` places, for the one of those four that y picks
// from `args.first_critic` on.
#import generated/slopes
#reads runs weights
#writes minibatch

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    let critic = args.first_critic + group.y;
    let is_target = critic >= 2u;
    let network = network_at(run, select(CRITIC1, TARGET1, is_target) + critic % 2u);
    hold_weights(network, local);
    if !is_target {
        hold_for_backward(network);
    }
    let end = min((group.x + 1u) * args.per_group, args.count);
    for (var first = group.x * args.per_group; first < end; first += TOGETHER) {
        let sample = run * args.count + place_of(first, local, end);
        var inputs = Inputs();
        if is_target {
            inputs = minibatch[sample].next;
        } else {
            inputs = minibatch[sample].fresh;
        }
        var found = value_and_slopes(network, inputs, !is_target);
        if local < TOGETHER {
            minibatch[sample].values[critic] = found.value;
            for (var block = 0u; !is_target && block < INPUT_BLOCKS; block++) {
                minibatch[sample].slopes[critic * INPUT_BLOCKS + block] = found.by_input[block];
            }
        }
    }
}
