// The mean and deviation of each minibatch's advantages. One workgroup owns one minibatch.
// The learner's scratch is [minibatch].

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    // The first minibatches take one sample more when they cannot all be equal.
    let spare = SAMPLES % MINIBATCHES;
    let first = run * SAMPLES + at.x * (SAMPLES / MINIBATCHES) + min(at.x, spare);
    let count = SAMPLES / MINIBATCHES + u32(at.x < spare);

    // Sums are taken about one of the samples, so that a large mean does not drown the variance.
    let pivot = advantage_at(run, first);
    var sums = vec2f(0.0);
    for (var place = local; place < count; place += GROUP) {
        let offset = advantage_at(run, first + place) - pivot;
        sums += vec2f(offset, offset * offset);
    }
    let total = workgroup_sum(local, vec4f(sums, 0.0, 0.0));
    if local == 0u {
        let shift = total.x / f32(count);
        let variance = max(total.y - shift * total.x, 0.0) / f32(count - 1u);
        scratch[learner_scratch_at(run) + at.x] = vec4f(pivot + shift, sqrt(variance), 0.0, 0.0);
    }
}

fn advantage_at(run: u32, place: u32) -> f32 {
    return rollout[run * SAMPLES + rollout[place].shuffled].advantage;
}
