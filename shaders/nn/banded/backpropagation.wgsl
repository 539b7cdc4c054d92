// Forward, the loss's derivative, and backward, for `weight_gradients.wgsl` to sum.
// One workgroup owns one band of one network, which the y axis picks.
#import nn/loss nn/banded/sums generated/memory_slopes
#reads settings runs weights
#writes activations

fn invoke(run: u32, group: vec2u, local: u32) {
    let network = args.first_network + group.y;
    let count = chunk_size(run);
    if group.x * BAND >= count || runs[run].status != TRAINING {
        return;
    }
    let band = band_of(run, group.y * CHUNK_BANDS + group.x, local);
    for (var turn = 0u; turn < rolled(TURNS); turn++) {
        let sample = sample_at(run, args.first + min(place_in_band(group.x, turn, local), count - 1u));
        for (var block = 0u; block < rolled(FEATURE_BLOCKS); block++) {
            store_turn(band, block, turn, input_block(run, network, sample, block));
        }
    }
    forward(network_at(run, network), band, true);

    // These sum the head's biases, the log deviations and the statistics.
    var by_biases = Head();
    var by_log_std = Head();
    var statistics = vec4f(0.0);
    for (var turn = 0u; turn < rolled(TURNS); turn++) {
        let place = place_in_band(group.x, turn, local);
        let sample = sample_at(run, args.first + min(place, count - 1u));
        // One past the chunk's end has no share in the minibatch's mean.
        let share = f32(place < count) / f32(minibatch_size(run));
        var found = differentiate_one(run, network, sample, head_of(band, turn), share);
        for (var block = 0u; block < HEAD_BLOCKS; block++) {
            store_turn(band, ROW_HEAD_DERIVATIVES + block, turn, found.head[block]);
            by_biases[block] += found.head[block];
            by_log_std[block] += found.log_std[block];
        }
        statistics += found.statistics;
    }
    for (var unit = 0u; unit < 4u * HEAD_BLOCKS; unit++) {
        set_later_sum(band, LOG_STD_AT - HEAD_BLOCKS, unit, by_biases[unit / 4u][unit % 4u]);
        set_later_sum(band, LOG_STD_AT, unit, by_log_std[unit / 4u][unit % 4u]);
    }
    for (var unit = 0u; unit < 4u; unit++) {
        set_later_sum(band, NETWORK_SIZE, unit, statistics[unit]);
    }
    backward(network_at(run, network), band);
    if MEMORY_BLOCKS > 0u {
        for (var turn = 0u; place_in_band(group.x, turn, local) < count && turn < rolled(TURNS); turn++) {
            for (var block = 0u; block < rolled(MEMORY_BLOCKS); block++) {
                let slopes = load_turn(band, FIRST_DERIVATIVES_AT + block, turn);
                keep_slopes(slopes_at(run, args.first + place_in_band(group.x, turn, local), group.y) + block, slopes);
            }
        }
    }
}
