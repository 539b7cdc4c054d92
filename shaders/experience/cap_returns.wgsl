// Lowers every return to the best of the worst `worst_share` of them. The mean of what is left has the gradient of the
// mean of those worst ones, which is their CVaR (Rockafellar and Uryasev, 2000). One workgroup owns one run.
#import runtime/reduce
#reads settings
#writes runs lanes

const SIGN_BIT = 0x80000000u;

// Whole numbers that are in the order of the floats whose bits they are made from.
fn in_order(value: f32) -> u32 {
    let bits = bitcast<u32>(value);
    return select(bits | SIGN_BIT, ~bits, bits >= SIGN_BIT);
}

fn invoke(run: u32, group: vec2u, local: u32) {
    let updates = f32(args.update - min(settings[run].explores_from, args.update));
    let progress = min((updates + 1.0) / f32(max(settings[run].worst_share_updates, 1u)), 1.0);
    let worst = max(round(mix(1.0, settings[run].worst_share, progress) * f32(LANES)), 1.0);

    // The cap is the largest number that fewer than `worst` returns lie below. Each turn finds one of its bits.
    var found = 0u;
    for (var bit = rolled(32u); bit > 0u; bit--) {
        let tried = found | (1u << (bit - 1u));
        var below = 0.0;
        for (var lane = local; lane < rolled(LANES); lane += GROUP) {
            below += f32(in_order(lanes[run * LANES + lane].discounted_return) < tried);
        }
        found = select(found, tried, workgroup_sum(local, vec4f(below)).x < worst);
    }
    if runs[run].status != TRAINING {
        return;
    }
    let cap = bitcast<f32>(select(~found, found ^ SIGN_BIT, found >= SIGN_BIT));
    for (var lane = local; lane < rolled(LANES); lane += GROUP) {
        lanes[run * LANES + lane].discounted_return = min(lanes[run * LANES + lane].discounted_return, cap);
    }
    if local == 0u {
        runs[run].return_cap = cap;
    }
}
