// Takes a workgroup's samples through a network as one band. Each invocation brings a sample, and the first
// subgroup does the work of all. The pass is generated.
#import nn/banded/units

// It is [sample][block], and holds the inputs and then the head.
var<workgroup> exchanged: array<vec4f, BAND * EXCHANGED_BLOCKS>;
var<workgroup> flags: array<u32, TURNS>;

const EXCHANGED_BLOCKS = max(FEATURE_BLOCKS, HEAD_BLOCKS);

var<private> own_place: u32;
// These are units that cannot go straight into the next product.
var<private> spilled: array<Pairs, 4u * SPILLED_BLOCKS>;

// It is an invocation's place in the first subgroup.
alias Band = u32;

fn hold_weights(network: u32, local: u32) {
    own_place = local;
}

fn infer_together(network: u32, given: Features) -> Head {
    var inputs = given;
    for (var block = 0u; block < FEATURE_BLOCKS; block++) {
        exchanged[own_place * EXCHANGED_BLOCKS + block] = inputs[block];
    }
    workgroupBarrier();
    if own_place < STRIPE {
        forward(network, own_place, false);
    }
    workgroupBarrier();
    var head = Head();
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        head[block] = exchanged[own_place * EXCHANGED_BLOCKS + block];
    }
    return head;
}

fn any_together(flag: bool) -> bool {
    flags[own_place / STRIPE] = u32(subgroupAny(flag));
    workgroupBarrier();
    var found = 0u;
    for (var turn = 0u; turn < TURNS; turn++) {
        found |= flags[turn];
    }
    workgroupBarrier();
    return found != 0u;
}

fn exchanged_at(band: Band, unit: u32, turn: u32) -> u32 {
    return (turn * STRIPE + band) * EXCHANGED_BLOCKS + unit / 4u;
}

fn load_input(band: Band, unit: u32) -> Unit {
    var values = Unit();
    for (var turn = 0u; turn < TURNS; turn++) {
        values[turn / 4u][turn % 4u] = exchanged[exchanged_at(band, unit, turn)][unit % 4u];
    }
    return values;
}

fn store_head(band: Band, unit: u32, given: Unit) {
    var values = given;
    for (var turn = 0u; turn < TURNS; turn++) {
        exchanged[exchanged_at(band, unit, turn)][unit % 4u] = values[turn / 4u][turn % 4u];
    }
}

fn load_unit(band: Band, first: u32, unit: u32) -> Unit {
    return from_pairs(spilled[4u * first + unit]);
}

fn store_unit(band: Band, first: u32, unit: u32, values: Unit) {
    spilled[4u * first + unit] = to_pairs(values);
}
