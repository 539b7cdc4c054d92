// A sum over a workgroup, in a fixed order. Every invocation must call it, and gets the total.

var<workgroup> partial_sums: array<vec4f, GROUP>;

fn workgroup_sum(local: u32, value: vec4f) -> vec4f {
    partial_sums[local] = value;
    for (var half = rolled(GROUP / 2u); half > 0u; half /= 2u) {
        workgroupBarrier();
        if local < half {
            partial_sums[local] += partial_sums[local + half];
        }
    }
    workgroupBarrier();
    let total = partial_sums[0];
    workgroupBarrier();
    return total;
}
