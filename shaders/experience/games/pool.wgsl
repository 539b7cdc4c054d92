// Where a run keeps its past policies: in its weights, each as a network and then its normaliser.
#import nn/weights

fn snapshot_at(run: u32, player: u32) -> u32 {
    return run * WEIGHTS_SIZE + WEIGHTS_POOL + (player - FIRST_PAST) * SNAPSHOT_SIZE;
}

// Whether this player is there to meet the past policy `own`.
fn meets(run: u32, own: u32, player: u32) -> bool {
    let is_there = player < FIRST_PAST || ((runs[run].pooled >> (player - FIRST_PAST)) & 1u) != 0u;
    return is_there && player != own && player != PRESENT_PLAYER;
}
