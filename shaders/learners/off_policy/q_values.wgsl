// Fills in a minibatch's `values`. One workgroup owns `args.per_group` of its `args.count` places, for the slot that
// y picks from `args.first_slot` on. A further module says what each slot is, as `twin_critics.wgsl` does.
#import generated/slopes
#reads runs weights
#writes minibatch

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    let slot = args.first_slot + group.y;
    let network = network_at(run, valuer(slot));
    hold_weights(network, local);
    if has_slopes(slot) {
        hold_for_backward(network);
    }
    let end = min((group.x + 1u) * args.per_group, args.count);
    for (var first = group.x * args.per_group; first < end; first += TOGETHER) {
        let sample = run * args.count + place_of(first, local, end);
        var found = value_and_slopes(network, valued(sample, slot), has_slopes(slot));
        if local < TOGETHER {
            minibatch[sample].values[slot] = found.value;
            for (var block = 0u; has_slopes(slot) && block < INPUT_BLOCKS; block++) {
                minibatch[sample].slopes[slot * INPUT_BLOCKS + block] = found.by_input[block];
            }
        }
    }
}
