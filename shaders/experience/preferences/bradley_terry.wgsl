// The Bradley-Terry loss, for each step of the drawn pairs. A sample is its number among those steps.
// `args.size_coef` weighs a loss on the reward's square. Statistics: the loss of the sample's pair.
#import generated/backpropagation experience/preferences/sampled_pairs
#reads pairs leads

fn sample_at(run: u32, place: u32) -> u32 {
    return place;
}

fn input_block(run: u32, network: u32, sample: u32, block: u32) -> vec4f {
    if MEMORY_BLOCKS > 0u && block >= INPUT_BLOCKS {
        return vec4f(0.0);
    }
    let pair = drawn_pair(run, network - REWARD1, sample / PAIR_STEPS);
    return pairs[pair].inputs[sample % PAIR_STEPS * INPUT_BLOCKS + block];
}

// Its pair's lead and label, and its side.
fn facts_of(run: u32, member: u32, sample: u32) -> vec4f {
    let pair = drawn_pair(run, member, sample / PAIR_STEPS);
    let lead = leads[lead_at(run, member, sample / PAIR_STEPS)].total;
    return vec4f(lead, pairs[pair].label, side_of(pair, sample % PAIR_STEPS), 0.0);
}

fn differentiate(run: u32, network: u32, s: vec4u, head: HeadBlocks) -> Derivatives {
    let member = network - REWARD1;
    let facts = by_unit(facts_of(run, member, s.x), facts_of(run, member, s.y), facts_of(run, member, s.z), facts_of(run, member, s.w));
    let lead = facts[0];
    let label = facts[1];
    let side = facts[2];
    let softplus = max(lead, vec4f(0.0)) + log(1.0 + exp(-abs(lead)));

    // The loss is a mean over pairs, and a sample's share is that of a mean over steps.
    var found = Derivatives();
    found.head[0][0] = f32(PAIR_STEPS) * side * (preference(lead) - label) + 2.0 * args.size_coef * abs(side) * head[0][0];
    found.statistics[0] = softplus - label * lead;
    return found;
}
