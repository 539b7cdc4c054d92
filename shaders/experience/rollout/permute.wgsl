// A Feistel network permutes the numbers below a power of two with no sorting and no memory.
// Applying it again until the result is below `count` permutes just those.

// Each epoch has an order of its own.
fn permuted(run: u32, number: u32, count: u32) -> u32 {
    let key = key_for(settings[run].seed, FOR_SHUFFLING, args.epoch, args.update);
    let bits = 32u - countLeadingZeros(count - 1u);
    var moved = permute(number, bits, key);
    while moved >= count {
        moved = permute(moved, bits, key);
    }
    return moved;
}

fn permute(number: u32, bits: u32, key: vec4u) -> u32 {
    let low_bits = bits / 2u;
    let low_mask = (1u << low_bits) - 1u;
    let high_mask = (1u << (bits - low_bits)) - 1u;
    var low = number & low_mask;
    var high = number >> low_bits;
    high ^= scramble(low + key.x) & high_mask;
    low ^= scramble(high + key.y) & low_mask;
    high ^= scramble(low + key.z) & high_mask;
    low ^= scramble(high + key.w) & low_mask;
    return (high << low_bits) | low;
}

fn scramble(number: u32) -> u32 {
    let once = (number ^ (number >> 16u)) * 0x7feb352du;
    let twice = (once ^ (once >> 15u)) * 0x846ca68bu;
    return twice ^ (twice >> 16u);
}
