//! Changing an experiment, and working out what a change does to training that is under way.

use toml::{Table, Value};

use super::preset::{change_learner, kind_in, learners_part};
use super::table::{blame, change_setting, flatten, key_path, removes};
use super::{Beginning, Constraint, Edit, Effect, SECTIONS, Term, noise_level, resolve};
use crate::order::Order;
use crate::{Environment, Error, Experiment, Plan, Result};

impl Experiment {
    /// A checked copy with the value at a dotted key changed.
    pub fn with(&self, key: &str, value: impl Into<Value>) -> Result<Self> {
        let environment = self.env.environment()?;
        let changed =
            self.changed(&Table::from_iter([(key.into(), value.into())]), &environment)?;
        Ok(Plan::new(changed)?.experiment)
    }

    /// A checked copy with the changes that led from `old` to `new`. Across environments, that is `new`.
    pub fn with_changes(&self, old: &Self, new: &Self) -> Result<Self> {
        if (&old.env.id, &old.env.source) != (&new.env.id, &new.env.source) {
            return Ok(new.clone());
        }
        let mut changed = self.changed(&old.difference(new), &self.environment())?;
        if !old.teaching.is_same(&new.teaching) {
            changed.teaching = new.teaching.clone();
        }
        if old.table_data != new.table_data {
            changed.table_data = self.table_data.with(&new.table_data);
        }
        Ok(Plan::new(changed)?.experiment)
    }

    /// The settings that hold once every edit is made, with no edits left, and every answer there from the start.
    pub fn folded(&self) -> Result<Self> {
        let plan = self.after_edits(self.edit.len())?;
        Ok(Self { teaching: self.teaching.folded(), ..plan.experiment })
    }

    /// The plan once the first `count` edits are made.
    pub fn after_edits(&self, count: usize) -> Result<Plan> {
        let first = Plan::new(Self { edit: Vec::new(), ..self.clone() })?;
        self.edit[..count].iter().try_fold(first, |plan, edit| plan.after(edit))
    }

    /// How many of its edits a run has trained under, after this many updates.
    pub fn edits_trained(&self, updates: u32) -> usize {
        self.edit.partition_point(|edit| edit.update < updates)
    }

    /// Checks each value by itself. `Plan` checks how they go together.
    pub(crate) fn changed(&self, set: &Table, environment: &Environment) -> Result<Self> {
        let (mut table, mut named) = (self.to_table(), Table::new());
        set.iter().for_each(|(key, value)| change_setting(&mut named, key, value.clone()));
        if let Some(kind) = kind_in(&named).filter(|kind| *kind != self.learner.kind) {
            let stored = self.presets.get(kind.name()).and_then(Value::as_table).cloned();
            let max_steps = Some(self.env.max_steps.into());
            change_learner(
                &mut table,
                stored.unwrap_or_else(|| learners_part(environment, kind, max_steps)),
            );
        }
        // Removals go first, since a TOML table promises no order.
        let (removals, values): (Vec<_>, Vec<_>) =
            set.iter().partition(|(key, value)| removes(key, value));
        for (key, value) in removals.into_iter().chain(values) {
            noise_level::spread_for(key, &mut table, environment);
            change_setting(&mut table, key, value.clone());
        }
        let (sweep, presets) = (self.sweep.clone(), self.presets.clone());
        Ok(Self {
            sweep,
            presets,
            teaching: self.teaching.clone(),
            table_data: self.table_data.clone(),
            ..resolve::read(table, environment)?
        })
    }

    /// The dotted keys and values that turn these settings into those of `other`.
    pub fn difference(&self, other: &Self) -> Table {
        let outline = |experiment: &Self| -> Vec<(String, &str)> {
            let terms = experiment.reward.iter();
            terms.map(|(name, term)| (name.clone(), term.source().0)).collect()
        };
        let mut before = flatten(&self.to_table());
        let mut set = Table::new();
        if !outline(other).starts_with(&outline(self)) {
            set.insert("reward".into(), false.into());
            before.retain(|key, _| !key.starts_with("reward."));
        }
        if !self.constraint.keys().eq(other.constraint.keys()) {
            set.insert("constraint".into(), false.into());
            before.retain(|key, _| !key.starts_with("constraint."));
        }
        if !self.baseline.iter().eq(&other.baseline) {
            set.insert("baseline".into(), false.into());
            before.retain(|key, _| !key.starts_with("baseline."));
        }
        if self.learner.kind != other.learner.kind {
            // The change of learner replaces more than what differs.
            before.retain(|key, _| {
                !key.starts_with("learner.") && !["steps", "env.count"].contains(&key)
            });
        }
        let after = flatten(&other.to_table());
        if !self.curriculum.from.keys().all(|name| other.curriculum.from.contains_key(name)) {
            set.insert("curriculum".into(), false.into());
            before.retain(|key, _| !key.starts_with("curriculum."));
        }
        if other.env.observe.is_empty() && !self.env.observe.is_empty() {
            set.insert("env.observe".into(), false.into());
        }
        for name in self.env.observation_noise.dropped_in(&other.env.observation_noise, &self.env) {
            set.insert(format!("env.observation_noise.{name}"), 0.0.into());
        }
        set.extend(
            after
                .into_iter()
                .filter(|(key, value)| key != "edit" && before.get(key) != Some(value)),
        );
        set
    }
}

impl Plan {
    /// What changing to the settings of `other` does, and the `set` of the edit that records it.
    pub fn change_to(&self, other: &Self) -> (Effect, Table) {
        let mut set = self.experiment.difference(&other.experiment);
        set.retain(|key, _| effect_of(key) != Effect::Nothing);
        let effect = match self.check_same_shape(other).is_ok() {
            true => set.keys().map(|key| effect_of(key)).max(),
            false => Some(Effect::Restart),
        };
        (effect.unwrap_or(Effect::Nothing), set)
    }

    /// Refuses settings that training can reach only by starting over. `taker` names what was asked to take them.
    pub fn check_goes_on_to(&self, wanted: &Self, taker: &str) -> Result<()> {
        let (effect, changed) = self.change_to(wanted);
        if effect != Effect::Restart && wanted.experiment.sweep.is_empty() {
            return Ok(());
        }
        let key = changed.keys().find(|key| effect_of(key) == Effect::Restart);
        let (change, reason) = match (key, self.check_same_shape(wanted)) {
            (Some(key), _) => (format!("changing `{key}`"), String::new()),
            (None, Err(error)) => ("that change".into(), format!(": {}", error.message)),
            (None, Ok(())) => ("a sweep".into(), String::new()),
        };
        Err(Error::new(format!("{change} needs a fresh start, so {taker} cannot take it{reason}")))
    }

    /// Refuses what changes the networks or the rollout, through settings that can otherwise be edited.
    pub(crate) fn check_same_shape(&self, other: &Self) -> Result<()> {
        let (ours, theirs) = (&self.experiment, &other.experiment);
        if self.observations() != other.observations() {
            return Err(Error::new("an edit cannot change the number of observations")
                .with_help("terms with `observe = true` must keep as many memory values"));
        }
        if !ours.constraint.keys().eq(theirs.constraint.keys()) {
            return Err(Error::new("an edit cannot add or remove a constraint")
                .with_help("give it a high `limit` from the start, and lower that"));
        }
        if self.valued_terms() != other.valued_terms() {
            return Err(Error::new(
                "with `learner.values_by_term`, an edit cannot change the number of terms",
            )
            .with_help("give the term a `weight` of 0 in place of removing it"));
        }
        if ours.learns_reward() != theirs.learns_reward() {
            return Err(Error::new(
                "an edit cannot add the first learned term, or remove the last",
            )
            .with_help("change its `weight` instead"));
        }
        if !ours.teaching.starts_like(&theirs.teaching, ours.start.from) {
            return Err(Error::new("what a run starts from cannot change mid-run"));
        }
        if ours.env.tables == theirs.env.tables && !ours.has_same_rows(theirs) {
            return Err(Error::new("a table's rows cannot change mid-run"));
        }
        let log = |of: &Experiment| (of.data.file.is_empty(), of.log_player().ok());
        if log(ours) != log(theirs) {
            return Err(Error::new("the log cannot change mid-run"));
        }
        if ours.horizon() != theirs.horizon() {
            let kind = ours.learner.kind.name();
            return Err(Error::new(format!(
                "with `{kind}`, `env.max_steps` cannot change mid-run"
            ))
            .at(["env", "max_steps"])
            .blaming_key());
        }
        Ok(())
    }

    /// Whether transitions that were played under these settings tell the truth about `other`, once
    /// their terms are weighted anew.
    pub fn shares_transitions_with(&self, other: &Self) -> bool {
        let has_potential = self.experiment.reward.values().any(|term| term.potential.is_some());
        let spoils = |key: &String| changes_terms(key) || has_potential && key == "learner.gamma";
        !self.change_to(other).1.keys().any(spoils)
    }

    /// Takes from `other` the settings that change no update, such as `name` and `steps`,
    /// demonstrations that it does not start from, and the rows that only a sweep reads.
    pub fn take_labels(&mut self, other: &Experiment) -> Result<()> {
        let mut set = self.experiment.difference(other);
        set.retain(|key, _| effect_of(key) == Effect::Nothing);
        self.experiment = self.experiment.changed(&set, &self.environment)?;
        self.experiment.table_data.clone_from(&other.table_data);
        if self.experiment.start.from != Beginning::Demonstrations {
            self.experiment.teaching.demonstrations.clone_from(&other.teaching.demonstrations);
        }
        Ok(())
    }

    /// The plan once `edit` is made, with no edits left in it.
    pub fn after(&self, edit: &Edit) -> Result<Self> {
        let settled = Experiment { edit: Vec::new(), ..self.experiment.clone() };
        let mut changed = settled.changed(&edit.set, &self.environment)?;
        changed.edit.clear();
        let fixed = |key: &&String| matches!(effect_of(key), Effect::Nothing | Effect::Restart);
        if let Some(key) = edit.set.keys().find(fixed) {
            return Err(Error::new(format!("`{key}` cannot change mid-run"))
                .with_help("set it outside `[[edit]]`")
                .at(key_path(key))
                .blaming_key());
        }
        let plan = Self::with_environment(changed, self.environment.clone())?;
        self.check_same_shape(&plan)?;
        let restarts = self.restarts.after(&self.experiment, &plan.experiment, edit);
        Ok(Self { restarts, ..plan })
    }

    /// Puts the edits in order of update, and checks that each can be made.
    pub(crate) fn check_edits(&mut self) -> Result<()> {
        let mut edits: Vec<_> = self.experiment.edit.drain(..).enumerate().collect();
        edits.order_by_key(|(_, edit)| edit.update);
        let mut plan = self.clone();
        for (index, edit) in edits {
            let path = ["edit", &index.to_string(), "set"];
            plan = plan.after(&edit).map_err(|error| blame(error, &path, &edit.set))?;
            self.experiment.edit.push(edit);
        }
        Ok(())
    }
}

impl Edit {
    /// Whether it makes every lane start a new episode, in a layout that may differ.
    pub(crate) fn compiles(&self) -> bool {
        self.set.keys().any(|key| effect_of(key) == Effect::Compile)
    }

    /// Whether the same policy's unweighted terms may sum to something else after it.
    pub fn changes_terms(&self) -> bool {
        self.set.keys().any(|key| changes_terms(key))
    }
}

fn changes_terms(key: &str) -> bool {
    match key_path(key)[..] {
        ["reward", _, "weight" | "enabled"] | ["agents", "evaluate_against"] | [] => false,
        [table, ..] => ["reward", "env", "end", "curriculum", "agents"].contains(&table),
    }
}

pub(super) fn effect_of(key: &str) -> Effect {
    let section = |name| SECTIONS.iter().find(|(other, _)| *other == name).map(|found| found.1);
    let (fields, name) = match key_path(key)[..] {
        ["env", "params", _] => return Effect::Live,
        ["env", "observation_noise", _] => return Effect::Compile,
        ["baseline", ..] => return Effect::Nothing,
        ["reward"] | ["reward", _] => return Effect::Compile,
        ["reward", _, name] => (Some(Term::FIELDS), name),
        ["constraint", _, name] => (Some(Constraint::FIELDS), name),
        [name] => (section(""), name),
        [table, name] => (section(table), name),
        _ => return Effect::Restart,
    };
    let field = fields.into_iter().flatten().find(|field| field.key == name);
    field.map_or(Effect::Restart, |field| field.effect)
}
