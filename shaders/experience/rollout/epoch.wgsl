// Takes a step of the optimiser for each of `args.minibatches` minibatches from `args.index`. One workgroup owns one run.
#import nn/fused/descent experience/rollout/minibatches

var<private> present_index: u32;

fn minibatch_index() -> u32 {
    return present_index;
}

fn invoke(run: u32, group: vec2u, local: u32) {
    invocation = local;
    let minibatches = agreed(select(0u, args.minibatches, runs[run].status == TRAINING));
    let samples = agreed(select(SAMPLES, runs[run].kept, EPISODIC));
    var corrections = args.corrections;
    var is_sound = true;
    for (var taken = 0u; taken < minibatches; taken++) {
        let index = args.index + taken;
        present_index = index;
        is_sound = descend_alone(run, minibatch_start(index), dealt_to(index, samples), args.step + taken, corrections, is_sound);
        corrections = vec2f(BETA1, BETA2) * corrections + vec2f(1.0 - BETA1, 1.0 - BETA2);
    }
}
