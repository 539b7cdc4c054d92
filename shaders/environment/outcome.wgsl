// What an environment's `step` returns, and the chances that it and `reset` can take.

struct Outcome {
    state: State,
    terminated: bool,
}

// While a finite environment is tabulated, draws are dictated, two bits each, and their chances
// multiplied.
var<private> is_dictated: bool;
var<private> dictated_draws: u32;
var<private> dictated_chance: f32;

// A number from 0 to 3, with these chances. They sum to 1.
fn choose(rng: ptr<function, Rng>, chances: vec4f) -> u32 {
    if is_dictated {
        let drawn = dictated_draws & 3u;
        dictated_draws >>= 2u;
        dictated_chance *= chances[drawn];
        return drawn;
    }
    let ends = vec3f(chances.x, chances.x + chances.y, chances.x + chances.y + chances.z);
    // Scaled by the sum, so that rounding never picks an outcome that has no chance.
    let passed = vec3u(vec3f(random(rng) * (ends.z + chances.w)) >= ends);
    return passed.x + passed.y + passed.z;
}

// Not zero while the agents of a swarm share their surroundings.
var<private> shared_scenery: vec4u;

// A stream for an episode's surroundings. It takes nothing from `rng`.
fn scenery(rng: ptr<function, Rng>) -> Rng {
    let key = select((*rng).counter, shared_scenery, any(shared_scenery != vec4u(0u)));
    return stream_of(hash(key), SCENERY_STREAM, 0u);
}
