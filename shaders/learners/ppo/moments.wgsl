// For each minibatch: the mean and deviation of the actor's advantages, and the mean of the reward's.
// One workgroup owns one minibatch, and takes `args.count` of its places from `args.first`. The learner's
// scratch is [minibatch], and holds the sums so far until the last of those.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let first = minibatch_start(at.x);
    let count = dealt_to(at.x, SAMPLES);

    // Sums are taken about one of the samples, so that a large mean does not drown the variance.
    let pivot = actors_advantage(run, sample_at(run, first));
    var sums = vec4f(0.0);
    for (var place = args.first + local; place < min(count, args.first + args.count); place += GROUP) {
        let sample = sample_at(run, first + place);
        let offset = actors_advantage(run, sample) - pivot;
        sums += vec4f(offset, offset * offset, widened(rollout[sample].advantage).x - pivot, 0.0);
    }
    let part = workgroup_sum(local, sums);
    if local == 0u && args.first < count {
        let total = part + select(vec4f(0.0), scratch[learner_scratch_at(run) + at.x], args.first > 0u);
        let shifts = total.xz / f32(count);
        let variance = max(total.y - shifts.x * total.x, 0.0) / f32(count - 1u);
        let moments = vec4f(pivot + shifts.x, sqrt(variance), pivot + shifts.y, 0.0);
        scratch[learner_scratch_at(run) + at.x] = select(total, moments, args.first + args.count >= count);
    }
}
