// Sums of a minibatch's advantages. `advantage_moments` has each minibatch's moments, and the sums of its parts.
#import runtime/reduce experience/rollout/minibatches
#reads runs

const PARTS = MOMENTS_SIZE - MOMENTS_PARTS;

fn moments_at(run: u32, index: u32) -> u32 {
    return (run * MINIBATCHES + index) * MOMENTS_SIZE;
}

// Sums are taken about one of the samples, so that a large mean does not drown the variance.
fn pivot_of(run: u32, index: u32) -> f32 {
    return actors_advantage(run, sample_at(run, minibatch_start(index)));
}

// One invocation's share of the sums of a part: the actor's advantage, its square, and the reward's advantage.
fn share_of_part(run: u32, index: u32, part: u32, local: u32) -> vec4f {
    let pivot = pivot_of(run, index);
    var sums = vec4f(0.0);
    for (var place = part * GROUP + local; place < dealt_to(index, SAMPLES); place += PARTS * GROUP) {
        let sample = sample_at(run, minibatch_start(index) + place);
        let offset = actors_advantage(run, sample) - pivot;
        sums += vec4f(offset, offset * offset, widened(rollout[sample].advantage).x - pivot, 0.0);
    }
    return sums;
}
