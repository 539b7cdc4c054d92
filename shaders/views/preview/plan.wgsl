// A sampling planner, MPPI (Williams and others, 2017). Lane 0 is the agent, and each of the next
// `args.variations` lanes imagines one variation of its plan, which looks `args.horizon` steps ahead.
//
// `plan` is a ring of steps. A step is a number from -1 to 1 for each control, or for
// each choice, of which the largest that is allowed is taken.
#import nn/weights

var<storage> plan: array<vec4f>;

fn plan_at(ahead: u32) -> u32 {
    return (lanes[0].t + ahead) % args.horizon * HEAD_BLOCKS;
}

fn planned(ahead: u32) -> Head {
    var step = Head();
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        step[block] = plan[plan_at(ahead) + block];
    }
    return step;
}

fn set_planned(ahead: u32, values: Head) {
    var step = values;
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        plan[plan_at(ahead) + block] = step[block];
    }
}

// The first variation is the plan itself. The others differ in how large their noise is and how long it
// lasts, so that one setting serves a nudge and a long push alike.
fn varied(run: u32, variation: u32, ahead: u32) -> Head {
    let size = f32(variation > 0u) * 0.25 * f32(1u << (variation / 5u % 4u));
    let key = key_for(settings[run].seed, FOR_PLANNING, variation, lanes[0].t);
    var rng = stream_of(key, ACTION_STREAM, (ahead + key.y % 16u) >> (variation % 5u));
    var step = planned(ahead);
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        step[block] = clamp(step[block] + size * random_normal4(&rng), vec4f(-1.0), vec4f(1.0));
    }
    return step;
}
