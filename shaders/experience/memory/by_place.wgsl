// Sequences in the order of the present epoch.
#import experience/rollout/minibatches

fn sample_in_order(run: u32, place: u32) -> u32 {
    return sample_at(run, place);
}
