// One recorded step of one lane. `frames` is [step][lane], and starts as zeros.
#import environment/transition generated/frame

var<storage> frames: array<Frame>;

// Takes the step of `begun.action` if `is_step`, and records where that leaves the lane.
fn played(run: u32, lane: ptr<function, Lane>, begun: Frame, is_step: bool) -> Frame {
    var frame = begun;
    frame.allowed = allowed_in(*lane);
    if is_step && (*lane).phase != FAULTED {
        let feedback = transition(run, lane, frame.action);
        frame.terminated = u32(feedback.terminated);
        frame.truncated = u32(feedback.truncated);
        frame.reward = feedback.reward;
        frame.score = feedback.score;
        frame.terms = feedback.terms;
    }
    frame.played = 1u;
    frame.is_training = u32(is_training);
    frame.seat = seat_of(*lane);
    frame.t = (*lane).t;
    frame.fault = (*lane).fault;
    frame.next_observation = observation_of(run, *lane);
    frame.next_allowed = allowed_in(*lane);
    frame.state = (*lane).state;
    frame.params = (*lane).params;
    return frame;
}
