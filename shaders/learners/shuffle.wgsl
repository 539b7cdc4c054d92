// A fresh order of a run's samples for the epoch `args.index`. One invocation owns one place.
//
// A Feistel network permutes the numbers below a power of two with no sorting and no memory.
// Applying it again until the result is below SAMPLES permutes just those.

const PLACE_BITS = 32u - countLeadingZeros(SAMPLES - 1u);
const LOW_BITS = PLACE_BITS / 2u;
const LOW_MASK = (1u << LOW_BITS) - 1u;
const HIGH_MASK = (1u << (PLACE_BITS - LOW_BITS)) - 1u;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let place = at.x * GROUP + local;
    if place >= SAMPLES || runs[run].status != TRAINING {
        return;
    }
    let key = key_for(settings[run].seed, FOR_SHUFFLING, args.index, args.update);
    var sample = permute(place, key);
    while sample >= SAMPLES {
        sample = permute(sample, key);
    }
    rollout[run * SAMPLES + place].shuffled = sample;
}

fn permute(number: u32, key: vec4u) -> u32 {
    var low = number & LOW_MASK;
    var high = number >> LOW_BITS;
    high ^= scramble(low + key.x) & HIGH_MASK;
    low ^= scramble(high + key.y) & LOW_MASK;
    high ^= scramble(low + key.z) & HIGH_MASK;
    low ^= scramble(high + key.w) & LOW_MASK;
    return (high << LOW_BITS) | low;
}

fn scramble(number: u32) -> u32 {
    let once = (number ^ (number >> 16u)) * 0x7feb352du;
    let twice = (once ^ (once >> 15u)) * 0x846ca68bu;
    return twice ^ (twice >> 16u);
}
