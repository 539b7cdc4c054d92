// Each member's rank by fitness, from -0.5 to 0.5. Equals share theirs, so they pull nowhere.
// One invocation owns one member. `measures.x` gets the deviation of the fitnesses.
#import experience/rounding
#writes runs population

fn invoke(run: u32, group: vec2u, local: u32) {
    let member = group.x * GROUP + local;
    if member >= MEMBERS {
        return;
    }
    let own = population[run * MEMBERS + member].fitness;
    var sums = vec3f(0.0);
    for (var other = 0u; other < rolled(MEMBERS); other++) {
        let theirs = population[run * MEMBERS + other].fitness;
        let lead = own.x - theirs.x;
        let is_equal = abs(lead) <= RETURN_ROUNDING * max(own.y, theirs.y);
        sums += vec3f(select(sign(lead), 0.0, is_equal), lead, lead * lead);
    }
    population[run * MEMBERS + member].rank = 0.5 * sums.x / f32(MEMBERS - 1u);
    if member == 0u {
        let means = sums.yz / f32(MEMBERS);
        runs[run].measures.x = sqrt(max(means.y - means.x * means.x, 0.0));
    }
}
