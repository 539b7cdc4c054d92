//! A saved policy to start from.

use serde::{Deserialize, Serialize};

use super::spaces::Spaces;
use crate::tensors::{Tensor, Tensors};
use crate::{Environment, Error, Plan, Result};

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

/// Only a policy from a log alone names this, once for each control, since the log's values set its range.
const RANGE: &str = "range";
/// Two ranges are alike if their ends differ by no more than this share of the width.
const RANGE_TOLERANCE: f32 = 0.05;

fn ranges(environment: &Environment) -> Vec<[f32; 2]> {
    environment.controls.values().map(|control| control.range).collect()
}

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
        let mut settings = settings(plan);
        let logged = ranges(&plan.environment).into_iter().filter(|_| plan.environment.logged);
        settings.extend(logged.map(|[low, high]| (RANGE.into(), format!("{low} {high}"))));
        Ok(Self { spaces: Spaces::of(plan), settings, tensors })
    }

    /// A policy's outputs are shares of each control's range, so in another range they are other actions.
    fn check_ranges(&self, environment: &Environment) -> Result<()> {
        let read = |(key, ends): &(String, String)| {
            let (low, high) = ends.split_once(' ').filter(|_| key == RANGE)?;
            Some([low.parse().ok()?, high.parse().ok()?])
        };
        let mut ours = Vec::from_iter(self.settings.iter().filter_map(read));
        if ours.is_empty() && environment.logged {
            let known = Environment::all().iter().find(|known| known.id == self.spaces.environment);
            ours = known.map(|known| ranges(known)).unwrap_or_default();
        }
        for ([low, high], (name, control)) in ours.into_iter().zip(&environment.controls) {
            let [other_low, other_high] = control.range;
            if (low - other_low).abs().max((high - other_high).abs())
                > RANGE_TOLERANCE * (high - low)
            {
                return Err(Error::new(format!(
                    "this policy was trained with `{name}` from {low} to {high}, and here it is from {other_low} to {other_high}"
                ))
                .with_help("train on the log with this `env` named beside `[data]`, and start from that run"));
            }
        }
        Ok(())
    }

    pub(super) fn check(&self, plan: &Plan) -> Result<()> {
        self.spaces.check("this policy was trained", &Spaces::of(plan))?;
        self.check_ranges(&plan.environment)?;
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
