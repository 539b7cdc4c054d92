// How much more reward the first clip of each drawn pair has than the second.
// One invocation owns one of `args.count` places, for the network that y picks.
#import experience/preferences/sampled_pairs
#reads runs
#writes leads

fn invoke(run: u32, group: vec2u, local: u32) {
    let place = group.x * GROUP + local;
    if place >= args.count {
        return;
    }
    let lead = lead_at(run, group.y, place);
    var sum = 0.0;
    for (var step = 0u; step < rolled(PAIR_STEPS); step++) {
        sum += leads[lead].steps[step];
    }
    leads[lead].total = select(0.0, sum, on_hand(run) > 0u);
}
