//! Which of a file's columns is what: by the settings, or else by the usual names.

use serde::{Deserialize, Serialize};

use super::{Column, Role};
use crate::experiment::Data;
use crate::experiment::data::ActionKind;
use crate::spreadsheet::{Spreadsheet, folded};
use crate::{Error, Result, limits};

const PREVIEWED_ROWS: usize = 5;
const MOST_OTHERS: usize = 32;
/// A column of one of these names does not say whether an episode ended for good.
const AMBIGUOUS_ENDINGS: [&str; 6] = ["done", "dones", "terminal", "terminals", "end", "is_last"];

impl Role {
    /// What a header of this role begins with, before a colon and the name.
    pub(super) fn prefix(self) -> &'static str {
        match self {
            Self::Observation => "observation",
            Self::NextObservation => "next_observation",
            Self::Choice | Self::Control => "action",
            Self::Reward => "reward",
            Self::State => "state",
            Self::NextState => "next_state",
            Self::Signal => "signal",
        }
    }
}

/// The places in the file of all that is read.
pub(super) struct Picked {
    /// These must hold a number in every row. They are in order of role.
    pub(super) numbers: Vec<(usize, Column)>,
    /// Further columns of numbers, which are signals unless they have gaps.
    pub(super) others: Vec<usize>,
    pub(super) episode: Option<usize>,
    pub(super) step: Option<usize>,
    pub(super) terminated: Option<usize>,
    pub(super) truncated: Option<usize>,
    /// The column of terminations has a name such as `done`, so it may be set at a time limit too.
    pub(super) marks_any_ending: bool,
    /// The one action column is a choice if its values allow.
    pub(super) may_be_choice: bool,
}

/// Returns what follows the role's prefix in a header, if it has that.
fn name_in(header: &str, role: Role) -> Option<&str> {
    let (prefix, name) = header.split_once(':')?;
    folded(prefix).eq(folded(role.prefix())).then_some(name.trim())
}

/// Letter case and punctuation count only where they tell two names apart.
pub(super) fn find_named<'a, T>(
    mut all: impl Iterator<Item = T> + Clone,
    name_of: impl Fn(&T) -> &'a String,
    name: &str,
) -> Option<T> {
    let exact = all.clone().find(|one| name_of(one) == name);
    exact.or_else(|| all.find(|one| folded(name_of(one)).eq(folded(name))))
}

struct Picker<'a>(&'a Spreadsheet<'a>);

impl Picker<'_> {
    fn one(&self, (key, named): (&str, &str), usual: &[&str]) -> Result<Option<usize>> {
        let usual = usual.iter().copied().find(|name| self.0.has_column(name));
        let name = Some(named).filter(|name| !name.is_empty()).or(usual);
        name.map(|name| self.0.column(name).map_err(|error| error.at(["data", key]))).transpose()
    }

    /// Those that are named, or else those with the role's prefix.
    fn several(&self, role: Role, (key, named): (&str, &[String])) -> Result<Vec<(usize, Column)>> {
        let column = |place: usize| {
            let header = self.0.header(place);
            (place, Column { role, name: name_in(header, role).unwrap_or(header).into() })
        };
        let has_prefix = |place: &usize| name_in(self.0.header(*place), role).is_some();
        let find = |name: &str| self.0.column(name).map_err(|error| error.at(["data", key]));
        match named {
            [] => {
                let places = (0..self.0.width()).filter(has_prefix);
                places.map(|place| find(self.0.header(place)).map(column)).collect()
            }
            _ => named.iter().map(|name| find(name).map(column)).collect(),
        }
    }

    /// The next value of each of `present`, in their order, or none at all.
    fn following(
        &self,
        present: &[(usize, Column)],
        role: Role,
        (key, named): (&str, &[String]),
    ) -> Result<Vec<(usize, Column)>> {
        let found = self.several(role, (key, named))?;
        let next = |(at, (_, Column { name, .. })): (usize, &(usize, Column))| {
            let (place, _) = match named {
                [] => find_named(found.iter(), |(_, next)| &next.name, name),
                _ => found.get(at).filter(|_| found.len() == present.len()),
            }
            .ok_or_else(|| {
                Error::new(format!("the log has next values, but none for `{name}`"))
                    .with_help(format!("give one `{}` column for each", role.prefix()))
                    .at(["data", key])
            })?;
            Ok((*place, Column { role, name: name.clone() }))
        };
        present.iter().enumerate().filter(|_| !found.is_empty()).map(next).collect()
    }

    fn lacking(&self, file: &str, key: &str, usual: &str) -> Error {
        Error::new(format!("`{file}` has no column named {usual}, so say which to read"))
            .with_help(format!("{}; set `data.{key}`", self.0.outline()))
            .at(["data", key])
    }
}

impl Picked {
    pub(super) fn of(data: &Data, sheet: &Spreadsheet) -> Result<Self> {
        let (picker, file) = (Picker(sheet), &data.file);
        let observations =
            picker.several(Role::Observation, ("observations", &data.observations))?;
        let mut actions = picker.several(Role::Control, ("actions", &data.actions))?;
        let is_plain =
            |(place, _): &(usize, _)| name_in(sheet.header(*place), Role::Control).is_none();
        if let Some(place) =
            picker.one(("actions", ""), &["action"])?.filter(|_| actions.is_empty())
        {
            actions.push((place, Column { role: Role::Control, name: "action".into() }));
        }
        for (found, key, usual, most) in [
            (&observations, "observations", "`observation:NAME`", limits::OBSERVATIONS),
            (&actions, "actions", "`action` or `action:NAME`", limits::ACTIONS),
        ] {
            if found.is_empty() {
                return Err(picker.lacking(file, key, usual));
            }
            if found.len() > most {
                let message =
                    format!("`{file}` has {} {key}, over the limit of {most}", found.len());
                return Err(Error::new(message).with_help(format!("name fewer in `data.{key}`")));
            }
        }
        let may_be_choice = match (data.action_kind, &actions[..]) {
            (ActionKind::Auto, [only]) => is_plain(only),
            (ActionKind::Choice, [_]) => true,
            (ActionKind::Choice, _) => {
                return Err(Error::new("a choice is one column").at(["data", "actions"]));
            }
            _ => false,
        };
        let named_next = ("next_observations", &data.next_observations[..]);
        let next = picker.following(&observations, Role::NextObservation, named_next)?;
        let reward = picker.one(("reward", &data.reward), &["reward", "rewards"])?;
        let reward =
            reward.map(|place| (place, Column { role: Role::Reward, name: "reward".into() }));
        let state = picker.several(Role::State, ("file", &[]))?;
        let next_state = picker.following(&state, Role::NextState, ("file", &[]))?;
        let signals = picker.several(Role::Signal, ("file", &[]))?;
        let numbers =
            [observations, next, actions, Vec::from_iter(reward), state, next_state, signals];

        let mut picked = Self {
            numbers: numbers.concat(),
            others: Vec::new(),
            episode: picker.one(("episode", &data.episode), &["episode", "episode_id"])?,
            step: picker.one(("step", &data.step), &["step", "timestep"])?,
            terminated: picker.one(("terminated", &data.terminated), &["terminated"])?,
            truncated: picker
                .one(("truncated", &data.truncated), &["truncated", "timeout", "timeouts"])?,
            marks_any_ending: AMBIGUOUS_ENDINGS
                .iter()
                .any(|name| folded(name).eq(folded(&data.terminated))),
            may_be_choice,
        };
        let flags = [picked.episode, picked.step, picked.terminated, picked.truncated];
        let used = Vec::from_iter(picked.places().into_iter().chain(flags.into_iter().flatten()));
        let is_free = |place: &usize| !used.contains(place);
        let ambiguous = picker.one(("terminated", ""), &AMBIGUOUS_ENDINGS)?.filter(is_free);
        if let Some(place) = ambiguous.filter(|_| picked.terminated.is_none()) {
            return Err(ambiguous_ending(file, sheet.header(place)));
        }
        picked.others =
            sheet.numeric_columns().into_iter().filter(is_free).take(MOST_OTHERS).collect();
        Ok(picked)
    }

    pub(super) fn places(&self) -> Vec<usize> {
        self.numbers.iter().map(|(place, _)| *place).collect()
    }
}

fn ambiguous_ending(file: &str, header: &str) -> Error {
    Error::new(format!("`{header}` in `{file}` may mark a termination, or only a time limit"))
        .with_help("name it as `data.terminated` if nothing more could be earned, or else as `data.truncated`")
        .at(["data", "terminated"])
}

/// The top of a file, for a user to say which column is what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// For each column, the key of `[data]` that its name suggests, or else nothing.
    pub keys: Vec<String>,
}

impl Preview {
    pub fn of(sheet: &Spreadsheet) -> Self {
        let headers =
            Vec::from_iter((0..sheet.width()).map(|place| sheet.header(place).to_owned()));
        let key = |header: &String| {
            let word = String::from_iter(folded(header));
            let starts = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
            match word.as_str() {
                "episode" | "episodeid" => "episode",
                "step" | "timestep" => "step",
                "reward" | "rewards" => "reward",
                "terminated" => "terminated",
                "truncated" | "timeout" | "timeouts" => "truncated",
                _ if starts(&["nextobs"]) => "next_observations",
                _ if starts(&["obs"]) => "observations",
                _ if starts(&["action"]) => "actions",
                _ => "",
            }
        };
        let keys = headers.iter().map(|header| key(header).into()).collect();
        Self { rows: sheet.first_rows(PREVIEWED_ROWS), headers, keys }
    }
}
