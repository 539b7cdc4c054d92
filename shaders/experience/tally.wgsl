// What a lane's steps in a rollout add up to. `slot` is the lane's number among those of all runs.
#import environment/transition
#writes tallies

// A GPU has no registers to spare for a large tally, which then stays in its buffer.
const HOLDS_TALLY = !FUSED || TALLY_SIZE <= 12u;

var<private> held_tally: array<vec4f, TALLY_SIZE>;

fn tally_block(slot: u32, block: u32) -> vec4f {
    if HOLDS_TALLY {
        return held_tally[block];
    }
    return tallies[slot * TALLY_SIZE + block];
}

fn set_tally_block(slot: u32, block: u32, value: vec4f) {
    if HOLDS_TALLY {
        held_tally[block] = value;
    } else {
        tallies[slot * TALLY_SIZE + block] = value;
    }
}

fn add_to_block(slot: u32, block: u32, value: vec4f) {
    set_tally_block(slot, block, tally_block(slot, block) + value);
}

fn open_tally(slot: u32, is_new: bool) {
    for (var block = 0u; block < TALLY_SIZE; block++) {
        set_tally_block(slot, block, select(tallies[slot * TALLY_SIZE + block], vec4f(0.0), is_new));
    }
}

// `lane` is as the step left it, and `observation` is from before, and not normalised.
fn tally_step(slot: u32, lane: Lane, observation: Inputs, feedback: Feedback) {
    var raw = observation;
    let is_first = tally_block(slot, TALLY_STEPS).x == 0.0;
    add_to_block(slot, TALLY_STEPS, vec4f(1.0, f32(feedback.reward < 0.0), 0.0, 0.0));
    for (var block = 0u; block < INPUT_BLOCKS + 1u; block++) {
        let value = select(raw[min(block, INPUT_BLOCKS - 1u)], vec4f(lane.discounted_return), block == INPUT_BLOCKS);
        let pivot = select(tally_block(slot, TALLY_PIVOTS + block), value, is_first);
        set_tally_block(slot, TALLY_PIVOTS + block, pivot);
        add_to_block(slot, TALLY_OFFSETS + block, value - pivot);
        add_to_block(slot, TALLY_SQUARES + block, (value - pivot) * (value - pivot));
    }
    var paid = feedback.terms;
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        add_to_block(slot, TALLY_TERM_SIZES + block, abs(paid[block]));
    }
}

// It follows every step, and counts an episode that has ended. One that staggering cut short would drag the curves down.
fn tally_episode(slot: u32, lane: Lane, feedback: Feedback) {
    let whole = lane.phase == ENDED && (feedback.terminated || lane.t != lane.cut);
    add_to_block(slot, TALLY_EPISODES, select(vec4f(0.0), vec4f(1.0, f32(lane.t), lane.score, 0.0), whole));
    var sums = lane.terms;
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        add_to_block(slot, TALLY_TERM_SUMS + block, select(vec4f(0.0), sums[block], whole));
    }
}

fn close_tally(slot: u32, lane: Lane) {
    set_tally_block(slot, TALLY_STEPS, vec4f(tally_block(slot, TALLY_STEPS).xy, f32(lane.phase == FAULTED), 0.0));
    for (var block = 0u; HOLDS_TALLY && block < TALLY_SIZE; block++) {
        tallies[slot * TALLY_SIZE + block] = held_tally[block];
    }
}
