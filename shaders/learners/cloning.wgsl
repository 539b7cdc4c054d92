// Behaviour cloning's loss: the cross-entropy of a choice, or half the squared error of the controls'
// means. `args.update` counts its steps. Every run learns from the same `shown`. Statistics: the loss.
#import generated/backpropagation generated/demonstration nn/distributions
#reads shown

var<storage> shown: array<Demonstration>;

fn sample_at(run: u32, place: u32) -> u32 {
    return key_for(settings[run].seed, FOR_CLONING, place, args.update).x % args.demonstrations;
}

fn input_block(run: u32, network: u32, sample: u32, block: u32) -> vec4f {
    return shown[sample].observation[block];
}

fn actions_of(s: vec4u, output: u32) -> vec4f {
    let block = min(output / 4u, ACTION_BLOCKS - 1u);
    let unit = output % 4u;
    return vec4f(shown[s.x].action[block][unit], shown[s.y].action[block][unit], shown[s.z].action[block][unit], shown[s.w].action[block][unit]);
}

fn allowed_of(s: vec4u) -> vec4u {
    return vec4u(shown[s.x].allowed, shown[s.y].allowed, shown[s.z].allowed, shown[s.w].allowed);
}

fn differentiate(run: u32, network: u32, s: vec4u, outputs: HeadBlocks) -> Derivatives {
    var head = outputs;
    var found = Derivatives();
    if DISCRETE {
        var policy = categorical(s, head);
        for (var block = 0u; block < HEAD_BLOCKS; block++) {
            found.head[block] = -1.0 * policy.log_prob_by_head[block];
        }
        found.statistics[0] = -policy.log_prob;
        return found;
    }
    for (var control = 0u; control < OUTPUTS; control++) {
        let error = head[control / 4u][control % 4u] - actions_of(s, control);
        found.head[control / 4u][control % 4u] = error;
        found.statistics[0] += 0.5 * error * error;
    }
    return found;
}
