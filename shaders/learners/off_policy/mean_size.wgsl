// Gives each sample the mean of `size_of` over its minibatch, which a further module defines. One workgroup owns one run.
#import runtime/reduce
#writes minibatch

fn invoke(run: u32, group: vec2u, local: u32) {
    var sum = 0.0;
    for (var place = local; place < rolled(MINIBATCH_SIZE); place += GROUP) {
        sum += size_of(minibatch[run * MINIBATCH_SIZE + place].values);
    }
    let mean = workgroup_sum(local, vec4f(sum)).x / f32(MINIBATCH_SIZE);
    for (var place = local; place < rolled(MINIBATCH_SIZE); place += GROUP) {
        minibatch[run * MINIBATCH_SIZE + place].mean_size = max(mean, 1e-20);
    }
}
