//! One run's policy, which acts on the processor as its ONNX model and its C header do.

use rollick_core::actor::Actor;
use rollick_core::environment::Allowed;
use rollick_core::run_file::RunFile;
use rollick_core::{Plan, Result};

use crate::policy::Policy;

pub struct Agent {
    pub plan: Plan,
    actor: Actor,
}

/// What a policy keeps from one step of an episode to the next. It is empty at an episode's start.
#[derive(Clone, Default)]
pub struct Recollection {
    history: Vec<f32>,
    hidden_state: Vec<f32>,
}

impl Agent {
    pub fn of(file: &RunFile, run: u32) -> Result<Self> {
        let policy = Policy::of(file, run)?;
        let actor = Actor::read(&policy.plan, &|name, shape| policy.tensor(name, shape))?;
        Ok(Self { plan: policy.plan, actor })
    }

    /// Returns the likeliest choice's number or the controls, and then the probability of each choice. An
    /// `observation` that has no history of its own is given the one in `kept`.
    pub fn act(
        &self,
        observation: &[f32],
        allowed: Allowed,
        kept: &mut Recollection,
    ) -> (Vec<f32>, Vec<f32>) {
        let (plan, environment) = (&self.plan, &self.plan.environment);
        let (latest, history_width) = (&observation[..plan.latest_width()], plan.history_width());
        if kept.history.len() < history_width {
            let earlier_steps = history_width / plan.earlier_step_width();
            kept.history = [latest, &plan.idle_action()].concat().repeat(earlier_steps);
        }
        kept.hidden_state.resize(plan.experiment.learner.memory_units(), 0.0);
        let mut inputs = [observation, &kept.history].concat();
        inputs.truncate(plan.observations());
        let outputs = self.actor.outputs(&inputs, &mut kept.hidden_state);

        // The history holds a choice as a flag for each.
        let (action, remembered, probabilities) = if environment.is_discrete() {
            let (best, probabilities) = choose(&outputs, allowed);
            let flags = Vec::from_iter((0..outputs.len()).map(|choice| f32::from(choice == best)));
            // Only a stochastic policy has an entropy. Any other is sure of its best.
            let is_stochastic = plan.experiment.learner.kind.uses("entropy_coef");
            (vec![best as f32], flags.clone(), if is_stochastic { probabilities } else { flags })
        } else {
            let ranges = environment.controls.values().map(|control| control.range);
            let scaled = |([low, high], output): ([f32; 2], f32)| {
                (high.midpoint(low) + (high - low) / 2.0 * output).clamp(low, high)
            };
            let controls = Vec::from_iter(ranges.zip(outputs).map(scaled));
            (controls.clone(), controls, Vec::new())
        };
        kept.history = [latest, &remembered, &kept.history].concat();
        kept.history.truncate(history_width);
        (action, probabilities)
    }
}

/// Returns the first of the best choices that are allowed, and the softmax over those.
fn choose(logits: &[f32], allowed: Allowed) -> (usize, Vec<f32>) {
    let choices = (0..logits.len()).filter(|choice| allowed.contains(*choice));
    let best = choices.reduce(|best, next| if logits[next] > logits[best] { next } else { best });
    let best = best.unwrap_or(0);
    let weight = |(logit, is_allowed): (&f32, bool)| match is_allowed {
        true => (logit - logits[best]).exp(),
        false => 0.0,
    };
    let weights = Vec::from_iter(logits.iter().zip(allowed.flags(logits.len())).map(weight));
    let sum: f32 = weights.iter().sum();
    (best, weights.iter().map(|weight| weight / sum).collect())
}
