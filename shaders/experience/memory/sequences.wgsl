// The sequences among a minibatch's places. One is a lane's steps in order, as far as an episode, the rollout and the
// minibatch all go on. `by_place.wgsl` and `by_lane.wgsl` each define
//
//     fn sample_in_order(run: u32, place: u32) -> u32
#import nn/memory/held
#reads runs weights

fn follows(earlier: u32, sample: u32) -> bool {
    return sample == earlier + LANES && rollout[earlier].ending == GOES_ON;
}

// The first place from `from_place` on at which a sequence starts, or else the minibatch's end.
fn sequence_start(run: u32, from_place: u32) -> u32 {
    let end = args.start + minibatch_size(run);
    var place = min(from_place, end);
    while place > args.start && place < end && follows(sample_in_order(run, place - 1u), sample_in_order(run, place)) {
        place++;
    }
    return place;
}

// The places of the sequences that start in a span: the first, and the one past the last.
fn sequences_of(run: u32, span: u32) -> vec2u {
    let first = args.first + span * args.span;
    return vec2u(sequence_start(run, first), sequence_start(run, first + args.span));
}

fn inputs_at(sample: u32) -> Inputs {
    var inputs = Inputs();
    for (var block = 0u; block < INPUT_BLOCKS; block++) {
        inputs[block] = rollout[sample].observation[block] * select(vec4f(1.0), units_below(block, OBSERVATIONS), PRIVILEGED);
    }
    return inputs;
}
