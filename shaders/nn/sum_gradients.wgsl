// Adds up the splits of a minibatch's gradient, and starts on its squared length.
// One invocation owns SPAN slots. `args.index` is the minibatch's number within the update.

// Returns what the slot adds to the squared length.
fn sum_slot(run: u32, slot: u32) -> vec4f {
    if slot >= args.networks.y * SLOTS || runs[run].status != TRAINING {
        return vec4f(0.0);
    }
    var sum = vec4f(0.0);
    for (var split = 0u; split < rolled(SPLITS); split++) {
        sum += scratch[partials_at(run, split, 0u) + slot];
    }
    if slot % SLOTS < NETWORK_SIZE {
        scratch[gradient_at(run) + slot] = sum;
        return sum * sum;
    } else if args.index == 0u {
        runs[run].losses[args.networks.x + slot / SLOTS] = sum;
    } else {
        runs[run].losses[args.networks.x + slot / SLOTS] += sum;
    }
    return vec4f(0.0);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    var squares: array<vec4f, SPAN>;
    for (var turn = 0u; turn < rolled(SPAN); turn++) {
        squares[turn] = sum_slot(at.z, (at.x * SPAN + turn) * GROUP + local);
    }
    // The first levels of `workgroup_sum`'s tree, so that SPAN changes no result.
    for (var half = SPAN / 2u; half > 0u; half /= 2u) {
        for (var turn = 0u; turn < half; turn++) {
            squares[turn] += squares[turn + half];
        }
    }
    let total = workgroup_sum(local, squares[0]);
    if local == 0u {
        scratch[squares_at(at.z) + at.x] = total;
    }
}
