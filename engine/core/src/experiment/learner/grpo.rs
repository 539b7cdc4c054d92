//! Group relative policy optimisation.

use serde::{Deserialize, Serialize};

use super::spec::check_lanes;
use super::{Actions, Experience, POLICY_GRADIENT, PolicyHead, Reference, Spec};
use crate::experiment::Experiment;
use crate::experiment::field::Kind::{Choice, Flag, Number};
use crate::experiment::field::settings;
use crate::{Error, Result};

pub(super) const SPEC: Spec = Spec {
    summary: "GRPO plays one start several times and favours the better episodes, with no value network.",
    actions: Actions::Any,
    experience: Experience::Episodes,
    policy: PolicyHead::PLAIN,
    keeps_constraints: false,
    reference: Reference::Always,
    shares: &[POLICY_GRADIENT],
    preset: "
        updates = 40
        env.count = 256
        evaluation.every = 2
        learner.minibatches = 4
        learner.learning_rate = 0.01
        learner.gamma = 1
    ",
    inherits: &["normalize_observations", "noise_hold", "memory"],
    check,
};

settings! {
    pub struct Settings {
        /// How far one update gains from lowering an action's probability, as a share of it.
        #[healthy = "Usually 0.2."]
        clip_low: f64 = 0.2, Number(0.001, 10.0), Live;
        /// How far one update gains from raising an action's probability, as a share of it.
        #[healthy = "Usually 0.2 to 0.3; more keeps rare actions alive."]
        clip_high: f64 = 0.2, Number(0.001, 10.0), Live;
        /// What a return is compared with: the mean of its group, or of the group's others.
        #[healthy = "The two differ little, unless groups are very small."]
        baseline: Baseline = Baseline::Mean, Choice(&["mean", "leave-one-out"]), Live;
        /// Judge a step by the rewards that follow it, and not by its whole episode's (process supervision).
        #[healthy = "Usually off; on where episodes are long and every step is paid."]
        reward_to_go: bool = false, Flag, Live;
        /// Divide advantages by the deviation of their group's returns.
        #[healthy = "Usually on; off, starts with close returns count for less."]
        divide_by_std: bool = true, Flag, Live;
        /// What counts equally in the loss: each step, or each episode.
        #[healthy = "Usually `step`; by episode, short episodes count for more."]
        average_by: Average = Average::Step, Choice(&["step", "episode"]), Live;
        /// Leave out groups whose returns are all equal.
        #[healthy = "It helps when rewards are sparse and most groups are equal."]
        drop_equal_groups: bool = false, Flag, Live;
        /// The least score with which an episode passes, in the charts of pass@1 and pass@k.
        #[healthy = "Choose the score of a success."]
        pass_score: f64 = 1.0, Number(-1e9, 1e9), Live;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Baseline {
    Mean,
    LeaveOneOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Average {
    Step,
    Episode,
}

fn check(experiment: &Experiment) -> Result<()> {
    let size = experiment.learner.group_size;
    if size < 2 {
        let message = "`grpo` compares episodes, so `learner.group_size` must be 2 or more";
        return Err(Error::new(message).at(["learner", "group_size"]));
    }
    if experiment.learner.own.grpo.reward_to_go && experiment.learner.worst_share < 1.0 {
        let error = Error::new(
            "`learner.worst_share` judges whole episodes, and `learner.reward_to_go` steps",
        );
        return Err(error
            .with_help("switch `learner.reward_to_go` off")
            .at(["learner", "worst_share"]));
    }
    check_lanes(experiment, size, "a group has `learner.group_size` lanes")
}
