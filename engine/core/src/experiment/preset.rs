//! What an experiment starts from, for each pairing of an environment and a learner.
//!
//! An environment's `[presets.KIND]` is layered over the general preset that the learner declares.

use toml::{Table, Value};

use super::field::Kind;
use super::table::{get, merge, set};
use super::{Experiment, LearnerKind};
use crate::{Environment, Error, Plan, Result, limits};

/// What a preset decides beside `[learner]`, and so what a change of learner replaces.
const BUDGET: [&[&str]; 3] = [&["steps"], &["env", "count"], &["evaluation", "every"]];

/// `max_steps` is the time limit, if it is not the environment's own.
pub(super) fn preset(
    environment: &Environment,
    kind: LearnerKind,
    max_steps: Option<i64>,
) -> Table {
    let own = |kind: LearnerKind| environment.presets.get(kind.name()).cloned().unwrap_or_default();
    if kind == LearnerKind::default() {
        return own(kind);
    }
    let mut table: Table = kind.spec().preset.parse().expect("presets are tested");
    let tuned = own(LearnerKind::default());
    for path in kind.spec().inherits.iter().map(|key| ["learner", key]) {
        get(&tuned, &path).into_iter().for_each(|value| set(&mut table, &path, value.clone()));
    }
    merge(&mut table, own(kind));
    set(&mut table, &["learner", "kind"], kind.name().into());

    let whole = |table: &Table, path: &[&str]| whole_up_to(1 << 53, get(table, path)?);
    let horizon = match kind.is_episodic() {
        true => max_steps.or(whole(&environment.defaults, &["env", "max_steps"])),
        false => whole(&table, &["learner", "horizon"]),
    };
    let factors = [whole(&table, &["updates"]), whole(&table, &["env", "count"]), horizon];
    let steps = factors.into_iter().flatten().fold(1, i64::saturating_mul);
    table.remove("updates");
    table.entry("steps").or_insert(steps.into());
    table
}

/// The whole of `[learner]` and the budget, as the preset has them.
pub(super) fn learners_part(
    environment: &Environment,
    kind: LearnerKind,
    max_steps: Option<i64>,
) -> Table {
    let mut full = Experiment::default().to_table();
    full.remove("learner");
    merge(&mut full, preset(environment, kind, max_steps));
    let mut part = Table::new();
    set(&mut part, &["learner", "kind"], kind.name().into());
    for path in BUDGET.into_iter().chain([&["learner"][..]]) {
        get(&full, path).into_iter().for_each(|value| set(&mut part, path, value.clone()));
    }
    part
}

/// Puts a `learners_part` in place of the learner that `table` has.
pub(super) fn change_learner(table: &mut Table, part: Table) {
    table.remove("learner");
    merge(table, part);
}

/// Refuses a key of `table` that names no learner.
pub(super) fn check_learners_name(table: &str, name: &str) -> Result<()> {
    if LearnerKind::NAMES.contains(&name) {
        return Ok(());
    }
    let error = Error::new(format!("there is no learner `{name}`"));
    Err(error.suggesting(name, LearnerKind::NAMES).at([table, name]).blaming_key())
}

/// The learner that `table` names, if it names one that exists.
pub(super) fn kind_in(table: &Table) -> Option<LearnerKind> {
    LearnerKind::named(get(table, &["learner", "kind"])?.as_str()?)
}

pub(super) fn max_steps_in(table: &Table) -> Option<i64> {
    whole_up_to((1 << 20) - 1, get(table, &["env", "max_steps"])?)
}

/// Takes every spelling that a setting may have, such as `4e1` and `"1k"`.
fn whole_up_to(most: u64, value: &Value) -> Option<i64> {
    Kind::Whole(1, most).read(value)?.as_integer()
}

/// The preset's `anneal_steps`, if it has any, grown in proportion to `steps`. Its learning rate would otherwise reach
/// zero before the end of a longer run, whose other steps would teach nothing.
fn annealing(environment: &Environment, kind: LearnerKind, steps: i64) -> Option<i64> {
    let usual = learners_part(environment, kind, None);
    let whole = |path: &[&str]| whole_up_to(1 << 53, get(&usual, path)?).map(i128::from);
    let (annealed, usual_steps) = (whole(&["learner", "anneal_steps"])?, whole(&["steps"])?);
    let grown = annealed * usual_steps.max(steps.into()) / usual_steps;
    Some(grown.min(limits::STEPS.into()) as i64)
}

impl Experiment {
    pub(super) fn stretch_annealing(&mut self, environment: &Environment) {
        let stretched = annealing(environment, self.learner.kind, self.steps as i64);
        stretched.inspect(|steps| self.learner.anneal_steps = *steps as u64);
    }

    /// A checked copy with that learner's preset. What the user chose of the budget stays, which is
    /// whatever differs from the present learner's preset.
    pub fn with_learner(&self, kind: &str) -> Result<Self> {
        let (environment, table) = (self.environment(), self.to_table());
        let usual = learners_part(&environment, self.learner.kind, Some(self.env.max_steps.into()));
        let mut set = Table::from_iter([("learner.kind".into(), kind.into())]);
        let kind = LearnerKind::named(kind);
        if kind.is_some_and(|kind| !kind.takes_log()) {
            set.insert("data".into(), false.into());
        }
        // An offline learner's steps are those of its optimiser, which no other's budget suits.
        let is_alike = kind.is_none_or(|kind| kind.is_offline() == self.learner.kind.is_offline());
        for path in BUDGET.into_iter().filter(|_| is_alike) {
            let usual = get(&usual, path).and_then(|value| whole_up_to(1 << 53, value));
            let chosen = get(&table, path).filter(|value| value.as_integer() != usual);
            set.extend(chosen.map(|value| (path.join("."), value.clone())));
        }
        let mut changed = self.changed(&set, &environment)?;
        if changed.learner.kind != self.learner.kind {
            changed.stretch_annealing(&environment);
        }
        Ok(Plan::new(changed)?.experiment)
    }

    /// What a sweep over `kinds` gives each learner but the experiment's own. It is stored, so that a later
    /// change of presets cannot alter the sweep. `steps` that the user chose hold for every learner.
    pub(super) fn swept_presets(&self, kinds: &[Value]) -> Table {
        let environment = self.environment();
        let part = |kind| learners_part(&environment, kind, Some(self.env.max_steps.into()));
        let is_chosen = part(self.learner.kind)["steps"].as_integer() != Some(self.steps as i64);
        let kinds = kinds.iter().filter_map(|kind| LearnerKind::named(kind.as_str()?));
        let others = kinds.filter(|kind| *kind != self.learner.kind);
        let stored = |kind: LearnerKind| {
            let mut part = part(kind);
            part.extend(is_chosen.then(|| ("steps".into(), (self.steps as i64).into())));
            let steps = whole_up_to(1 << 53, &part["steps"]);
            if let Some(annealed) = steps.and_then(|steps| annealing(&environment, kind, steps)) {
                set(&mut part, &["learner", "anneal_steps"], annealed.into());
            }
            let written = self.presets.get(kind.name()).and_then(Value::as_table).cloned();
            let is_whole = written.as_ref().is_some_and(|written| kind_in(written) == Some(kind));
            if is_whole {
                part.remove("learner");
            }
            merge(&mut part, written.unwrap_or_default());
            (kind.name().into(), part.into())
        };
        others.map(stored).collect()
    }
}
