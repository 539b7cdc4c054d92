// How far the policy that played the rollout is from the run's first, over the first minibatch or
// `args.count` of its places.
// One workgroup owns one run.
#import runtime/reduce experience/rollout/minibatches
#writes runs

fn invoke(run: u32, group: vec2u, local: u32) {
    let count = min(minibatch_size(run), args.count);
    var sum = 0.0;
    for (var place = local; place < count; place += GROUP) {
        let sample = sample_at(run, place);
        sum += rollout[sample].log_prob - rollout[sample].reference_log_prob;
    }
    let total = workgroup_sum(local, vec4f(sum));
    if local == 0u {
        runs[run].reference_kl = total.x / f32(max(count, 1u));
    }
}
