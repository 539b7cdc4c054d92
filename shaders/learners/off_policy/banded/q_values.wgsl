// Values a minibatch's fresh actions with the two critics, and its next ones with their targets. One workgroup owns
// one band of the `args.count` places from `args.first`, for the one of those four that y picks from `args.first_critic` on.
#import generated/slopes
#reads runs weights
#writes minibatch activations

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    // Lavapipe gives each thread neighbouring workgroups, so critics alternate with targets, which cost half as much.
    let critic = select(args.first_critic + group.y, group.y % 2u * 2u + group.y / 2u, args.critics == 4u);
    let is_target = critic >= 2u;
    let network = network_at(run, select(CRITIC1, TARGET1, is_target) + critic % 2u);
    let band = band_of(run, group.y * args.bands + group.x, local);
    let first = run * args.size + args.first;
    for (var turn = 0u; turn < rolled(TURNS); turn++) {
        let sample = first + min(place_in_band(group.x, turn, local), args.count - 1u);
        var inputs = minibatch[sample].fresh;
        if is_target {
            inputs = minibatch[sample].next;
        }
        set_inputs(band, turn, inputs);
    }
    forward(network, band, !is_target);
    if !is_target {
        find_slopes(network, band);
    }
    for (var turn = 0u; turn < rolled(TURNS); turn++) {
        let sample = first + min(place_in_band(group.x, turn, local), args.count - 1u);
        minibatch[sample].values[critic] = head_of(band, turn)[0].x;
        for (var block = 0u; !is_target && block < rolled(INPUT_BLOCKS); block++) {
            minibatch[sample].slopes[critic * INPUT_BLOCKS + block] = load_turn(band, block, turn);
        }
    }
}
