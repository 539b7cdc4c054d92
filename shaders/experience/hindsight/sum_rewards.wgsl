// Sums what the copies of a rollout were paid. Real episodes may never have been paid at all, so the normaliser of
// returns must know the size of these. One workgroup owns one run.
#import runtime/reduce
#reads settings hindsight_lanes
#writes runs

fn invoke(run: u32, group: vec2u, local: u32) {
    var sum = vec2f(0.0);
    for (var index = local; index < rolled(HINDSIGHT_LANES); index += GROUP) {
        sum += hindsight_lanes[run * HINDSIGHT_LANES + index].paid;
    }
    let means = workgroup_sum(local, sum.xyxy).xy / f32(HINDSIGHT_LANES * HORIZON);
    if local == 0u && runs[run].status == TRAINING {
        let earlier = args.update - min(settings[run].restarted_at, args.update);
        runs[run].hindsight_reward = means.x;
        runs[run].hindsight_square = mix(runs[run].hindsight_square, means.y, 1.0 / f32(earlier + 1u));
    }
}
