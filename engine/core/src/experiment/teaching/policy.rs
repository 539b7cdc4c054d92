//! A saved policy to start from.

use serde::{Deserialize, Serialize};

use super::spaces::Spaces;
use crate::tensors::{Tensor, Tensors};
use crate::{Error, Plan, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub(super) spaces: Spaces,
    /// These settings give the weights their meaning. Each is a key, with its value as TOML.
    pub(super) settings: Vec<(String, String)>,
    /// They are named as in a run file, and have no axis of runs.
    pub tensors: Tensors,
}

/// A saved policy that does not name this setting has it at 0.
const MEMORY: &str = "learner.memory";

fn settings(plan: &Plan) -> Vec<(String, String)> {
    let experiment = &plan.experiment;
    let family = experiment.learner.kind.spec().policy.family;
    let keys = [
        "learner.hidden",
        "learner.activation",
        "learner.normalize_observations",
        "learner.observation_clip",
    ];
    let values = keys
        .map(|key| (key.into(), experiment.get(key).expect("every learner has it").to_string()));
    let memory = (MEMORY.into(), experiment.learner.memory_units().to_string());
    [("learner.kind".into(), family.into())].into_iter().chain(values).chain([memory]).collect()
}

impl Policy {
    /// Takes one run's policy out of the weights of all the runs of `plan`.
    pub(crate) fn of(plan: &Plan, weights: &Tensors, run: u32) -> Result<Self> {
        let (runs, mut tensors) = (plan.experiment.seeds as usize, Tensors::default());
        let is_policys = |name: &str| {
            name == "log_std" || name.starts_with("actor.") || name.starts_with("observation.")
        };
        for (name, all) in weights.0.iter().filter(|(name, _)| is_policys(name)) {
            let shape = all.shape.get(1..).unwrap_or_default().to_vec();
            let words = weights.get(name, &[&[runs], &shape[..]].concat())?;
            let words = words[run as usize * words.len() / runs..][..words.len() / runs].into();
            tensors.0.insert(name.clone(), Tensor { kind: all.kind, shape, words });
        }
        Ok(Self { spaces: Spaces::of(plan), settings: settings(plan), tensors })
    }

    pub(super) fn check(&self, plan: &Plan) -> Result<()> {
        self.spaces.check("this policy was trained", &Spaces::of(plan))?;
        let no_memory = (MEMORY.into(), "0".into());
        let ours = self.settings.iter().chain([&no_memory]);
        match ours.zip(settings(plan)).find(|(ours, theirs)| *ours != theirs) {
            None => Ok(()),
            Some(((key, ours), (_, theirs))) => {
                let message = format!(
                    "this policy needs `{key}` to be {ours}, and this experiment has {theirs}"
                );
                Err(Error::new(message)
                    .with_help("change that, or clone episodes of it from `rollick record`"))
            }
        }
    }
}
