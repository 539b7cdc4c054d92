// The sizes of a minibatch in which every place has a sample.

fn minibatch_index() -> u32 {
    return args.index;
}

fn minibatch_size(run: u32) -> u32 {
    return args.size;
}

fn chunk_size(run: u32) -> u32 {
    return args.count;
}
