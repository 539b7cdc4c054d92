// Values next states and the policy's actions there. One workgroup owns `args.per_group` of `args.count` places.
// While fitting, those are the minibatch `args.index`, and the target network values them. With `args.is_starts`
// they are the log's starts, and the fitted network does.
#import generated/infer_together views/estimate/drawn
#reads settings weights
#writes values

fn invoke(run: u32, group: vec2u, local: u32) {
    let is_starts = args.is_starts != 0u;
    let network = network_at(run, select(TARGET, CRITIC, is_starts));
    hold_weights(network, local);
    let end = min((group.x + 1u) * args.per_group, args.count);
    for (var first = group.x * args.per_group; first < end; first += TOGETHER) {
        let place = place_of(first, local, end);
        let row = select(drawn_row(run, place), settings[run].rows + place, is_starts);
        let head = infer_together(network, fitted[row].next);
        if local < TOGETHER {
            values[run * VALUED + place].value = head[0].x;
        }
    }
}
