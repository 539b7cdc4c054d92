// Fills in a minibatch's `values`, as `../q_values.wgsl` does. One workgroup owns one band of the `args.count` places
// from `args.first`, for the slot that y picks from `args.first_slot` on.
#import generated/slopes
#reads runs weights
#writes minibatch activations

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    // Lavapipe gives each thread neighbouring workgroups, so slots with slopes alternate with those that cost half as much.
    let slot = select(args.first_slot + group.y, group.y % 2u * 2u + group.y / 2u, args.slots == 4u);
    let network = network_at(run, valuer(slot));
    let band = band_of(run, group.y * args.bands + group.x, local);
    let first = run * args.size + args.first;
    for (var turn = 0u; turn < rolled(TURNS); turn++) {
        let sample = first + min(place_in_band(group.x, turn, local), args.count - 1u);
        set_inputs(band, turn, valued(sample, slot));
    }
    forward(network, band, has_slopes(slot));
    if has_slopes(slot) {
        find_slopes(network, band);
    }
    for (var turn = 0u; turn < rolled(TURNS); turn++) {
        let sample = first + min(place_in_band(group.x, turn, local), args.count - 1u);
        minibatch[sample].values[slot] = head_of(band, turn)[0].x;
        for (var block = 0u; has_slopes(slot) && block < rolled(INPUT_BLOCKS); block++) {
            minibatch[sample].slopes[slot * INPUT_BLOCKS + block] = load_turn(band, block, turn);
        }
    }
}
