//! Makes a log of episodes that were played, and writes a log as CSV.

use serde::{Deserialize, Serialize};

use super::{Column, Dataset, Ending, Role, Span};
use crate::experiment::Data;
use crate::number::grouped;
use crate::{Error, Plan, Result, limits};

/// How the episodes of a log are played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub seed: u32,
    pub episodes: u32,
    /// The share of actions that are drawn uniformly.
    pub random_share: f64,
    /// The deviation of the noise on controls, where 1 is half a control's range.
    pub noise: f64,
}

impl Data {
    pub fn recipe(&self) -> Recipe {
        let Self { seed, episodes, random_share, noise, .. } = *self;
        Recipe { seed, episodes, random_share, noise }
    }
}

impl Dataset {
    /// It has no steps yet. Its columns hold the whole state, so that any terms can be worked out later.
    pub fn of_plan(plan: &Plan) -> Self {
        let (seen, environment) = (plan.observation_columns(), &plan.environment);
        let state = Vec::from_iter(environment.state.keys().cloned());
        let named = [
            (Role::Observation, seen.clone()),
            (Role::NextObservation, seen),
            (Role::Choice, Vec::from_iter(environment.is_discrete().then(|| "action".into()))),
            (Role::Control, plan.control_columns()),
            (Role::Reward, vec!["reward".into()]),
            (Role::State, state.clone()),
            (Role::NextState, state),
        ];
        let columns = |(role, names): (Role, Vec<String>)| {
            names.into_iter().map(move |name| Column { role, name })
        };
        Self { columns: named.into_iter().flat_map(columns).collect(), ..Self::default() }
    }

    /// Adds the episodes of a log that has the same columns.
    pub fn append(&mut self, more: Self) -> Result<()> {
        self.check_room(more.values.len())?;
        let before = self.steps();
        self.columns = more.columns;
        self.values.extend(more.values);
        self.episodes
            .extend(more.episodes.iter().map(|one| Span { first: before + one.first, ..*one }));
        Ok(())
    }

    pub(crate) fn check_room(&self, values: usize) -> Result<()> {
        if self.values.len() + values <= limits::LOG_VALUES {
            return Ok(());
        }
        let most = grouped(limits::LOG_VALUES as u64);
        Err(Error::new(format!("a log can have at most {most} values"))
            .with_help("record fewer episodes"))
    }

    /// The file needs no settings to be read again. Each value has the fewest digits that keep its bits.
    pub fn to_csv(&self) -> Vec<u8> {
        let header = |Column { role, name }: &Column| match role {
            Role::Choice | Role::Reward => role.prefix().into(),
            _ => format!("{}:{name}", role.prefix()),
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |[episode, step]: [String; 2], values: Vec<String>, ends: [&str; 2]| {
            let cells = [episode, step].into_iter().chain(values).chain(ends.map(String::from));
            writer.write_record(cells).expect("memory can be written");
        };
        let headers = self.columns.iter().map(header).collect();
        write(["episode", "step"].map(String::from), headers, ["terminated", "truncated"]);
        for (number, episode) in (0..).zip(&self.episodes) {
            for (step, row) in (0..).zip(episode.rows()) {
                let ends = [Ending::Terminated, Ending::Truncated].map(|ending| {
                    if step + 1 == episode.steps && episode.ending == ending { "1" } else { "0" }
                });
                let values = self.row(row).iter().map(f32::to_string).collect();
                write([number, step].map(|count: u32| count.to_string()), values, ends);
            }
        }
        writer.into_inner().expect("memory can be written")
    }
}
