// One block of the recurrent layer's units, whose weights an invocation holds for many steps.
#import nn/memory/cell

var<private> held_cell: array<vec4f, 2u * CELL_PART>;

fn hold_cell(cell: u32) {
    for (var slot = 0u; slot < 2u * CELL_PART; slot++) {
        held_cell[slot] = weights[cell + slot];
    }
}

fn cell_weight(cell: u32, slot: u32) -> vec4f {
    return held_cell[slot];
}
