// Makes the plan a mean of its variations, weighted by their returns. One invocation owns one step.
// Only those count that keep the constraints, or else those that break them least.
#import views/preview/plan
#reads settings lanes
#writes plan

// This is a share of the best return's lead over the mean, so that a reward's size makes no difference.
const TEMPERATURE = 0.03;
// A variation that is this many temperatures below the best counts for nothing.
const NEGLIGIBLE = 8.0;

fn invoke(run: u32, group: vec2u, local: u32) {
    let ahead = group.x * GROUP + local;
    var least = 3e38;
    for (var lane = 1u; CONSTRAINTS > 0u && lane <= args.variations; lane++) {
        if lanes[lane].phase != FAULTED {
            least = min(least, excess_cost(run, lane));
        }
    }
    var best = -3e38;
    var sums = vec2f(0.0);
    for (var lane = 1u; lane <= args.variations; lane++) {
        if counts(run, lane, least) {
            best = max(best, lanes[lane].discounted_return);
            sums += vec2f(lanes[lane].discounted_return, 1.0);
        }
    }
    if ahead >= args.horizon || sums.y == 0.0 {
        return;
    }
    let temperature = max(TEMPERATURE * (best - sums.x / sums.y), 1e-30);
    var mean = Head();
    var total = 0.0;
    for (var variation = 0u; variation < args.variations; variation++) {
        let lag = (best - lanes[1u + variation].discounted_return) / temperature;
        if lag < NEGLIGIBLE && counts(run, 1u + variation, least) {
            var step = varied(run, variation, ahead);
            total += exp(-lag);
            for (var block = 0u; block < HEAD_BLOCKS; block++) {
                mean[block] += (step[block] - mean[block]) * exp(-lag) / total;
            }
        }
    }
    set_planned(ahead, mean);
}

fn counts(run: u32, lane: u32, least_excess: f32) -> bool {
    return lanes[lane].phase != FAULTED && (CONSTRAINTS == 0u || excess_cost(run, lane) <= 1.00001 * least_excess);
}

// The excess is in shares of each limit. What is left of a limit is spread evenly over the steps that are
// left, and a variation that ends the episode may spend it all.
fn excess_cost(run: u32, lane: u32) -> f32 {
    let left = f32(max(settings[run].max_steps, lanes[0].t + 1u) - lanes[0].t);
    let share = select(f32(lanes[lane].t - lanes[0].t) / left, 1.0, lanes[lane].phase == ENDED);
    var excess = 0.0;
    for (var cost = 0u; cost < CONSTRAINTS; cost++) {
        let term = REWARD_TERMS + cost;
        let spent = lanes[0].terms[term / 4u][term % 4u];
        let limit = settings[run].constraints[cost].x;
        let over = lanes[lane].terms[term / 4u][term % 4u] - mix(spent, limit, share);
        excess += max(over, 0.0) / max(abs(limit), 1e-6);
    }
    return excess;
}
