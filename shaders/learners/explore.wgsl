// Has a policy explore again after its reward has become another.
// One invocation owns one vec4 of the actor's weights. The head's matrix is `args.count` of them from
// `args.first`.
//
// After the update at `explores_from`, deviations and SAC's temperature go back up to where they began.
// Logits have no such number, so after each of the first `args.total` updates they are halved while the
// entropy is low. `args.numbers.x` is the optimiser's steps in an update, over which that is summed.
// A population's head is halved likewise while its members all do the same.

// As a share of a uniform choice's.
const LOW_ENTROPY = 0.6;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let slot = at.x * GROUP + local;
    let since = settings[run].explores_from;
    if since == 0u || args.update - since >= args.total || runs[run].status != TRAINING {
        return;
    }
    let place = network_at(run, ACTOR) + slot;
    if DISCRETE || MEMBERS > 0u {
        let is_head = slot - args.first < args.count || slot - (LOG_STD_AT - HEAD_BLOCKS) < HEAD_BLOCKS;
        let is_certain = runs[run].losses[ACTOR].y / args.numbers.x < LOW_ENTROPY * log(f32(OUTPUTS));
        if is_head && select(is_certain, runs[run].measures.x == 0.0, MEMBERS > 0u) {
            weights[place] *= 0.5;
        }
    } else if slot - LOG_STD_AT < HEAD_BLOCKS {
        let is_used = units_below(slot - LOG_STD_AT, args.index) > vec4f(0.0);
        weights[place] = select(weights[place], max(weights[place], vec4f(settings[run].first_log_std)), is_used);
    }
}
