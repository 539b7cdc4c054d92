// Three reward networks, which differ by their first weights and by the pairs that they draw.

const ENSEMBLE = 3u;
const ENSEMBLE_AT = FROZEN - ENSEMBLE;

fn ensemble_rewards(run: u32, inputs: Inputs) -> vec3f {
    var rewards = vec3f(0.0);
    for (var member = 0u; member < rolled(ENSEMBLE); member++) {
        let reward = infer_alone(network_at(run, ENSEMBLE_AT + member), inputs)[0].x;
        rewards = select(rewards, vec3f(reward), vec3u(member) == vec3u(0u, 1u, 2u));
    }
    return rewards;
}

fn ensemble_mean(run: u32, inputs: Inputs) -> f32 {
    return dot(ensemble_rewards(run, inputs), vec3f(1.0 / f32(ENSEMBLE)));
}
