//! A run's policy, which acts on a batch of observations.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use rollick_core::environment::Allowed;
use rollick_export::Recollection;
use serde_json::json;

use crate::simulator::flat;

type Numbers<'py> = Bound<'py, PyArray1<f32>>;

#[pyclass(module = "rollick._native")]
pub(crate) struct Agent {
    agent: rollick_export::Agent,
    /// One for each row of the latest batch, if the policy has history or memory.
    kept: Vec<Recollection>,
}

impl Agent {
    pub(crate) fn new(agent: rollick_export::Agent) -> Self {
        Self { agent, kept: Vec::new() }
    }
}

#[pymethods]
impl Agent {
    /// As JSON: what it takes and gives.
    fn describe(&self) -> String {
        let (plan, environment) = (&self.agent.plan, &self.agent.plan.environment);
        let visible = plan.visible().map(|(name, _)| environment.observation.get_index_of(name));
        let described = json!({
            "observation_names": plan.latest_names(),
            "width_with_history": plan.observations(),
            "whole_width": environment.observation.len(),
            "visible": Vec::from_iter(visible),
            "choices": environment.choices.len(),
            "is_masked": environment.action_mask,
            "remembers": plan.history_width() + plan.experiment.learner.memory_units() > 0,
            "is_external": environment.external.is_some(),
            "first_choice": environment.external.map_or(0, |external| external.first_choice),
            "first_state": environment.external.and_then(|external| external.first_state),
        });
        described.to_string()
    }

    /// Those of these rows, or of all, begin new episodes.
    fn reset(&mut self, rows: Option<Vec<usize>>) {
        let Some(rows) = rows else { return self.kept.clear() };
        for row in rows {
            self.kept.get_mut(row).map(std::mem::take);
        }
    }

    /// `allowed` has the bits of each row's choices. Returns the actions and the choices' probabilities, row after row.
    fn act<'py>(
        &mut self,
        observations: &Bound<'py, PyAny>,
        allowed: Vec<u32>,
        moves_on: bool,
    ) -> PyResult<(Numbers<'py>, Numbers<'py>)> {
        let (py, observations) = (observations.py(), flat::<f32>(observations)?);
        let (mut actions, mut probabilities) = (Vec::new(), Vec::new());
        let mut kept = self.kept.clone();
        kept.resize(allowed.len(), Recollection::default());
        let (agent, width) = (&self.agent, (observations.len() / allowed.len().max(1)).max(1));
        py.detach(|| {
            for ((observation, allowed), kept) in
                observations.chunks(width).zip(&allowed).zip(&mut kept)
            {
                let (action, chances) = agent.act(observation, Allowed(*allowed), kept);
                actions.extend(action);
                probabilities.extend(chances);
            }
        });
        if moves_on {
            self.kept = kept;
        }
        Ok((actions.into_pyarray(py), probabilities.into_pyarray(py)))
    }
}
