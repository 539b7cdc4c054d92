//! What a policy is given: the latest observation, less what is hidden, and then the history.

use toml::{Table, Value};

use super::Env;
use crate::environment::Quantity;
use crate::{Environment, Error, Plan, Result, limits};

/// An array's own name stands for each of its elements.
pub(super) fn names_of<'a>((name, quantity): (&'a String, &'a Quantity)) -> [&'a str; 2] {
    [name, quantity.access.split('[').next().unwrap_or(name)]
}

pub(super) fn is_observation(environment: &Environment, name: &str) -> bool {
    environment.observation.iter().any(|one| names_of(one).contains(&name))
}

/// Refuses a name in `env.hide` or `env.observation_noise` that is no observation's. Their kinds are checked.
pub(super) fn check_names(env: &Table, environment: &Environment) -> Result<()> {
    let hidden = env.get("hide").and_then(Value::as_array).into_iter().flatten();
    let noisy = env.get("observation_noise").and_then(Value::as_table).into_iter().flatten();
    let mut named = (hidden.filter_map(Value::as_str).map(|name| ("hide", name)))
        .chain(noisy.map(|(name, _)| ("observation_noise", name.as_str())));
    let Some((key, name)) = named.find(|(_, name)| !is_observation(environment, name)) else {
        return Ok(());
    };
    let error = Error::new(format!("`env.{key}` names `{name}`, which is no observation"))
        .suggesting(name, environment.observation.keys().map(String::as_str));
    Err(match env[key].is_table() {
        true => error.at(["env", key, name]).blaming_key(),
        false => error.at(["env", key]),
    })
}

impl Env {
    /// The environment's own observations that the policy gets.
    pub fn visible<'a>(
        &'a self,
        environment: &'a Environment,
    ) -> impl Iterator<Item = (&'a String, &'a Quantity)> {
        let is_hidden = |name: &&str| self.hide.iter().any(|hidden| hidden == name);
        environment.observation.iter().filter(move |one| !names_of(*one).iter().any(is_hidden))
    }
}

impl Plan {
    /// The environment's own observations that the policy gets. They come first among its inputs.
    pub fn visible(&self) -> impl Iterator<Item = (&String, &Quantity)> {
        self.experiment.env.visible(&self.environment)
    }

    /// How many numbers the policy sees: the latest observation, and then the history.
    pub fn observations(&self) -> usize {
        self.latest_width() + self.history_width()
    }

    /// How many numbers one step's observation has.
    pub fn latest_width(&self) -> usize {
        self.visible().count() + self.experiment.env.observe.len() + self.program.observed.len()
    }

    /// An earlier step is its observation, and then its action: a flag for each choice, or the controls
    /// in their own units and bounds. It is the action that was chosen, whenever that takes effect.
    pub fn earlier_step_width(&self) -> usize {
        self.latest_width() + self.environment.policy_outputs()
    }

    /// The history holds the earlier steps, with the most recent first.
    pub fn history_width(&self) -> usize {
        (self.experiment.env.history as usize - 1) * self.earlier_step_width()
    }

    /// Steps from before an episode began have its first observation, and this action: no choice, or the
    /// middle of each control's range.
    pub fn idle_action(&self) -> Vec<f32> {
        let controls = self.environment.controls.values();
        let middles = controls.map(|control| (control.range[0] + control.range[1]) / 2.0);
        self.environment.choices.keys().map(|_| 0.0).chain(middles).collect()
    }

    /// The visible observations, observed parameters as `params.name`, then the memory of observed terms
    /// as `term.operator`.
    pub fn latest_names(&self) -> Vec<String> {
        let memory = self.program.observed.iter().map(|memory| memory.name.clone());
        let params = self.experiment.env.observe.iter().map(|name| format!("params.{name}"));
        self.visible().map(|(name, _)| name.clone()).chain(params).chain(memory).collect()
    }

    /// The names of all that the policy sees. Those of the step before are `x[-1]` and `action.push[-1]`.
    pub fn observation_names(&self) -> Vec<String> {
        let (latest, environment) = (self.latest_names(), &self.environment);
        let actions = environment.choices.keys().chain(environment.controls.keys());
        let step =
            [latest.clone(), actions.map(|name| format!("action.{name}")).collect()].concat();
        let earlier = (1..self.experiment.env.history)
            .flat_map(|age| step.iter().map(move |name| format!("{name}[-{age}]")));
        latest.into_iter().chain(earlier).collect()
    }

    /// The declared range of the number at this place among all that the policy sees, if it has one.
    pub fn observation_range(&self, at: usize) -> Option<[f32; 2]> {
        let latest = self.latest_width();
        let at = at.checked_sub(latest).map_or(at, |earlier| earlier % self.earlier_step_width());
        match at.checked_sub(latest) {
            None => Some(self.visible().nth(at)?.1.range),
            Some(action) => Some(self.environment.controls.get_index(action)?.1.range),
        }
    }

    pub(super) fn check_observations(&self) -> Result<()> {
        let most = limits::OBSERVATIONS;
        if self.latest_width() == 0 {
            let message = "`env.hide` leaves the policy nothing to observe";
            return Err(Error::new(message).with_help("hide fewer").at(["env", "hide"]));
        }
        if self.latest_width() > most {
            return Err(Error::new(format!("a policy can have at most {most} observations"))
                .with_help("observe fewer terms or parameters")
                .at(["reward"]));
        }
        if self.observations() > most {
            let (count, step) = (self.observations(), self.earlier_step_width());
            let longest = 1 + (most - self.latest_width()) / step;
            let message = format!(
                "`env.history` gives the policy {count} numbers, and it can have at most {most}"
            );
            return Err(Error::new(message)
                .with_help(format!("lower it to {longest}, or hide some observations"))
                .at(["env", "history"]));
        }
        let count = self.observations() + self.privileged_inputs();
        if count > most {
            let message = format!(
                "with the state, the critic would see {count} numbers, and it can have at most {most}"
            );
            return Err(Error::new(message).at(["learner", "critic_sees_state"]));
        }
        Ok(())
    }
}
