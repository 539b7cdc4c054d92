// Each step's `next_value` becomes the discounted sum of its reward and those that follow in its episode.
// One invocation owns one lane.
#import experience/rollout/sample
#reads settings runs lanes
#writes rollout

fn invoke(run: u32, group: vec2u, local: u32) {
    let lane = group.x * GROUP + local;
    if lane >= LANES || runs[run].status != TRAINING {
        return;
    }
    let length = lanes[run * LANES + lane].t;
    // The dispatches go from the episodes' end to their start.
    let end = HORIZON - args.first;
    for (var now = min(end, length); now > end - args.count; now--) {
        let sample = run * SAMPLES + (now - 1u) * LANES + lane;
        var later = 0.0;
        if now < length {
            later = rollout[sample + LANES].next_value;
        }
        rollout[sample].next_value = rollout[sample].reward + settings[run].gamma * later;
    }
}
