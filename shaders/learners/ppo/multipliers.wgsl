// Steers each constraint's multiplier by the cost of the episodes that just ended, with a PID
// controller (Stooke and others, 2020). One invocation owns one run.
// `measures` gets each multiplier as a price in the reward's own units.
#import experience/normalisers
#reads settings
#writes runs

// With this many episodes, a rollout counts as much as all before it.
const STEADY_EPISODES = 32.0;
// A limit that cannot be kept must not wind the integral up for ever.
const MAX_INTEGRAL = 100.0;

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    let reach = 1.0 / max(1.0 - settings[run].gamma, 1.0 / f32(settings[run].max_steps));
    for (var cost = 0u; cost < CONSTRAINTS; cost++) {
        let term = REWARD_TERMS + cost;
        let at = 1u + cost;
        let size = reach * runs[run].term_sizes[term / 4u][term % 4u] / f32(HORIZON * LANES);
        runs[run].cost_sizes[at] = max(runs[run].cost_sizes[at], size);
        let ended = runs[run].episodes.x;
        if ended > 0.0 {
            steer(run, cost, runs[run].term_sums[term / 4u][term % 4u] / ended, ended);
        }
        let worth = learner_scale(run) * runs[run].cost_sizes[at];
        runs[run].measures[at] = select(0.0, runs[run].multipliers[at] / worth, worth > 0.0);
    }
}

fn steer(run: u32, constraint: u32, latest: f32, ended: f32) {
    let at = 1u + constraint;
    let limit = settings[run].constraints[constraint].x;
    let gains = settings[run].constraints[constraint].yzw;
    let before = runs[run].costs[at];
    let cost = mix(before, latest, ended / (ended + STEADY_EPISODES));
    // Errors are in shares of the larger of cost and limit, so that the gains suit a cost in any units.
    let unit = max(max(abs(cost), abs(limit)), 1e-18);
    let excess = (cost - limit) / unit;
    let integral = clamp(runs[run].integrals[at] + gains.y * excess, 0.0, MAX_INTEGRAL);
    let rise = clamp((cost - before) / unit, 0.0, 1.0);
    runs[run].costs[at] = cost;
    runs[run].integrals[at] = integral;
    runs[run].multipliers[at] = max(0.0, gains.x * excess + integral + gains.z * rise);
}
