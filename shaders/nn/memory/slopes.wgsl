// The derivatives of a minibatch's loss by each of its hidden states, through one network's layers alone.
// `memory_slopes` is [run][place][network][block]. Networks count from `args.first_network`.
#writes memory_slopes

fn slopes_at(run: u32, place: u32, network: u32) -> u32 {
    return (run * MEMORY_SLOPES_PLACES + place - args.start) * SLOPES_SIZE + network * MEMORY_BLOCKS;
}

fn keep_slopes(at: u32, slopes: vec4f) {
    memory_slopes[at] = slopes;
}

// Units count from the block `at`.
fn keep_slope(at: u32, unit: u32, slope: f32) {
    if unit < 4u * MEMORY_BLOCKS {
        memory_slopes[at + unit / 4u][unit % 4u] = slope;
    }
}
