// One step of one lane, as the learner sees it. `rollout` is [run][step][lane].

const SAMPLES = HORIZON * LANES;

// How a sample's future is valued.
const GOES_ON = 0u;
const TERMINAL = 1u;
// By its own `next_observation`: the episode was cut short, or the rollout ends here.
const BOOTSTRAPPED = 2u;

struct Sample {
    // Normalised, as the policy saw it.
    observation: Inputs,
    // In the policy's units.
    action: array<vec4f, ACTION_BLOCKS>,
    log_prob: f32,
    advantage: f32,
    value: f32,
    next_value: f32,
    reward: f32,
    ending: u32,
    // The sample that the current epoch takes at this place.
    shuffled: u32,
    // From before any reset. Written only when `ending` is BOOTSTRAPPED.
    next_observation: Inputs,
}

@group(0) @binding(6) var<storage, read_write> rollout: array<Sample>;
