// Gathers an evaluation's results, and decides whether they stop the run. One workgroup owns one
// run. `scratch` is [run][episode][score and length, the terms' sums].

// Only evaluations at fixed updates may stop a run, or pausing would change its result.
const MAY_STOP = 1u;
// `args.numbers.x` is the score to stop at.
const HAS_GOAL = 2u;
// It is a curriculum's test, which only moves the run's stage.
const STAGE_TEST = 4u;
// Runs that wait for the others have played too.
const EVERY_RUN = 16u;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let run = group.z + args.origin.z;
    var sum = vec4f(0.0);
    for (var index = local; index < rolled(EPISODES); index += GROUP) {
        let slot = run * EPISODES + index;
        let row = slot * (1u + TERM_BLOCKS);
        scratch[row] = vec4f(lanes[slot].score, f32(lanes[slot].t), 0.0, 0.0);
        for (var block = 0u; block < TERM_BLOCKS; block++) {
            scratch[row + 1u + block] = lanes[slot].terms[block];
        }
        sum += vec4f(lanes[slot].score, f32(lanes[slot].phase == FAULTED), 0.0, 0.0);
    }
    let total = workgroup_sum(local, sum);
    if local > 0u {
        return;
    }
    let joins = runs[run].status == WAITING && (args.flags & EVERY_RUN) != 0u;
    let status = select(runs[run].status, TRAINING, joins);
    let score = total.x / f32(EPISODES);
    let faulted = total.y > 0.0;
    if args.flags == STAGE_TEST {
        let has_passed = status == TRAINING && !faulted && score >= settings[run].threshold;
        runs[run].stage = min(runs[run].stage + u32(has_passed), settings[run].stages);
        return;
    }
    var fault = 0u;
    for (var index = 0u; faulted && fault == 0u && index < EPISODES; index++) {
        fault = lanes[run * EPISODES + index].fault;
    }
    runs[run].fault = fault;
    runs[run].score = score;
    runs[run].evaluated = u32(!faulted && (status == TRAINING || status == DIVERGED));
    if status == TRAINING && (args.flags & MAY_STOP) != 0u {
        if faulted {
            runs[run].status = BAD_EVALUATION;
        } else if (args.flags & HAS_GOAL) != 0u && score >= args.numbers.x {
            runs[run].status = REACHED;
        }
    }
}
