// A band's own sums, for the gradient of all but the weights between hidden layers. The way back takes these
// while it has their terms, which saves storing and loading those.
//
// They follow the band's units, and are in the order of a network's slots with those weights left out.
#import nn/banded/bands nn/lavapipe/subgroup

const WIDE_WEIGHTS = HEAD_WEIGHTS_AT - FIRST_WEIGHTS;

// Each number has a pair to itself.
fn band_sum_at(start: u32, slot: u32, part: u32) -> u32 {
    return 2u * unit_at(start, ROW_BAND_SUMS, 0u) + 4u * slot + part;
}

// Stores the sum of every invocation's `value` for one number of a slot of the first layer's weights.
fn set_first_sum(band: Band, slot: u32, part: u32, value: f32) {
    activations_in_pairs[band_sum_at(band.start, slot, part)] = paired(vec2f(subgroupBroadcast(stripe_total(value), 0u), 0.0));
}

// Does that for a slot from the head's weights on. Units count from the slot `first`.
fn set_later_sum(band: Band, first: u32, unit: u32, value: f32) {
    set_first_sum(band, first - WIDE_WEIGHTS + unit / 4u, unit % 4u, value);
}
