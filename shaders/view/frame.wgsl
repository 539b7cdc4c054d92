// One recorded step of one lane. `film` is [step][lane], and starts as zeros.

struct Frame {
    // 0 where the lane did not play.
    played: u32,
    t: u32,
    fault: u32,
    // 1 for terminated, plus 2 for truncated.
    ending: u32,
    value: f32,
    reward: f32,
    score: f32,
    observation: Inputs,
    next_observation: Inputs,
    policy: Head,
    action: Controls,
    terms: Terms,
    state: State,
    params: Params,
}

@group(0) @binding(6) var<storage, read_write> film: array<Frame>;
