// What a loss gives. Its kernel imports `generated/backpropagation`, and defines
//
//     fn sample_at(run: u32, place: u32) -> u32
//     fn input_block(run: u32, network: u32, sample: u32, block: u32) -> vec4f      of its features
//     fn differentiate(run: u32, network: u32, samples: vec4u, head: HeadBlocks) -> Derivatives
//
// The back end calls them for a chunk of a minibatch: `args.count` of its places from `args.first`.
#import nn/weights

alias HeadBlocks = array<mat4x4f, HEAD_BLOCKS>;

// These are derivatives of each sample's own loss, in activation blocks.
struct Derivatives {
    head: HeadBlocks,
    log_std: HeadBlocks,
    // Four figures that the learner wants the means of.
    statistics: mat4x4f,
}

// From four samples' vectors to an activation block.
fn by_unit(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> mat4x4f {
    return transpose(mat4x4f(a, b, c, d));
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

// The same for one sample alone.
struct OwnDerivatives {
    head: Head,
    log_std: Head,
    statistics: vec4f,
}

// A loss is written for four samples, and the compiler drops three. `share` is the sample's in the minibatch's mean.
fn differentiate_one(run: u32, network: u32, sample: u32, outputs: Head, share: f32) -> OwnDerivatives {
    var head = outputs;
    var blocks = HeadBlocks();
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        blocks[block] = by_unit(head[block], head[block], head[block], head[block]);
    }
    var found = differentiate(run, network, vec4u(sample), blocks);
    var own = OwnDerivatives(Head(), Head(), share * transpose(found.statistics)[0]);
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        own.head[block] = share * transpose(found.head[block])[0];
        own.log_std[block] = share * transpose(found.log_std[block])[0];
    }
    return own;
}
