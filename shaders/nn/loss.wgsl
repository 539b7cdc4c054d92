// What a learner's loss gives. Its file defines
//
//     fn differentiate(run: u32, network: u32, samples: vec4u, head: HeadBlocks) -> Derivatives
//
// and `tiled_loss.wgsl` or `resident_loss.wgsl` calls that for a chunk of a minibatch. `args.total` is
// the minibatch's size.

alias HeadBlocks = array<mat4x4f, HEAD_BLOCKS>;

// Of each sample's own loss, in activation blocks.
struct Derivatives {
    head: HeadBlocks,
    log_std: HeadBlocks,
    // Four figures that the learner wants the means of.
    statistics: mat4x4f,
}
