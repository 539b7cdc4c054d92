// Adds up the splits of a minibatch's gradient, and starts on its squared length.
// One invocation owns SPAN slots, or SUMMERS invocations share one. `args.step` is the minibatch's number in its update.
#import runtime/reduce nn/gradients nn/descent
#writes gradients

// The slots that a workgroup has at a time.
const ACROSS = GROUP / SUMMERS;

// Returns what the slot adds to the squared length.
fn sum_slot(run: u32, slot: u32, local: u32) -> vec4f {
    let is_wanted = slot < args.networks * SLOTS && runs[run].status == TRAINING;
    var sum = vec4f(0.0);
    if is_wanted {
        for (var split = select(0u, local / ACROSS, SUMMERS > 1u); split < rolled(SPLITS); split += SUMMERS) {
            sum += gradients[partials_at(run, split, 0u) + slot];
        }
    }
    if SUMMERS > 1u {
        sum = column_sum(local, sum, ACROSS);
    }
    if !is_wanted || local >= ACROSS {
        return vec4f(0.0);
    }
    if slot % SLOTS < NETWORK_SIZE {
        gradients[run * GRADIENTS_SIZE + GRADIENTS_SUM + slot] = sum;
        return sum * sum;
    }
    add_statistics(run, slot / SLOTS, args.step, sum);
    return vec4f(0.0);
}

fn invoke(run: u32, group: vec2u, local: u32) {
    var squares: array<vec4f, SPAN>;
    for (var turn = 0u; turn < rolled(SPAN); turn++) {
        squares[turn] = sum_slot(run, (group.x * SPAN + turn) * ACROSS + select(local, local % ACROSS, SUMMERS > 1u), local);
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
