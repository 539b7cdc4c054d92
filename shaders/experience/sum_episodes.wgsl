// Gathers an evaluation's results, and decides whether they stop the run. One workgroup owns one run.
#import runtime/reduce
#reads settings evaluation_lanes
#writes runs episodes

fn invoke(run: u32, group: vec2u, local: u32) {
    var sum = vec4f(0.0);
    for (var index = local; index < rolled(EPISODES); index += GROUP) {
        let slot = run * EPISODES + index;
        episodes[slot].score = evaluation_lanes[slot].score;
        episodes[slot].length = f32(evaluation_lanes[slot].t);
        episodes[slot].terms = evaluation_lanes[slot].terms;
        sum += vec4f(evaluation_lanes[slot].score, f32(evaluation_lanes[slot].phase == FAULTED), 0.0, 0.0);
    }
    let total = workgroup_sum(local, sum);
    if local > 0u {
        return;
    }
    let joins = runs[run].status == WAITING && args.takes_waiting != 0u;
    let status = select(runs[run].status, TRAINING, joins);
    let score = total.x / f32(EPISODES);
    let faulted = total.y > 0.0;
    if args.is_stage_test != 0u {
        let has_passed = status == TRAINING && !faulted && score >= settings[run].threshold;
        runs[run].stage = min(runs[run].stage + u32(has_passed), settings[run].stages);
        return;
    }
    var fault = 0u;
    for (var index = 0u; faulted && fault == 0u && index < EPISODES; index++) {
        fault = evaluation_lanes[run * EPISODES + index].fault;
    }
    runs[run].fault = fault;
    runs[run].score = score;
    runs[run].evaluated = u32(!faulted && (status == TRAINING || status == DIVERGED));
    if status == TRAINING && args.may_stop != 0u {
        if faulted {
            runs[run].status = BAD_EVALUATION;
        } else if args.has_goal != 0u && score >= args.goal {
            runs[run].status = REACHED;
        }
    }
}
