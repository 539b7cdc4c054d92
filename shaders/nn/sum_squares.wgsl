// Adds up the parts of a large gradient's squared length, into the first. One workgroup owns one run.
#import runtime/reduce
#writes gradients

fn invoke(run: u32, group: vec2u, local: u32) {
    let at = run * GRADIENTS_SIZE + GRADIENTS_SQUARES;
    var squares = vec4f(0.0);
    for (var part = local; part < rolled(SLOT_GROUPS); part += GROUP) {
        squares += gradients[at + part];
    }
    let total = workgroup_sum(local, squares);
    if local == 0u {
        gradients[at] = total;
    }
}
