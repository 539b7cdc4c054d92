//! Checks a lesson as it is written.

use toml::{Table, Value};

use super::{Condition, Lesson, PANELS, Step};
use crate::experiment::Kind;
use crate::experiment::field::check_table;
use crate::experiment::table::{flatten, key_path};
use crate::{Error, Experiment, Result, limits};

const PARTS: &[&str] = &["choices", "goal", "panels", "start", "solution"];
const STEP_HELP: &str = "begin each step with `[[lesson.step]]`";
const ANSWER_HELP: &str = "write the right choice's number, counted from 1";
const ITEM: Kind = Kind::Text(limits::LESSON_ITEM_CHARS);

impl Lesson {
    /// `base` is the experiment of the same file.
    pub(in crate::experiment) fn read(written: &Value, base: &Experiment) -> Result<Self> {
        if let Some(key) =
            written.as_table().into_iter().flat_map(Table::keys).find(|key| *key != "step")
        {
            let error = Error::new(format!("unknown setting `lesson.{key}`")).with_help(STEP_HELP);
            return Err(error.at(["lesson", key]).blaming_key());
        }
        let steps = written.get("step").and_then(Value::as_array);
        let steps = steps.filter(|steps| (1..=limits::LESSON_STEPS).contains(&steps.len()));
        let steps = steps.ok_or_else(|| {
            Error::new(format!("a lesson needs 1 to {} steps", limits::LESSON_STEPS))
                .with_help(STEP_HELP)
                .at(["lesson"])
                .blaming_key()
        })?;
        if !base.edit.is_empty() {
            let error = Error::new("a lesson cannot have edits");
            return Err(error
                .with_help("give the change to a step, as its `solution`")
                .at(["edit"])
                .blaming_key());
        }
        let read = |(index, step): (usize, &Value)| {
            read_step(step, &["lesson", "step", &index.to_string()])
        };
        let lesson = Self { step: steps.iter().enumerate().map(read).collect::<Result<_>>()? };
        for (index, settings) in lesson.settings(base)?.iter().enumerate() {
            for (item, condition) in lesson.step[index].goal.iter().enumerate() {
                let path = ["lesson", "step", &index.to_string(), "goal", &item.to_string()];
                condition.check(&settings.solved).map_err(|error| error.at(path))?;
                let setting = condition.figure(&settings.solved, None);
                if lesson.step[index].solution.is_some()
                    && setting.is_some()
                    && !condition.holds(setting)
                {
                    return Err(
                        Error::new("this step's `solution` does not meet this condition").at(path)
                    );
                }
            }
        }
        Ok(lesson)
    }
}

fn read_step(written: &Value, path: &[&str]) -> Result<Step> {
    let mut table = written.as_table().cloned().unwrap_or_default();
    check_table(&mut table, path, Step::FIELDS, PARTS).map_err(|error| match error.key.last() {
        Some(key) if key == "answer" => error.with_help(ANSWER_HELP),
        _ => error,
    })?;
    let at = |error: Error, key: &str| error.at([path, &[key]].concat());

    let choices = list(&mut table, path, "choices", Ok)?;
    let goal = list(&mut table, path, "goal", Condition::try_from)?;
    let panels = list(&mut table, path, "panels", |name| {
        match Kind::Choice(&PANELS).read(&name.as_str().into()) {
            Some(Value::String(panel)) => Ok(panel),
            _ => Err(Error::new(format!("there is no panel `{name}`")).suggesting(&name, PANELS)),
        }
    })?;
    let (start, solution) =
        (changes(&mut table, path, "start")?, changes(&mut table, path, "solution")?);
    let texts: Step = table.try_into().map_err(|error| Error::new(error.message()))?;
    let step = Step { choices, goal, panels, start, solution, ..texts };

    if step.text.trim().is_empty() {
        return Err(at(Error::new("a step needs a `text`"), "text"));
    }
    if step.solution.is_some() && step.goal.is_empty() {
        let error = Error::new("a `solution` needs a `goal` to solve");
        return Err(at(error.with_help("add one, or make the change in a `start`"), "solution")
            .blaming_key());
    }
    if step.choices.len() == 1 {
        return Err(at(Error::new("a question needs two choices or more"), "choices"));
    }
    if step.answer.is_some_and(|answer| answer > step.choices.len()) {
        let error = Error::new(format!("this step has {} choices", step.choices.len()));
        return Err(at(error.with_help(ANSWER_HELP), "answer"));
    }
    Ok(step)
}

/// Takes a list of short texts out of `table`. A single one needs no brackets.
fn list<T>(
    table: &mut Table,
    path: &[&str],
    key: &str,
    read: impl Fn(String) -> Result<T>,
) -> Result<Vec<T>> {
    let items = match table.remove(key) {
        Some(Value::Array(items)) => items,
        other => Vec::from_iter(other),
    };
    if items.len() > limits::LESSON_LIST {
        let message = format!("`{key}` can have at most {} items", limits::LESSON_LIST);
        return Err(Error::new(message).at([path, &[key]].concat()).blaming_key());
    }
    let item = |(index, item): (usize, &Value)| {
        let checked = match ITEM.read(item) {
            Some(Value::String(text)) => read(text),
            _ => Err(Error::new(format!("each item of `{key}` must be {}", ITEM.describe()))),
        };
        checked.map_err(|error| error.at([path, &[key, &index.to_string()]].concat()))
    };
    items.iter().enumerate().map(item).collect()
}

/// Takes a table of settings out of `table`.
fn changes(table: &mut Table, path: &[&str], key: &str) -> Result<Option<Table>> {
    let set = match table.remove(key) {
        None => return Ok(None),
        Some(Value::Table(set)) => flatten(&set),
        Some(_) => {
            return Err(Error::new(format!("`{key}` must be a table of settings"))
                .with_help(format!(
                    "write `{key} = {{ learner.gamma = 0.9 }}`, or `{key} = {{}}` for none"
                ))
                .at([path, &[key]].concat()));
        }
    };
    let is_fixed = |name: &&String| {
        matches!(key_path(name)[..], ["env"] | ["env", "id" | "path" | "source", ..] | ["edit", ..])
    };
    match set.keys().find(is_fixed) {
        Some(name) => {
            let error = Error::new(format!("a step cannot change `{name}`"));
            Err(error.at([path, &[key, name]].concat()).blaming_key())
        }
        None => Ok(Some(set)),
    }
}
