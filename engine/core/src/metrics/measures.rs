//! The names of the figures that only some experiments have.

use indexmap::IndexMap;

/// Figures that only some experiments have, by name.
pub type Measures = IndexMap<String, f32>;

/// How far a curriculum has come, from 0 to 1.
pub const DIFFICULTY: &str = "difficulty";
/// Of the most steps that an update can have, the share that lanes played before their episodes ended.
pub const PLAYED_SHARE: &str = "played_share";
/// The share of groups whose returns were all equal.
pub const EQUAL_GROUPS: &str = "equal_groups";
/// The share of episodes that reached `learner.pass_score`.
pub const PASS_AT_1: &str = "pass@1";
/// The share of groups in which an episode did.
pub const PASS_AT_K: &str = "pass@k";
/// The KL divergence from the policy that the run started with.
pub const REFERENCE_KL: &str = "reference_kl";
/// The share of actions that are random.
pub const EPSILON: &str = "epsilon";
/// The mean estimate for the actions that were taken, in the learner's units.
pub const Q_VALUE: &str = "q_value";
pub const TEMPERATURE: &str = "temperature";
/// Transitions in the replay buffer.
pub const REPLAY_STORED: &str = "replay_stored";
/// The mean estimate for the logged states, in the learner's units.
pub const STATE_VALUE: &str = "state_value";
/// The root mean square distance of the policy's controls from the logged ones. 1 is half a range.
pub const ACTION_GAP: &str = "action_gap";
/// The share of the logged choices that are the policy's likeliest.
pub const AGREEMENT: &str = "agreement";
/// The standard deviation of the members' mean returns.
pub const FITNESS_SPREAD: &str = "fitness_spread";
/// The cells of the novelty terms that training has been in.
pub const VISITED_CELLS: &str = "visited_cells";
/// The mean reward of the steps that were stored with a goal from hindsight.
pub const HINDSIGHT_REWARD: &str = "hindsight_reward";
/// The return that parts the worst share of an update's episodes from the others.
pub const RETURN_CAP: &str = "return_cap";
/// The mean return of an evaluation's worst episodes.
pub const TAIL_RETURN: &str = "tail_return";

/// The Elo rating of the latest policy to have joined the pool. Random play has 0.
pub const RATING: &str = "rating";
/// What a perfect opponent would win from the policy in a game, as a mean over both seats.
pub const EXPLOITABILITY: &str = "exploitability";

/// Answers about pairs of clips that a run has had from a person, or from a scripted teacher.
pub const ANSWERS: &str = "answers";
pub const SCRIPTED_ANSWERS: &str = "scripted_answers";
/// Of the held-out pairs with a preferred clip, the share that the ensemble orders as the answer does.
pub const HELD_OUT_ACCURACY: &str = "held_out_accuracy";
/// The Bradley-Terry loss on the pairs that are learned from.
pub const PREFERENCE_LOSS: &str = "preference_loss";

/// The measure that is a constraint's limit.
pub fn limit_of(constraint: &str) -> String {
    format!("limit.{constraint}")
}

/// The measure that is a constraint's multiplier, as the weight of a penalty that would do the same.
pub fn multiplier_of(constraint: &str) -> String {
    format!("multiplier.{constraint}")
}
