// Nothing but independent multiply-adds, to find the most that an adapter can do.
// An invocation does `args.count` turns of 192. Twelve sums fit in any processor's registers.

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let scale = vec4f(args.numbers.x);
    let shift = vec4f(args.numbers.y);
    var a = vec4f(id.xxxx + vec4u(0u, 1u, 2u, 3u));
    var b = a + 4.0;
    var c = a + 8.0;
    for (var turn = 0u; turn < args.count; turn++) {
        for (var unrolled = 0u; unrolled < 16u; unrolled++) {
            a = fma(a, scale, shift);
            b = fma(b, scale, shift);
            c = fma(c, scale, shift);
        }
    }
    // Never true, though the compiler cannot know.
    if dot(a + b + c, vec4f(1.0)) < 0.0 {
        scratch[0] = a;
    }
}
