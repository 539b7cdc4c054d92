// One step of one lane, as the learner sees it. `rollout` is [run][step][lane].
//
// `Paid` is the reward alone, or a vector of the reward and each constraint's cost. `widened` and
// `narrowed` go between that and a vec4.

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
    advantage: Paid,
    // Without a critic: how much the sample counts in the loss.
    value: Paid,
    next_value: Paid,
    reward: Paid,
    ending: u32,
    // The sample that the current epoch takes at this place.
    shuffled: u32,
    // Of the action, under the policy that the run started with.
    reference_log_prob: f32,
    // From before any reset. Written only when `ending` is BOOTSTRAPPED.
    next_observation: Inputs,
}

@group(0) @binding(6) var<storage, read_write> rollout: array<Sample>;

// What the learner's rewards and costs are multiplied by.
fn paid_scales(run: u32) -> Paid {
    return narrowed(vec4f(learner_scale(run), 1.0 / max(runs[run].cost_sizes.yzw, vec3f(1e-18))));
}

// The reward's advantage less each cost's times its multiplier, as a weighted mean.
fn actors_advantage(run: u32, sample: u32) -> f32 {
    let advantage = widened(rollout[sample].advantage);
    if CONSTRAINTS == 0u {
        return advantage.x;
    }
    let multipliers = runs[run].multipliers.yzw;
    return (advantage.x - dot(multipliers, advantage.yzw)) / (1.0 + dot(multipliers, vec3f(1.0)));
}
