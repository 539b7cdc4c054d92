// What the deterministic policy would do before and after some of a log's steps, in its own units. One invocation owns
// one of `args.count` entries, at the end that y picks. `actions` is [entry][end].
#import generated/infer generated/log generated/policy
#reads settings weights entries
#writes actions

var<storage> entries: array<u32>;
var<storage> actions: array<Controls>;

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if index < args.count {
        let seen = normalize_observation(run, logged_observation(entries[index], group.y == 1u));
        actions[2u * index + group.y] = best_action(infer(network_at(run, ACTOR), unremembered(seen)));
    }
}
