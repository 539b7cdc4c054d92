// A band's own sums, for the gradient of all but the weights between hidden layers. The way back takes these
// while it has their terms, which saves storing and loading those.
//
// They follow the band's units, and are in the order of a network's slots with those weights left out.
#import nn/banded/bands

const WIDE_WEIGHTS = HEAD_WEIGHTS_AT - FIRST_WEIGHTS;

fn band_sums_at(start: u32) -> u32 {
    return unit_at(start, ROW_BAND_SUMS, 0u);
}

// Stores the sum of every invocation's `value` for one number of a slot of the first layer's weights.
fn set_first_sum(band: Band, slot: u32, part: u32, value: f32) {
    var sum = value;
    for (var distance = 1u; distance < GROUP; distance *= 2u) {
        sum += subgroupShuffleXor(sum, distance);
    }
    activations[band_sums_at(band.start) + slot][part] = subgroupBroadcast(sum, 0u);
}

// Does that for a slot from the head's weights on. Units count from the slot `first`.
fn set_later_sum(band: Band, first: u32, unit: u32, value: f32) {
    set_first_sum(band, first - WIDE_WEIGHTS + unit / 4u, unit % 4u, value);
}
