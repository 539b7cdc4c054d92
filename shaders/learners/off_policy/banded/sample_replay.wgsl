// Draws the minibatch `args.index` from the replay buffer, with the policy's actions at both ends of each
// transition. One workgroup owns one band of the `args.count` places from `args.first`, at the end that y picks.
#import learners/off_policy/drawn generated/forward
#writes activations

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    let is_next = group.y == 1u;
    let band = band_of(run, group.y * args.bands + group.x, local);
    for (var turn = 0u; turn < rolled(TURNS); turn++) {
        let place = args.first + min(place_in_band(group.x, turn, local), args.count - 1u);
        set_inputs(band, turn, seen_at_end(run, draw_transition(run, place, is_next)));
    }
    forward(actor_at_end(run, is_next), band, false);
    for (var turn = 0u; turn < rolled(TURNS); turn++) {
        let place = args.first + min(place_in_band(group.x, turn, local), args.count - 1u);
        keep_end(run, run * args.size + place, draw_transition(run, place, is_next), inputs_of(band, turn), head_of(band, turn));
    }
}
