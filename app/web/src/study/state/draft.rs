//! A sweep as the user types it. It is kept beside the settings and not in them, so that setting one up
//! restarts nothing, and one that has gone wrong blocks no edit.

use rollick_core::compare::FEWEST_RUNS;
use rollick_core::experiment::sweep::TOGETHER;
use rollick_core::experiment::{Edit, Rename};
use rollick_core::number::check_commas;
use rollick_core::{Experiment, Result, Table, Value};

use crate::ui::parse_value;

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::study) enum Spacing {
    #[default]
    List,
    /// A list whose values go with those of the other such lists, by their places.
    Paired,
    Even,
    Log,
    Random,
    RandomLog,
}

#[derive(Clone, Default, PartialEq)]
pub(in crate::study) struct Row {
    pub(in crate::study) key: String,
    pub(in crate::study) spacing: Spacing,
    pub(in crate::study) list: String,
    pub(in crate::study) from: String,
    pub(in crate::study) to: String,
    pub(in crate::study) count: String,
}

#[derive(Clone, Default, PartialEq)]
pub(in crate::study) struct Draft {
    pub(in crate::study) rows: Vec<Row>,
    /// Rows of terms and constraints that the experiment lacks. They return if those do.
    set_aside: Vec<Row>,
    /// Until the user chooses, there are enough for a verdict.
    pub(in crate::study) seeds: Option<String>,
    /// Every run makes the edits that the sweep came with.
    pub(in crate::study) edits: Vec<Edit>,
    /// The other learners' settings that it came with.
    presets: Table,
}

impl Draft {
    pub(super) fn of(experiment: &Experiment) -> Self {
        let together = experiment.sweep.get(TOGETHER).and_then(Value::as_array);
        let row = |(key, values): (&String, &Value)| {
            let is_paired = together.is_some_and(|keys| keys.contains(&key.as_str().into()));
            let values: Vec<_> =
                values.as_array().into_iter().flatten().map(Value::to_string).collect();
            let spacing = if is_paired { Spacing::Paired } else { Spacing::List };
            Row { key: key.clone(), spacing, list: values.join(", "), ..Row::default() }
        };
        let rows: Vec<_> =
            experiment.sweep.iter().filter(|(key, _)| *key != TOGETHER).map(row).collect();
        match rows.is_empty() {
            true => Self::default(),
            false => Self {
                rows,
                set_aside: Vec::new(),
                seeds: Some(experiment.seeds.to_string()),
                edits: experiment.edit.clone(),
                presets: experiment.presets.clone(),
            },
        }
    }

    /// The same sweep, once the settings have gone from `before` to `after`.
    pub(super) fn following(mut self, before: &Experiment, after: &Experiment) -> Self {
        for rename in Rename::between(before, after) {
            for row in self.rows.iter_mut().chain(&mut self.set_aside) {
                row.key = rename.key(&row.key);
            }
            self.edits.iter_mut().for_each(|edit| rename.edit(edit));
        }
        let has = |experiment: &Experiment, row: &Row| match Vec::from_iter(row.key.split('.'))[..]
        {
            ["reward", name, _] => experiment.reward.contains_key(name),
            ["constraint", name, _] => experiment.constraint.contains_key(name),
            _ => true,
        };
        self.set_aside.extend(self.rows.extract_if(.., |row| has(before, row) && !has(after, row)));
        self.rows.extend(self.set_aside.extract_if(.., |row| has(after, row)));
        self
    }

    pub(in crate::study) fn seeds_for(&self, experiment: &Experiment) -> String {
        self.seeds.clone().unwrap_or_else(|| experiment.seeds.max(FEWEST_RUNS as u32).to_string())
    }

    pub(super) fn applied_to(&self, experiment: &Experiment) -> Result<Experiment> {
        self.rows.iter().try_for_each(|row| row.check_commas().map(drop))?;
        let mut sweep: Table =
            self.rows.iter().map(|row| (row.key.clone(), row.values())).collect();
        let paired = self.rows.iter().filter(|row| row.spacing == Spacing::Paired);
        let paired: Vec<_> = paired.map(|row| row.key.clone()).collect();
        sweep.extend((!paired.is_empty()).then(|| (TOGETHER.into(), paired.into())));
        let (edit, presets) = (self.edits.clone(), self.presets.clone());
        let experiment = Experiment { edit, presets, ..experiment.clone() };
        experiment.with("seeds", parse_value(&self.seeds_for(&experiment)))?.with_sweep(sweep)
    }
}

impl Row {
    /// The list of an ablation that follows the reward's terms.
    pub(in crate::study) const EVERY_TERM: &str = "*";

    pub(in crate::study) fn is_list(&self) -> bool {
        matches!(self.spacing, Spacing::List | Spacing::Paired)
    }

    /// Gives a remark if its list could be read in another way.
    pub(in crate::study) fn check_commas(&self) -> Result<Option<String>> {
        if self.is_list() { check_commas(&self.list) } else { Ok(None) }
    }

    fn values(&self) -> Value {
        let amount = match self.spacing {
            _ if self.list == Self::EVERY_TERM => return true.into(),
            Spacing::List | Spacing::Paired => {
                let list = self.list.trim().trim_end_matches(',');
                let each = || list.split(',').map(parse_value).collect::<Vec<_>>().into();
                return format!("[{list}]").parse().unwrap_or_else(|_| each());
            }
            Spacing::Even | Spacing::Log => "count",
            Spacing::Random | Spacing::RandomLog => "samples",
        };
        let is_log = matches!(self.spacing, Spacing::Log | Spacing::RandomLog);
        let range = [
            ("from", parse_value(&self.from)),
            ("to", parse_value(&self.to)),
            (amount, parse_value(&self.count)),
            ("log", is_log.into()),
        ];
        Table::from_iter(range.map(|(key, value)| (key.into(), value))).into()
    }
}

#[cfg(test)]
mod tests {
    use rollick_core::gallery;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn a_sweep_is_the_same_once_it_has_been_through_the_form() {
        let list =
            |key: &str, list: &str| Row { key: key.into(), list: list.into(), ..Row::default() };
        let (from, to, count) = ("1e-4".into(), ".01".into(), "3".into());
        let drawn = Row {
            spacing: Spacing::RandomLog,
            from,
            to,
            count,
            ..list("learner.learning_rate", "")
        };
        let rows = vec![drawn, list("learner.hidden", "[8], [8, 8]"), list("steps", "1k, 2k")];
        let swept = Draft { rows, ..Draft::default() }.applied_to(&gallery::first()).unwrap();
        assert_eq!(swept.run_count(), 60);
        assert_eq!(Draft::of(&swept).applied_to(&gallery::first()).unwrap(), swept);
    }
}
