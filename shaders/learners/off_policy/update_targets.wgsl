// Moves target networks towards their originals, by Polyak averaging. One invocation owns SPAN vec4s of weights.
#import nn/weights generated/slots
#reads settings runs
#writes weights

fn invoke(run: u32, group: vec2u, local: u32) {
    prefetch_weights(network_at(run, args.first_target) + group.x * SPAN * GROUP, SPAN * GROUP);
    prefetch_weights(network_at(run, args.first_original) + group.x * SPAN * GROUP, SPAN * GROUP);
    for (var turn = 0u; turn < rolled(SPAN); turn++) {
        let index = (group.x * SPAN + turn) * GROUP + local;
        if index < args.networks * NETWORK_SIZE && runs[run].status == TRAINING {
            let place = network_at(run, args.first_target) + index;
            let copy = weight_slot(place);
            let original = weight_slot(network_at(run, args.first_original) + index);
            set_weight_slot(place, copy + settings[run].target_rate * (original - copy));
        }
    }
}
