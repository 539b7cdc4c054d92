// The functions of `nn/slots.wgsl`, for lavapipe. It loads or stores 64 bits for each invocation as fast as 32, but takes
// a vector's numbers one at a time. So these buffers are seen as pairs of numbers.

var<storage> weights_in_pairs: array<u64>;
var<storage> gradients_in_pairs: array<u64>;
var<storage> optimiser_in_pairs: array<u64>;
var<storage> activations_in_pairs: array<u64>;

fn paired(values: vec2f) -> u64 {
    return u64(bitcast<u32>(values.x)) | (u64(bitcast<u32>(values.y)) << 32u);
}

fn unpaired(pair: u64) -> vec2f {
    return bitcast<vec2f>(vec2u(u32(pair), u32(pair >> 32u)));
}

fn weight_slot(at: u32) -> vec4f {
    return vec4f(unpaired(weights_in_pairs[2u * at]), unpaired(weights_in_pairs[2u * at + 1u]));
}

fn set_weight_slot(at: u32, value: vec4f) {
    weights_in_pairs[2u * at] = paired(value.xy);
    weights_in_pairs[2u * at + 1u] = paired(value.zw);
}

fn gradient_slot(at: u32) -> vec4f {
    return vec4f(unpaired(gradients_in_pairs[2u * at]), unpaired(gradients_in_pairs[2u * at + 1u]));
}

fn set_gradient_slot(at: u32, value: vec4f) {
    gradients_in_pairs[2u * at] = paired(value.xy);
    gradients_in_pairs[2u * at + 1u] = paired(value.zw);
}

fn moment_slot(at: u32) -> vec4f {
    return vec4f(unpaired(optimiser_in_pairs[2u * at]), unpaired(optimiser_in_pairs[2u * at + 1u]));
}

fn set_moment_slot(at: u32, value: vec4f) {
    optimiser_in_pairs[2u * at] = paired(value.xy);
    optimiser_in_pairs[2u * at + 1u] = paired(value.zw);
}

// Adds to a slot's partial sums. Those of the first chunk replace what was there.
fn add_partials(at: u32, sums: vec4f) {
    var total = sums;
    if !is_first_chunk() {
        total += gradient_slot(at);
    }
    set_gradient_slot(at, total);
}

// A gather waits for memory a cache line at a time, but loads that every invocation shares overlap. So these bring
// `count` slots into the cache that way, for gathers that follow. What lies past a buffer's end reads as zero.
fn prefetch_weights(first: u32, count: u32) {
    for (var at = first; at < first + count; at += PREFETCHED_SLOTS) {
        var bits = 0u;
        for (var slot = 0u; slot < PREFETCHED_SLOTS; slot += LINE_SLOTS) {
            bits |= u32(weights_in_pairs[2u * (non_negative(at) + slot)]);
        }
        keep(bits);
    }
}

fn prefetch_gradients(first: u32, count: u32) {
    for (var at = first; at < first + count; at += PREFETCHED_SLOTS) {
        var bits = 0u;
        for (var slot = 0u; slot < PREFETCHED_SLOTS; slot += LINE_SLOTS) {
            bits |= u32(gradients_in_pairs[2u * (non_negative(at) + slot)]);
        }
        keep(bits);
    }
}

fn prefetch_moments(first: u32, count: u32) {
    for (var at = first; at < first + count; at += PREFETCHED_SLOTS) {
        var bits = 0u;
        for (var slot = 0u; slot < PREFETCHED_SLOTS; slot += LINE_SLOTS) {
            bits |= u32(optimiser_in_pairs[2u * (non_negative(at) + slot)]);
        }
        keep(bits);
    }
}

const LINE_SLOTS = 4u;
const PREFETCHED_SLOTS = 64u;

var<workgroup> kept: u32;

// Keeps the compiler from dropping the loads that made these bits.
fn keep(bits: u32) {
    kept = bits;
}
