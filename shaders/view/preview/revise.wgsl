// Makes the plan a mean of its variations, weighted by their returns. One invocation owns one step.

// As a share of the best return's lead over the mean, so that a reward's size makes no difference.
const TEMPERATURE = 0.03;
// In temperatures below the best, from where a variation counts for nothing.
const NEGLIGIBLE = 8.0;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let ahead = at.x * GROUP + local;
    var best = -3e38;
    var sums = vec2f(0.0);
    for (var lane = 1u; lane <= args.total; lane++) {
        if lanes[lane].phase != FAULTED {
            best = max(best, lanes[lane].discounted_return);
            sums += vec2f(lanes[lane].discounted_return, 1.0);
        }
    }
    if ahead >= args.index || sums.y == 0.0 {
        return;
    }
    let temperature = max(TEMPERATURE * (best - sums.x / sums.y), 1e-30);
    var mean = Head();
    var total = 0.0;
    for (var variation = 0u; variation < args.total; variation++) {
        let lag = (best - lanes[1u + variation].discounted_return) / temperature;
        if lanes[1u + variation].phase != FAULTED && lag < NEGLIGIBLE {
            var step = varied(run, variation, ahead);
            total += exp(-lag);
            for (var block = 0u; block < HEAD_BLOCKS; block++) {
                mean[block] += (step[block] - mean[block]) * exp(-lag) / total;
            }
        }
    }
    set_planned(ahead, mean);
}
