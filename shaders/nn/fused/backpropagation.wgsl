// Forward, the loss's derivative, backward and the weights' gradient, for one block of samples.
#import nn/loss nn/gradients generated/backward generated/memory_slopes
#reads settings runs weights
#writes gradients

// Where a gradient is summed, and whether this block is the first to add to it.
struct Sums {
    at: u32,
    is_first: bool,
}

fn sum_so_far(sums: Sums, slot: u32) -> vec4f {
    if sums.is_first {
        return vec4f(0.0);
    }
    return gradients[sums.at + slot];
}

// The block has the `count` places from `first`, or as many as it holds, of a minibatch of `size`.
fn add_block(run: u32, network: u32, first: u32, count: u32, size: u32, sums: Sums) {
    var sample = 0u;
    var inputs = Features();
    if invocation < TOGETHER {
        sample = sample_at(run, first + min(invocation, count - 1u));
        for (var block = 0u; block < FEATURE_BLOCKS; block++) {
            inputs[block] = input_block(run, network, sample, block);
        }
    }
    let head = infer_together(network_at(run, network), inputs);
    if invocation < TOGETHER {
        var found = differentiate_one(run, network, sample, head, f32(invocation < count) / f32(size));
        for (var block = 0u; block < HEAD_BLOCKS; block++) {
            held[invocation * ROW_STRIDE + HEAD_AT + block] = found.head[block];
            held[invocation * ROW_STRIDE + HEAD_AT + HEAD_BLOCKS + block] = found.log_std[block];
        }
        held[invocation * ROW_STRIDE + INPUT_BLOCKS + SUMMED_BLOCKS - 1u] = found.statistics;
    }
    workgroupBarrier();
    backward(network_at(run, network), sums);
    workgroupBarrier();
    // An invocation reads only its own row, which no other writes before the next block's first barrier.
    if MEMORY_BLOCKS > 0u && invocation < min(count, TOGETHER) {
        for (var block = 0u; block < MEMORY_BLOCKS; block++) {
            let slopes = held[invocation * ROW_STRIDE + INPUT_BLOCKS + block];
            keep_slopes(slopes_at(run, first + invocation, network - args.first_network) + block, slopes);
        }
    }
}

// After its inputs, a row ends up with the derivatives of the biases, and of all that follows those in a network's slots.
fn sum_over_samples(block: u32, sums: Sums) {
    if block < SUMMED_BLOCKS {
        let slot = SLOTS - SUMMED_BLOCKS + block;
        var sum = sum_so_far(sums, slot);
        for (var row = 0u; row < TOGETHER; row++) {
            sum += held[row * ROW_STRIDE + INPUT_BLOCKS + block];
        }
        gradients[sums.at + slot] = sum;
    }
}
