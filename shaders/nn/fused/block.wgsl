// A workgroup takes a block of TOGETHER samples through a network, with their activations in workgroup
// memory (Müller and others, 2021). The passes are generated, and all invocations call them together.
//
// The first TOGETHER invocations each own a sample. In a layer every invocation works on a tile, which is a
// few samples by one block of units.
#import nn/weights

// A sample has a row of blocks: its inputs, each layer's outputs, and the rest of the loss's derivatives. The way
// back puts derivatives in place of outputs. A hidden state starts out where the first layer's outputs will be.
// ROW_STRIDE is odd, so that neighbouring samples use different banks.
var<workgroup> held: array<vec4f, TOGETHER * ROW_STRIDE>;
var<workgroup> raised: atomic<u32>;
var<workgroup> agreement: u32;
var<private> invocation: u32;

fn hold_weights(network: u32, local: u32) {
    invocation = local;
    if local == 0u {
        atomicStore(&raised, 0u);
    }
    workgroupBarrier();
}

fn hold_for_backward(network: u32) {}

// Every invocation gets the first one's value, in a way that browsers allow a barrier to depend on.
fn agreed(value: u32) -> u32 {
    if invocation == 0u {
        agreement = value;
    }
    return workgroupUniformLoad(&agreement);
}

fn any_together(flag: bool) -> bool {
    if flag && invocation < TOGETHER {
        atomicStore(&raised, 1u);
    }
    workgroupBarrier();
    var was_raised = 0u;
    if invocation == 0u {
        was_raised = atomicExchange(&raised, 0u);
    }
    return agreed(was_raised) != 0u;
}

// The column and the row of a tile, in a grid with this many of each. Four neighbouring invocations take
// a square where they can, since a GPU then serves two of them with each load.
fn tile_at(tile: u32, columns: u32, rows: u32) -> vec2u {
    if columns % 2u == 1u || rows % 2u == 1u {
        return vec2u(tile % columns, tile / columns);
    }
    let square = tile / 4u;
    let across = max(columns / 2u, 1u);
    return 2u * vec2u(square % across, square / across) + vec2u(tile % 2u, tile / 2u % 2u);
}

fn infer_together(network: u32, given: Features) -> Head {
    var inputs = given;
    if invocation < TOGETHER {
        for (var block = 0u; block < FEATURE_BLOCKS; block++) {
            held[invocation * ROW_STRIDE + block] = inputs[block];
        }
    }
    workgroupBarrier();
    forward(network);
    var head = Head();
    if invocation < TOGETHER {
        for (var block = 0u; block < HEAD_BLOCKS; block++) {
            head[block] = held[invocation * ROW_STRIDE + HEAD_AT + block];
        }
    }
    return head;
}
