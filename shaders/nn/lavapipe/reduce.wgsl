// The sums of `runtime/reduce.wgsl`, for a workgroup that is one subgroup. They need no barrier, which is dear on lavapipe.
#import nn/lavapipe/subgroup

fn workgroup_sum(local: u32, value: vec4f) -> vec4f {
    return stripe_sum(value);
}

fn column_sum(local: u32, value: vec4f, columns: u32) -> vec4f {
    var sum = value;
    for (var distance = columns; distance < GROUP; distance *= 2u) {
        sum += subgroupShuffleXor(sum, distance);
    }
    return sum;
}
