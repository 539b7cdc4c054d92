// Adds up the splits of a minibatch's gradient, and starts on its squared length.
// One invocation owns SPAN slots. The statistics are summed over the update, whose `args.step` this is.
#import runtime/reduce nn/gradients
#writes runs gradients

// Returns what the slot adds to the squared length.
fn sum_slot(run: u32, slot: u32) -> vec4f {
    if slot >= args.networks * SLOTS || runs[run].status != TRAINING {
        return vec4f(0.0);
    }
    var sum = vec4f(0.0);
    for (var split = 0u; split < rolled(SPLITS); split++) {
        sum += gradients[partials_at(run, split, 0u) + slot];
    }
    if slot % SLOTS < NETWORK_SIZE {
        gradients[run * GRADIENTS_SIZE + GRADIENTS_SUM + slot] = sum;
        return sum * sum;
    } else if args.step == 0u {
        runs[run].losses[args.first_network + slot / SLOTS] = sum;
    } else {
        runs[run].losses[args.first_network + slot / SLOTS] += sum;
    }
    return vec4f(0.0);
}

fn invoke(run: u32, group: vec2u, local: u32) {
    var squares: array<vec4f, SPAN>;
    for (var turn = 0u; turn < rolled(SPAN); turn++) {
        squares[turn] = sum_slot(run, (group.x * SPAN + turn) * GROUP + local);
    }
    // The first levels of `workgroup_sum`'s tree, so that SPAN changes no result.
    for (var half = SPAN / 2u; half > 0u; half /= 2u) {
        for (var turn = 0u; turn < half; turn++) {
            squares[turn] += squares[turn + half];
        }
    }
    let total = workgroup_sum(local, squares[0]);
    if local == 0u {
        gradients[run * GRADIENTS_SIZE + GRADIENTS_SQUARES + group.x] = total;
    }
}
