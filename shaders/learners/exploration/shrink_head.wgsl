// Halves the actor's last layer after each of the first `args.updates` updates under another reward, while
// the learner's `has_collapsed` holds. One invocation owns one vec4 of the actor's weights.
#import nn/weights
#reads settings runs
#writes weights

fn invoke(run: u32, group: vec2u, local: u32) {
    let slot = group.x * GROUP + local;
    let since = settings[run].explores_from;
    if since == 0u || args.update - since >= args.updates || runs[run].status != TRAINING {
        return;
    }
    let is_head = slot - HEAD_WEIGHTS_AT < HEAD_WEIGHTS || slot - (LOG_STD_AT - HEAD_BLOCKS) < HEAD_BLOCKS;
    if is_head && has_collapsed(run) {
        weights[network_at(run, ACTOR) + slot] *= 0.5;
    }
}
