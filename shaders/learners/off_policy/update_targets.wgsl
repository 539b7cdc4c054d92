// Moves target networks towards their originals, by Polyak averaging. One invocation owns SPAN vec4s of weights.
#import nn/weights
#reads settings runs
#writes weights

fn invoke(run: u32, group: vec2u, local: u32) {
    for (var turn = 0u; turn < rolled(SPAN); turn++) {
        let index = (group.x * SPAN + turn) * GROUP + local;
        if index < args.networks * NETWORK_SIZE && runs[run].status == TRAINING {
            let place = network_at(run, args.first_target) + index;
            weights[place] += settings[run].target_rate * (weights[network_at(run, args.first_original) + index] - weights[place]);
        }
    }
}
