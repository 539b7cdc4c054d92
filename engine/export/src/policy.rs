//! One run's policy, as each export of it reads it.

use rollick_core::experiment::Learner;
use rollick_core::run_file::RunFile;
use rollick_core::{Plan, Result};

pub(crate) struct Policy<'a> {
    pub(crate) plan: Plan,
    pub(crate) seed: u32,
    pub(crate) weights_sha256: &'a str,
    file: &'a RunFile,
    run: usize,
}

/// An input becomes `clamp((input - mean) * scale, -clip, clip)`.
pub(crate) struct Normaliser {
    pub(crate) means: Vec<f32>,
    pub(crate) scales: Vec<f32>,
    pub(crate) clip: f32,
}

impl<'a> Policy<'a> {
    pub(crate) fn of(file: &'a RunFile, run: u32) -> Result<Self> {
        let (saved, plan) = (file.run(run)?, file.plan()?);
        let (seed, weights_sha256) = (saved.seed, saved.weights_sha256.as_str());
        Ok(Self { plan, seed, weights_sha256, file, run: run as usize })
    }

    /// A built-in environment's id, or the name of a user's own.
    pub(crate) fn environment(&self) -> &str {
        let environment = &self.plan.environment;
        if environment.is_own() { &environment.name } else { &environment.id }
    }

    pub(crate) fn action_names(&self) -> Vec<&String> {
        self.plan.environment.choices.keys().chain(self.plan.environment.controls.keys()).collect()
    }

    /// One number of each control's range.
    pub(crate) fn of_controls(&self, of: fn([f32; 2]) -> f32) -> Vec<f32> {
        self.plan.environment.controls.values().map(|control| of(control.range)).collect()
    }

    pub(crate) fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        self.file.tensor_of(self.run, name, shape)
    }

    pub(crate) fn normaliser(&self) -> Result<Option<Normaliser>> {
        let (learner, shape) = (&self.plan.experiment.learner, [self.plan.observations()]);
        if !learner.normalize_observations {
            return Ok(None);
        }
        let scale = |variance: f32| (variance + Learner::OBSERVATION_EPSILON).sqrt().recip();
        Ok(Some(Normaliser {
            means: self.tensor("observation.mean", &shape)?,
            scales: self.tensor("observation.variance", &shape)?.into_iter().map(scale).collect(),
            clip: learner.observation_clip as f32,
        }))
    }
}
