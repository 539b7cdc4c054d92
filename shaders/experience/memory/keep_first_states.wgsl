// Keeps the hidden state with which each lane will begin the rollout. One invocation owns one lane.
#reads lanes
#writes first_states

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if index >= LANES {
        return;
    }
    let lane = run * LANES + index;
    for (var block = 0u; block < rolled(MEMORY_BLOCKS); block++) {
        first_states[lane * MEMORY_BLOCKS + block] = select(vec4f(0.0), lanes[lane].hidden_state[block], lanes[lane].phase == PLAYING);
    }
}
