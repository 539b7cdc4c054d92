//! The `[constraint.NAME]` tables.

use toml::Table;

use super::field::Kind::{Expression, Magnitude, Number};
use super::field::{check_table, settings};
use super::resolve::check_name;
use super::table::child;
use super::{Experiment, LearnerKind};
use crate::expr::negated;
use crate::{Error, Plan, Result, limits};

settings! {
    /// A cost whose sum over an episode must stay under a limit, on average.
    pub struct Constraint {
        /// What each step costs.
        expr: String = String::new(), Expression, Compile;
        /// The most that an episode may cost, on average.
        #[healthy = "Choose one that a careful policy could keep."]
        limit: f64 = 0.0, Number(-1e9, 1e9), Live;
        /// How strongly the multiplier follows the present excess of the cost over its limit.
        #[healthy = "Usually 1 to 5; lower it if the multiplier swings."]
        proportional: f64 = 2.0, Magnitude(0.0, 100.0), Live;
        /// How strongly it follows the sum of the excesses so far.
        #[healthy = "Usually 0.01 to 0.1; raise it if the cost settles above the limit."]
        integral: f64 = 0.03, Magnitude(0.0, 100.0), Live;
        /// How strongly it follows a rise of the cost.
        #[healthy = "Usually 0 to 1; raise it if the cost overshoots."]
        derivative: f64 = 0.2, Magnitude(0.0, 100.0), Live;
    }
}

pub(super) fn check(table: &mut Table) -> Result<()> {
    let names: Vec<_> = child(table, &["constraint"])?.keys().cloned().collect();
    for (index, name) in names.iter().enumerate() {
        let path = ["constraint", name];
        let refuse = |message: String| Error::new(message).at(path).blaming_key();
        if index == limits::CONSTRAINTS {
            return Err(refuse(format!(
                "there can be at most {} constraints",
                limits::CONSTRAINTS
            )));
        }
        check_name("constraint", &path)?;
        let is_setting = Constraint::FIELDS.iter().any(|field| field.key == name);
        if is_setting && !table["constraint"][name].is_table() {
            return Err(refuse(format!("`{name}` must be in a named constraint"))
                .with_help("put it under a heading such as `[constraint.hazard]`"));
        }
        let constraint = child(table, &path)?;
        check_table(constraint, &path, Constraint::FIELDS, &[])?;
        if !["expr", "limit"].iter().all(|key| constraint.contains_key(*key)) {
            return Err(refuse(format!("constraint `{name}` needs an `expr` and a `limit`")));
        }
    }
    Ok(())
}

impl Experiment {
    pub(crate) fn check_constraints(&self) -> Result<()> {
        let keeps = |kind: LearnerKind| kind.spec().keeps_constraints;
        let refused = self.constraint.keys().next().filter(|_| !keeps(self.learner.kind));
        let Some(name) = refused else { return Ok(()) };
        let others = LearnerKind::names_of(keeps).join("` or `");
        Err(Error::new(format!("`{}` cannot keep a constraint", self.learner.kind.name()))
            .with_help(format!("use `{others}`, or make it a term of the reward"))
            .at(["constraint", name])
            .blaming_key())
    }

    /// A checked copy in which a term is no longer paid, and what it took away is a cost with this limit.
    pub fn constraining(&self, name: &str, limit: f64) -> Result<Self> {
        if self.constraint.contains_key(name) {
            return Err(Error::new(format!("there is already a constraint named `{name}`"))
                .with_help("rename the term first"));
        }
        let mut changed = self.clone();
        let term = changed.reward.shift_remove(name).unwrap_or_default();
        let text = term.expr.ok_or_else(|| Error::new("only an `expr` can become a constraint"))?;
        let expr = if term.weight < 0.0 { text } else { negated(&text) };
        changed.constraint.insert(name.into(), Constraint { expr, limit, ..Constraint::default() });
        Ok(Plan::new(changed)?.experiment)
    }
}
