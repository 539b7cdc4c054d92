//! Evolution strategies.

use super::spec::check_lanes;
use super::{Actions, Experience, PolicyHead, Reference, Spec};
use crate::experiment::Experiment;
use crate::experiment::field::Kind::{Flag, Magnitude};
use crate::experiment::field::settings;
use crate::number::grouped;
use crate::{Error, Result, limits};

pub(super) const SPEC: Spec = Spec {
    summary: "Evolution strategies try noisy copies of the network, and move towards those that are paid most.",
    actions: Actions::Any,
    experience: Experience::Returns,
    policy: PolicyHead::PLAIN,
    keeps_constraints: false,
    reference: Reference::Never,
    shares: &[],
    preset: "
        updates = 40
        env.count = 1024
        evaluation.every = 2
        learner.learning_rate = 0.03
        learner.gamma = 1
        learner.max_grad_norm = 1e6
    ",
    inherits: &["normalize_observations", "memory"],
    check,
};

settings! {
    pub struct Settings {
        /// Deviation of the noise that each member adds to the weights.
        #[healthy = "Usually 0.02 to 0.2; raise it if all members earn the same."]
        weight_noise: f64 = 0.05, Magnitude(0.0001, 10.0), Live;
        /// In training, members draw their choices by their chances, and do not always take the likeliest.
        #[healthy = "Usually off; on where a fixed way of choosing never finds the reward."]
        sample_choices: bool = false, Flag, Live;
    }
}

fn check(experiment: &Experiment) -> Result<()> {
    let size = experiment.learner.group_size;
    if experiment.env.count / size > limits::MEMBERS {
        let most = grouped(limits::MEMBERS.into());
        let message = format!("`env.count` ÷ `learner.group_size` can be at most {most} members");
        return Err(Error::new(message).at(["env", "count"]));
    }
    check_lanes(experiment, 2 * size, "members come in pairs, each with `learner.group_size` lanes")
}
