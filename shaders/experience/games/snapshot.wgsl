// Copies the policy into the pool, as the player `args.player`. One invocation owns one vec4.
#import experience/games/pool
#writes runs weights standings

fn invoke(run: u32, group: vec2u, local: u32) {
    let slot = group.x * GROUP + local;
    if slot >= SNAPSHOT_SIZE || runs[run].status != TRAINING {
        return;
    }
    let source = select(network_at(run, ACTOR) + slot, means_at(run) + slot - NETWORK_SIZE, slot >= NETWORK_SIZE);
    weights[snapshot_at(run, args.player) + slot] = weights[source];
    if slot == 0u {
        runs[run].pooled |= 1u << (args.player - FIRST_PAST);
        standings[run * PLAYERS + args.player].age = args.age;
    }
}
