// After the first update under another reward, raises the actor's `args.count` log deviations to where they
// began. One invocation owns four of them.
#import nn/weights
#reads settings runs
#writes weights

fn invoke(run: u32, group: vec2u, local: u32) {
    let block = group.x * GROUP + local;
    if block < HEAD_BLOCKS && args.update == settings[run].explores_from && runs[run].status == TRAINING {
        let place = network_at(run, ACTOR) + LOG_STD_AT + block;
        let is_used = units_below(block, args.count) > vec4f(0.0);
        weights[place] = select(weights[place], max(weights[place], vec4f(settings[run].first_log_std)), is_used);
    }
}
