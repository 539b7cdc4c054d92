//! The learned and the optimal policy, state by state.

use std::collections::BTreeSet;
use std::sync::Arc;

use rollick_core::exact::Solution;
use rollick_core::message::{Step, View, Viewed};
use rollick_core::order::gathered;
use rollick_core::{Environment, Error, Experiment};

use crate::stage::map::reading::Reading;
use crate::state::Session;

/// The most that one `View::Probe` takes.
const PROBES: usize = 16_384;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Learned,
    Optimal,
    /// The learned policy's, with these numbers in the place of its values.
    Reading(Reading),
}

impl Side {
    pub(super) fn reading(self) -> Option<Reading> {
        if let Self::Reading(reading) = self { Some(reading) } else { None }
    }
}

/// What one side makes of one state.
pub(super) struct Entry {
    /// Several, where they are equally good.
    pub(super) choices: Vec<usize>,
    pub(super) value: f32,
    /// Another choice is known to be better.
    pub(super) is_mistake: bool,
}

pub(super) struct Table {
    pub(super) settings: Experiment,
    /// Those that can be reached, or without a solution those that agents have been seen in.
    pub(super) states: Vec<Vec<f32>>,
    /// By state.
    pub(super) learned: Vec<Step>,
    pub(super) solution: Result<Arc<Solution>, Error>,
}

impl Table {
    pub(super) fn entry(&self, side: Side, state: usize) -> Option<Entry> {
        let solution = self.solution.as_ref().ok();
        Some(match side {
            Side::Learned => {
                let step = self.learned.get(state)?;
                let choice = step.action[0] as usize;
                let is_mistake = solution.is_some_and(|exact| !exact.is_optimal(state, choice));
                Entry { choices: vec![choice], value: step.value, is_mistake }
            }
            Side::Reading(reading) => {
                let value =
                    Some(reading.number(self.learned.get(state)?)).filter(|it| !it.is_nan())?;
                Entry { value, is_mistake: false, ..self.entry(Side::Learned, state)? }
            }
            Side::Optimal => {
                let solution = solution?;
                let all = 0..solution.action_values[state].len();
                let choices = all.filter(|choice| solution.is_optimal(state, *choice)).collect();
                Entry { choices, value: solution.value(state) as f32, is_mistake: false }
            }
        })
    }

    pub(super) fn entries(&self, side: Side) -> impl Iterator<Item = Entry> {
        (0..self.states.len()).filter_map(move |state| self.entry(side, state))
    }

    /// The lowest and the highest.
    pub(super) fn value_ends(&self, sides: &[Side]) -> [f32; 2] {
        [f32::min, f32::max].map(|pick| {
            let entries = sides.iter().flat_map(|side| self.entries(*side));
            let values = entries.map(|entry| entry.value).filter(|value| value.is_finite());
            values.reduce(pick).unwrap_or(0.0)
        })
    }
}

/// The exact solution of the `last` table serves again, unless the settings have changed.
pub(super) async fn tabulate(
    session: Session,
    (): (),
    settings: Experiment,
    last: Option<Arc<Table>>,
) -> Option<Arc<Table>> {
    let known = last.filter(|last| last.settings == settings);
    let solution = match &known {
        Some(known) if !settings.has_changing_reward() => known.solution.clone(),
        _ => match session.viewed(View::Exact).await {
            Ok(Viewed::Exact(solution)) => Ok(Arc::new(solution)),
            Ok(_) => return None,
            Err(error) => Err(error),
        },
    };
    let states = match &solution {
        Ok(solution) => solution.model.states.clone(),
        Err(_) => {
            let Viewed::Visits(visits) = session.viewed(View::Visits).await.ok()? else {
                return None;
            };
            // A policy that has learned goes to fewer places, and the map should not shrink.
            let earlier = known.iter().flat_map(|known| &known.states);
            distinct(&settings.environment(), earlier.chain(&visits))
        }
    };
    let mut learned = Vec::new();
    for states in states.chunks(PROBES).map(<[_]>::to_vec) {
        let Viewed::Probe(steps) = session.viewed(View::Probe { states }).await.ok()? else {
            return None;
        };
        learned.extend(steps);
    }
    Some(Table { settings, states, learned, solution }.into())
}

/// With their events at 0.
fn distinct<'a>(
    environment: &Environment,
    states: impl Iterator<Item = &'a Vec<f32>>,
) -> Vec<Vec<f32>> {
    let whole = |state: &Vec<f32>| -> Vec<i32> {
        let values = state.iter().zip(environment.state.values());
        values.map(|(value, quantity)| if quantity.event { 0 } else { *value as i32 }).collect()
    };
    let distinct: BTreeSet<Vec<i32>> = gathered::<Vec<i32>, _>(states.map(whole));
    distinct.iter().map(|state| state.iter().map(|value| *value as f32).collect()).collect()
}
