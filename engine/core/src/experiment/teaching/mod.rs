//! What an experiment has been shown and told: demonstrations, answers about pairs of clips, and a
//! policy to start from.

mod answers;
mod demonstrations;
mod files;
mod policy;
pub(super) mod settings;
mod spaces;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::answers::{Answer, Answers, Choice};
pub use self::demonstrations::{Demonstration, Demonstrations, Demonstrator};
pub(crate) use self::files::{NUMBERS, OUTLINE};
pub use self::policy::Policy;
use self::settings::Beginning;
use crate::{Error, Experiment, Plan, Result};

/// Its parts are shared, so a copy is cheap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Teaching {
    pub demonstrations: Option<Arc<Demonstrations>>,
    /// These are a person's answers. A scripted teacher's are part of each run's state.
    pub answers: Option<Arc<Answers>>,
    pub policy: Option<Arc<Policy>>,
}

impl Teaching {
    pub fn is_empty(&self) -> bool {
        self.demonstrations.is_none() && self.answers.is_none() && self.policy.is_none()
    }

    /// Whether it holds all that `other` does, and perhaps further demonstrations.
    pub fn includes(&self, other: &Self) -> bool {
        let has_episodes = other.demonstrations.as_ref().is_none_or(|theirs| {
            let ours = self.demonstrations.as_ref();
            ours.is_some_and(|ours| ours.episodes.starts_with(&theirs.episodes))
        });
        has_episodes
            && (other.answers.is_none() || self.answers == other.answers)
            && (other.policy.is_none() || self.policy == other.policy)
    }

    /// Compares as `==` does, but without reading through what the two share in memory.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        fn same<T: PartialEq>(a: &Option<Arc<T>>, b: &Option<Arc<T>>) -> bool {
            a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr) || a == b
        }
        same(&self.demonstrations, &other.demonstrations)
            && same(&self.answers, &other.answers)
            && same(&self.policy, &other.policy)
    }

    pub(crate) fn starts_like(&self, other: &Self, from: Beginning) -> bool {
        match from {
            Beginning::Scratch => true,
            Beginning::Demonstrations => self.demonstrations == other.demonstrations,
            Beginning::Policy => self.policy == other.policy,
        }
    }
}

impl Experiment {
    /// Whether `[start]` asks for something that it does not hold.
    pub fn lacks_start(&self) -> bool {
        match self.start.from {
            Beginning::Scratch => false,
            Beginning::Demonstrations => self.teaching.demonstrations.is_none(),
            Beginning::Policy => self.teaching.policy.is_none(),
        }
    }
}

impl Plan {
    /// Refuses teaching that training would use, if it is missing or was made for something else.
    pub fn check_teaching(&self) -> Result<()> {
        let (experiment, teaching) = (&self.experiment, &self.experiment.teaching);
        let lacking = |what: &str| {
            Error::new(format!("this experiment starts from {what}, which it does not hold"))
                .with_help("open the run file that was saved with it, or name one as `start.file`")
        };
        match (experiment.start.from, &teaching.demonstrations, &teaching.policy) {
            (Beginning::Scratch, ..) => {}
            (Beginning::Demonstrations, Some(shown), _) => shown.check(self)?,
            (Beginning::Demonstrations, None, _) => return Err(lacking("demonstrations")),
            (Beginning::Policy, _, Some(policy)) => policy.check(self)?,
            (Beginning::Policy, _, None) => return Err(lacking("a saved policy")),
        }
        let used = teaching.answers.iter().filter(|_| experiment.asks_a_person());
        used.into_iter().try_for_each(|answers| answers.check(self))
    }
}
