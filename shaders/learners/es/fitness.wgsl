// Each member's mean return, and the mean size of what went into it. One invocation owns one member.
#reads lanes
#writes population

fn invoke(run: u32, group: vec2u, local: u32) {
    let member = group.x * GROUP + local;
    if member >= MEMBERS {
        return;
    }
    var sum = vec2f(0.0);
    for (var lane = 0u; lane < rolled(GROUP_SIZE); lane++) {
        let at = run * LANES + member * GROUP_SIZE + lane;
        sum += vec2f(lanes[at].discounted_return, lanes[at].return_size);
    }
    population[run * MEMBERS + member].fitness = sum / f32(GROUP_SIZE);
}
