// What a learner's loss gives. Its files define
//
//     fn sample_at(run: u32, place: u32) -> u32
//     fn input_block(run: u32, network: u32, sample: u32, block: u32) -> vec4f
//     fn differentiate(run: u32, network: u32, samples: vec4u, head: HeadBlocks) -> Derivatives
//
// and `tiled_loss.wgsl` or `resident_loss.wgsl` calls them for a chunk of a minibatch.

alias HeadBlocks = array<mat4x4f, HEAD_BLOCKS>;

// Of each sample's own loss, in activation blocks.
struct Derivatives {
    head: HeadBlocks,
    log_std: HeadBlocks,
    // Four figures that the learner wants the means of.
    statistics: mat4x4f,
}

// Each sample's values, times its share.
fn scaled(block: mat4x4f, share: vec4f) -> mat4x4f {
    return mat4x4f(block[0] * share, block[1] * share, block[2] * share, block[3] * share);
}

fn weighted(unweighted: Derivatives, share: vec4f) -> Derivatives {
    var found = unweighted;
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        found.head[block] = scaled(found.head[block], share);
        found.log_std[block] = scaled(found.log_std[block], share);
    }
    found.statistics = scaled(found.statistics, share);
    return found;
}
