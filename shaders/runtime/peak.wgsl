// Nothing but independent multiply-adds, to find the most that an adapter can do.
// An invocation does `args.turns` turns, each of `UNROLLED` steps of twelve sums. Twelve sums fit in any processor's registers.
#writes results

var<storage> results: array<vec4f>;

fn invoke(run: u32, group: vec2u, local: u32) {
    let scale = vec4f(args.scale);
    let shift = vec4f(args.shift);
    var a = vec4f(vec4u(group.x * GROUP + local) + vec4u(0u, 1u, 2u, 3u));
    var b = a + 4.0;
    var c = a + 8.0;
    for (var turn = 0u; turn < args.turns; turn++) {
        for (var unrolled = 0u; unrolled < UNROLLED; unrolled++) {
            a = fma(a, scale, shift);
            b = fma(b, scale, shift);
            c = fma(c, scale, shift);
        }
    }
    // Never true, though the compiler cannot know.
    if dot(a + b + c, vec4f(1.0)) < 0.0 {
        results[0] = a;
    }
}
