//! The observation and action spaces that a piece of teaching was made for, so that it is used for no others.

use serde::{Deserialize, Serialize};

use crate::{Environment, Error, Plan, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Spaces {
    /// This is a built-in environment's id, or the name of a user's own.
    pub(super) environment: String,
    pub(super) observations: Vec<String>,
    /// Either the choices or the controls are empty.
    pub(super) choices: Vec<String>,
    pub(super) controls: Vec<String>,
}

impl Spaces {
    /// Returns the spaces as the policy sees them.
    pub(super) fn of(plan: &Plan) -> Self {
        let environment = &plan.environment;
        Self {
            environment: if environment.is_own() { &environment.name } else { &environment.id }
                .clone(),
            observations: plan.observation_names(),
            choices: environment.choices.keys().cloned().collect(),
            controls: environment.controls.keys().cloned().collect(),
        }
    }

    pub(super) fn action_width(&self) -> usize {
        self.controls.len().max(1)
    }

    /// `what` begins a sentence, as in "these demonstrations were made".
    pub(super) fn check(&self, what: &str, wanted: &Self) -> Result<()> {
        // A user's own may be an edited copy of any other, under any name, so only its interface tells.
        let is_built_in =
            |spaces: &Self| Environment::all().iter().any(|known| known.id == spaces.environment);
        if self.environment != wanted.environment && is_built_in(self) && is_built_in(wanted) {
            let (ours, theirs) = (&self.environment, &wanted.environment);
            return Err(Error::new(format!(
                "{what} in `{ours}`, and this experiment is in `{theirs}`"
            )));
        }
        let lists = [
            ("observations", &self.observations, &wanted.observations),
            ("choices", &self.choices, &wanted.choices),
            ("controls", &self.controls, &wanted.controls),
        ];
        let differ = |ours: &[String], theirs: &[String]| {
            let by_count =
                ours.len() == theirs.len() && (are_numbered(ours) || are_numbered(theirs));
            !by_count
                && !ours
                    .iter()
                    .map(|name| meaning(name))
                    .eq(theirs.iter().map(|name| meaning(name)))
        };
        let Some((kind, ours, theirs)) =
            lists.into_iter().find(|(_, ours, theirs)| differ(ours, theirs))
        else {
            return Ok(());
        };
        let only = |these: &[String], those: &[String]| {
            let names = these.iter().filter(|name| !those.contains(name));
            names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
        };
        let difference = match (only(ours, theirs).as_str(), only(theirs, ours).as_str()) {
            ("", "") => "has them in another order".into(),
            ("", added) => format!("also has {added}"),
            (gone, "") => format!("lacks {gone}"),
            (gone, added) => format!("has {added} in place of {gone}"),
        };
        Err(Error::new(format!(
            "{what} with {} {kind}, and this experiment {difference}",
            ours.len()
        )))
    }
}

/// A log has no names for its choices.
fn are_numbered(names: &[String]) -> bool {
    (0..).zip(names).all(|(at, name): (u32, _)| *name == format!("choice_{at}"))
}

/// An observed term's memory is called `term.operator`, and is the same under any name of the term.
fn meaning(name: &str) -> &str {
    name.find('.').filter(|_| !name.starts_with("params.")).map_or(name, |dot| &name[dot..])
}
