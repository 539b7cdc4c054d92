// Sums over a workgroup, in a fixed order. Every invocation must call them, and gets the total.

var<workgroup> partial_sums: array<vec4f, GROUP>;

fn workgroup_sum(local: u32, value: vec4f) -> vec4f {
    return column_sum(local, value, 1u);
}

// The sum over every invocation whose number differs by a multiple of `columns`, a power of two.
fn column_sum(local: u32, value: vec4f, columns: u32) -> vec4f {
    partial_sums[local] = value;
    for (var half = rolled(GROUP / 2u); half >= columns; half /= 2u) {
        workgroupBarrier();
        if local < half {
            partial_sums[local] += partial_sums[local + half];
        }
    }
    workgroupBarrier();
    let total = partial_sums[local % columns];
    workgroupBarrier();
    return total;
}
