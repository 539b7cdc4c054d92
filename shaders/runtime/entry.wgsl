// Every kernel's entry point. A kernel's own file defines `invoke`. A dispatch's z axis is the run, as is
// every buffer's leading axis.
#import runtime/math runtime/random generated/declarations

@group(0) @binding(0) var<uniform> args: Args;

@compute @workgroup_size(GROUP) fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    // The host may cut a dispatch into several, each with an origin of its own.
    let at = id + args.origin;
    invoke(at.z, at.xy, local);
}
