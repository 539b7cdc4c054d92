// The gradient of a chunk's loss. One workgroup owns one split of one network, which takes every SPLITS-th
// block of samples. The x axis counts splits, and the y axis networks.

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    invocation = local;
    let partials = partials_at(run, group.x, group.y);
    let count = chunk_size(run);
    let start = group.x * TOGETHER;
    if start >= count && is_first_chunk() {
        for (var slot = local; slot < SLOTS; slot += GROUP) {
            gradients[partials + slot] = vec4f(0.0);
        }
    }
    for (var first = start; first < count; first += SPLITS * TOGETHER) {
        let sums = Sums(partials, first == start && is_first_chunk());
        add_block(run, args.first_network + group.y, args.first + first, count - first, minibatch_size(run), sums);
    }
}
