// Adds up the splits of a minibatch's gradient, and starts on its squared length.
// One invocation owns SPAN slots, or SUMMERS invocations share one. `args.step` is the minibatch's number in its update.
// A further module defines the sums of `runtime/reduce.wgsl`.
#import nn/gradients nn/statistics nn/weights generated/slots
#writes gradients

// The slots that a workgroup has at a time.
const ACROSS = GROUP / SUMMERS;

// Returns what the slot adds to the squared length. The sum takes the place of the first split.
fn sum_slot(run: u32, slot: u32, local: u32, is_training: bool) -> vec4f {
    let is_wanted = slot < args.networks * SLOTS && is_training;
    var sum = vec4f(0.0);
    // Only the actor has a memory. Another network's slots for one may still hold the actor's sums.
    let is_unused = slot % SLOTS < CELL_SIZE && args.first_network != ACTOR;
    if is_wanted && !is_unused {
        for (var split = select(0u, local / ACROSS, SUMMERS > 1u); split < rolled(SPLITS); split += SUMMERS) {
            sum += gradient_slot(partials_at(run, split, 0u) + slot);
        }
    }
    if SUMMERS > 1u {
        sum = column_sum(local, sum, ACROSS);
    }
    if !is_wanted || local >= ACROSS {
        return vec4f(0.0);
    }
    if slot % SLOTS == NETWORK_SIZE {
        add_statistics(run, slot / SLOTS, args.step, sum);
        return vec4f(0.0);
    }
    if SPLITS > 1u || is_unused {
        set_gradient_slot(partials_at(run, 0u, 0u) + slot, sum);
    }
    return sum * sum;
}

fn invoke(run: u32, group: vec2u, local: u32) {
    let is_training = runs[run].status == TRAINING;
    for (var split = 0u; STRIPE > 0u && split < rolled(SPLITS); split++) {
        prefetch_gradients(partials_at(run, split, 0u) + group.x * SPAN * GROUP, SPAN * GROUP);
    }
    var squares = vec4f(0.0);
    for (var turn = 0u; turn < rolled(SPAN); turn++) {
        let slot = (group.x * SPAN + turn) * ACROSS + select(local, local % ACROSS, SUMMERS > 1u);
        squares += sum_slot(run, slot, local, is_training);
    }
    let total = workgroup_sum(local, squares);
    if local == 0u {
        set_gradient_slot(run * GRADIENTS_SIZE + GRADIENTS_SQUARES + group.x, total);
    }
}
