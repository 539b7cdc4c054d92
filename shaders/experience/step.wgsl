// One step, for `record` to keep what the learner needs of.

struct Experience {
    raw_observation: Inputs,
    observation: Features,
    allowed: u32,
    decision: Decision,
    feedback: Feedback,
}
