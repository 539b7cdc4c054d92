// Adds up the splits of a minibatch's gradient, and starts on its squared length.
// One invocation owns one slot. `args.index` is the minibatch's number within the update.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let slot = at.x * GROUP + local;
    var square = vec4f(0.0);
    if slot < 2u * SLOTS && runs[run].status == TRAINING {
        var sum = vec4f(0.0);
        for (var split = 0u; split < rolled(SPLITS); split++) {
            sum += scratch[partials_at(run, split, 0u) + slot];
        }
        if slot % SLOTS < NETWORK_SIZE {
            scratch[gradient_at(run) + slot] = sum;
            square = sum * sum;
        } else if args.index == 0u {
            runs[run].losses[slot / SLOTS] = sum;
        } else {
            runs[run].losses[slot / SLOTS] += sum;
        }
    }
    let total = workgroup_sum(local, square);
    if local == 0u {
        scratch[squares_at(run) + at.x] = total;
    }
}
