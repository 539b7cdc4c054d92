// The entry point on lavapipe, in place of `runtime/entry.wgsl`. Lavapipe finds `local_invocation_index` by three
// divisions for each invocation, but knows an invocation's place in its subgroup as a constant.
#import runtime/math runtime/random generated/declarations

@group(0) @binding(0) var<uniform> args: Args;

@compute @workgroup_size(GROUP) fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) size: u32,
    @builtin(subgroup_invocation_id) place: u32,
) {
    stripe_place = place;
    // If these were first worked out in a loop, they would not be constants after it.
    for (var other = 0u; other < MAX_STRIPE; other++) {
        is_place[other] = place == other;
    }
    let at = id + args.origin;
    invoke(at.z, at.xy, select(subgroup * size, 0u, GROUP <= size) + place);
}

const MAX_STRIPE = 16u;

var<private> stripe_place: u32;
var<private> is_place: array<bool, MAX_STRIPE>;
