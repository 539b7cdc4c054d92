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

// Takes the step of `begun.action` if `is_step`, and records where that leaves the lane.
fn played(run: u32, lane: ptr<function, Lane>, begun: Frame, is_step: bool) -> Frame {
    var frame = begun;
    if is_step && (*lane).phase != FAULTED {
        let judged = transition(run, lane, frame.action);
        frame.ending = u32(judged.terminated) + 2u * u32(judged.truncated);
        frame.reward = judged.reward;
        frame.score = judged.score;
        frame.terms = judged.terms;
    }
    frame.played = 1u;
    frame.t = (*lane).t;
    frame.fault = (*lane).fault;
    frame.next_observation = observation_of(run, *lane);
    frame.state = (*lane).state;
    frame.params = (*lane).params;
    return frame;
}
