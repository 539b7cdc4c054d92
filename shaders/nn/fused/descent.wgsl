// A whole step of the optimiser, in the one workgroup that owns a run.
#import runtime/reduce nn/descent

// The minibatch has `size` places from `first`. Returns whether the run is still sound. Once it is not, later steps
// only write nothing, since FXC refuses to leave a loop that has barriers on such a result.
fn descend_alone(run: u32, first: u32, size: u32, step: u32, corrections: vec2f, was_sound: bool) -> bool {
    for (var network = 0u; network < args.networks; network++) {
        for (var place = 0u; place < size; place += TOGETHER) {
            let sums = Sums(partials_at(run, 0u, network), place == 0u);
            add_block(run, args.first_network + network, first + place, size - place, size, sums);
        }
    }
    storageBarrier();

    let sums = Sums(partials_at(run, 0u, 0u), size == 0u);
    var own = vec4f(0.0);
    for (var slot = invocation; slot < args.networks * SLOTS; slot += GROUP) {
        let sum = sum_so_far(sums, slot);
        if slot % SLOTS < NETWORK_SIZE {
            own.x += dot(sum, sum);
        } else if was_sound {
            own.y += f32(!all_finite(add_statistics(run, slot / SLOTS, step, sum)));
        }
    }
    let total = workgroup_sum(invocation, own);
    let is_sound = was_sound && is_finite(total.x) && total.y == 0.0;
    if is_sound {
        let shortened = shortening(run, sqrt(total.x));
        for (var index = invocation; index < args.networks * NETWORK_SIZE; index += GROUP) {
            descend(run, index, shortened * sum_so_far(sums, index + index / NETWORK_SIZE), corrections);
        }
    }
    if invocation == 0u && is_sound {
        runs[run].gradient_norm = sqrt(total.x);
    } else if invocation == 0u {
        runs[run].status = DIVERGED;
    }
    storageBarrier();
    return is_sound;
}
