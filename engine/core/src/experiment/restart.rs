//! What a learner starts afresh after an edit, so that it learns the new task about as fast as a new run would.

use indexmap::IndexMap;

use super::{Edit, Experiment, Term};

/// A reward is another one once the ratio of two of its weights has changed by this factor.
const OTHER_REWARD: f64 = 10.0;
/// So is one whose `agents.sharing` has moved this far.
const OTHER_SHARING: f64 = 0.25;

/// Each is the update of the latest edit that restarted it, or 0. They follow from the edits alone, so a
/// resumed run and a repeat find the same.
#[derive(Clone, Debug, Default)]
pub struct Restarts {
    /// The normaliser of returns, and the learning rate's schedule.
    pub learning: u32,
    /// The noise on actions, however far training had brought it down.
    pub exploration: u32,
    /// The normaliser of observations, for each of them that the edit has put on quite another scale.
    pub observations: u32,
    /// Every lane's episode.
    pub lanes: u32,
    /// The reward and its sharing that exploration last began under, once an edit has changed that. A drag of a slider is
    /// many small edits, which count together.
    explored: Option<(IndexMap<String, Term>, f64)>,
}

impl Restarts {
    pub(super) fn after(&self, old: &Experiment, new: &Experiment, edit: &Edit) -> Self {
        let update = edit.update;
        let lanes = if edit.compiles() { update } else { self.lanes };
        let is_as_cautious = old.learner.worst_share() == new.learner.worst_share();
        let is_same_task = is_as_cautious
            && (&old.reward, &old.env, &old.end, &old.constraint, &old.curriculum)
                == (&new.reward, &new.env, &new.end, &new.constraint, &new.curriculum)
            && (old.learner.gamma, old.sharing()) == (new.learner.gamma, new.sharing());
        // Once the rate is zero, a change of the learner would otherwise do nothing.
        let steps = u64::from(update.saturating_sub(self.learning)) * new.steps_per_update();
        let revives = old.learner != new.learner && (1..=steps).contains(&new.learner.anneal_steps);
        let learning = if is_same_task && !revives { self.learning } else { update };

        let explored = self.explored.clone().unwrap_or((old.reward.clone(), old.sharing()));
        let is_other = !is_as_cautious
            || is_other_reward(&explored.0, &new.reward)
            || (explored.1 - new.sharing()).abs() >= OTHER_SHARING;
        let (exploration, explored) =
            if is_other { (update, None) } else { (self.exploration, Some(explored)) };
        let observations = if old.env == new.env { self.observations } else { update };
        Self { learning, exploration, observations, lanes, explored }
    }
}

/// Names make no difference, and nor does a factor that all the weights share.
fn is_other_reward(old: &IndexMap<String, Term>, new: &IndexMap<String, Term>) -> bool {
    let is_paid = |term: &&Term| term.paid_weight() != 0.0;
    let [old, new] = [old, new].map(|terms| Vec::from_iter(terms.values().filter(is_paid)));
    if !old.iter().map(|term| term.source()).eq(new.iter().map(|term| term.source())) {
        return true;
    }
    let factors = || old.iter().zip(&new).map(|(old, new)| new.weight / old.weight);
    let (least, most) = (factors().fold(f64::MAX, f64::min), factors().fold(0.0, f64::max));
    least < 0.0 || most / least >= OTHER_REWARD
}
