// A policy over choices has stopped exploring once its entropy is low.
#import experience/rollout/minibatches

// This is a share of a uniform choice's entropy.
const LOW_ENTROPY = 0.6;
// It is a prime, so that the samples of sequences in their order are not all of one step.
const PROBED_SAMPLES = 251u;

fn has_collapsed(run: u32) -> bool {
    return runs[run].losses[ACTOR].y / args.optimiser_steps < LOW_ENTROPY * uniform_entropy(run);
}

// Under an action mask, it is the mean over samples from all through the first minibatch.
fn uniform_entropy(run: u32) -> f32 {
    if !MASKED {
        return log(f32(OUTPUTS));
    }
    let size = f32(dealt_to(0u, select(SAMPLES, runs[run].kept, EPISODIC)));
    var sum = 0.0;
    for (var probe = 0u; probe < rolled(PROBED_SAMPLES); probe++) {
        let sample = sample_at(run, u32(size * f32(probe) / f32(PROBED_SAMPLES)));
        sum += log(f32(max(countOneBits(allowed_at(sample, false)), 1u)));
    }
    return sum / f32(PROBED_SAMPLES);
}
