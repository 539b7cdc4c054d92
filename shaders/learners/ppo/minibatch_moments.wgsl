// For each minibatch: the mean and deviation of the actor's advantages, and the mean of the reward's.
// One workgroup owns one minibatch, and takes `args.count` of its places from `args.first`. Its
// entry holds the sums so far until the last of those.
#import runtime/reduce experience/rollout/minibatches
#reads runs
#writes advantage_moments

fn invoke(run: u32, group: vec2u, local: u32) {
    let first = minibatch_start(group.x);
    let count = dealt_to(group.x, SAMPLES);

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
        let total = part + select(vec4f(0.0), advantage_moments[run * MINIBATCHES + group.x], args.first > 0u);
        let shifts = total.xz / f32(count);
        let variance = max(total.y - shifts.x * total.x, 0.0) / f32(count - 1u);
        let moments = vec4f(pivot + shifts.x, sqrt(variance), pivot + shifts.y, 0.0);
        advantage_moments[run * MINIBATCHES + group.x] = select(total, moments, args.first + args.count >= count);
    }
}
