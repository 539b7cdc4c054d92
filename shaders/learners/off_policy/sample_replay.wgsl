// Draws the minibatch `args.index` from the replay buffer, with the policy's actions at both ends of
// each transition. One workgroup owns `args.per_group` of its `args.count` places, at the end that y picks.
#import learners/off_policy/drawn generated/infer_together

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    let network = actor_at_end(run, group.y == 1u);
    hold_weights(network, local);
    let end = min((group.x + 1u) * args.per_group, args.count);
    for (var first = group.x * args.per_group; first < end; first += TOGETHER) {
        let place = place_of(first, local, end);
        let drawn = draw_transition(run, place, group.y == 1u);
        let seen = seen_at_end(run, drawn);
        let head = infer_together(network, seen);
        if local < TOGETHER {
            keep_end(run, run * args.count + place, drawn, seen, head);
        }
    }
}
