// The reward of each step of the drawn pairs. One workgroup owns `args.per_group` of the `args.count` steps,
// for the network that y picks.
#import generated/infer_together experience/preferences/sampled_pairs
#reads settings runs weights pairs
#writes leads

fn invoke(run: u32, group: vec2u, local: u32) {
    let count = select(args.count, on_hand(run) * PAIR_STEPS, is_held_out() || on_hand(run) == 0u);
    if runs[run].status != TRAINING || group.x * args.per_group >= count {
        return;
    }
    let network = network_at(run, REWARD1 + group.y);
    hold_weights(network, local);
    let end = min((group.x + 1u) * args.per_group, count);
    for (var first = group.x * args.per_group; first < end; first += TOGETHER) {
        let sample = place_of(first, local, end);
        let pair = drawn_pair(run, group.y, sample / PAIR_STEPS);
        let step = sample % PAIR_STEPS;
        var inputs = Inputs();
        for (var block = 0u; block < INPUT_BLOCKS; block++) {
            inputs[block] = pairs[pair].inputs[step * INPUT_BLOCKS + block];
        }
        let signed_reward = side_of(pair, step) * infer_together(network, unremembered(inputs))[0].x;
        if local < TOGETHER {
            leads[lead_at(run, group.y, sample / PAIR_STEPS)].steps[step] = signed_reward;
        }
    }
}
