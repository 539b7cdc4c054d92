//! What a finite world's map says in words.

use glam::IVec2;
use leptos::prelude::*;
use rollick_core::exact::Solution;
use rollick_core::number::{grouped, significant};

use super::Board;
use super::table::{Side, Table};

/// How the learned policy compares, or why that cannot be said.
pub(super) fn summary(table: &Table) -> String {
    let error = match &table.solution {
        Ok(solution) => return agreement(table, solution),
        Err(error) => error,
    };
    let mut letters = error.message.chars();
    let first = letters.next().unwrap_or_default().to_ascii_uppercase();
    let help = error.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default();
    format!("{first}{}{help}.", letters.as_str())
}

/// A state in which every action is optimal says nothing about what was learned, so it is not counted.
fn agreement(table: &Table, solution: &Solution) -> String {
    let has_worse = |state: &usize| {
        let is_worse =
            |choice| solution.is_allowed(*state, choice) && !solution.is_optimal(*state, choice);
        (0..solution.action_values[*state].len()).any(is_worse)
    };
    let telling = Vec::from_iter((0..table.states.len()).filter(has_worse));
    let others = match table.states.len() - telling.len() {
        _ if telling.is_empty() => {
            return "Under this reward every action is as good as any other, so there is nothing to learn.".into();
        }
        0 => String::new(),
        others => format!(" In {} more, every action is as good.", grouped(others as u64)),
    };
    let learned = telling.iter().filter_map(|state| table.entry(Side::Learned, *state));
    let right = learned.filter(|entry| !entry.is_mistake).count();
    let [right, all] = [right, telling.len()].map(|count| grouped(count as u64));
    let is_undiscounted = table.settings.learner.gamma == 1.0;
    let ties =
        if is_undiscounted { " With no discount, a free detour is optimal too." } else { "" };
    format!("The learned action is optimal in {right} of {all} states.{others}{ties}")
}

/// Both sides of one cell.
pub(super) fn reading(board: Board, cell: IVec2) -> Option<String> {
    let (environment, axes) = (board.environment.read_value(), board.axes.read_value());
    let (table, slice) = (board.table.get()?, board.slice.read());
    let slice = slice.as_ref()?;
    let place =
        [Some(axes.across), axes.up].into_iter().flatten().zip((slice.low + cell).to_array());
    let named = |(at, value): (usize, i32)| format!("{} = {value}", environment.state.keys()[at]);
    let place = Vec::from_iter(place.map(named)).join(", ");
    let Some(state) = slice.state_at(cell) else {
        let when = if table.solution.is_ok() { "ever acts" } else { "has been seen" };
        return Some(format!("No agent {when} at {place}."));
    };
    let side = |(side, title): (Side, &str)| {
        let entry = table.entry(side, state)?;
        let name = |choice: &usize| environment.choices.keys()[*choice].replace('_', " ");
        let mut choices = entry.choices.iter().map(name).collect::<Vec<_>>().join(" or ");
        if side == Side::Learned {
            let chance = table.learned[state].policy[entry.choices[0]];
            choices += &format!(" ({:.0}%)", 100.0 * chance);
        }
        if entry.value.is_finite() {
            choices += &format!(", value {}", significant(entry.value.into(), 3));
        }
        Some(format!(" {title}: {choices}."))
    };
    if let Some(reading) = board.reading.get() {
        return Some(format!("At {place}. {}", reading.describe(table.learned.get(state)?)));
    }
    let sides = [(Side::Learned, "Learned"), (Side::Optimal, "Optimal")];
    Some(format!("At {place}.{}", sides.into_iter().filter_map(side).collect::<String>()))
}
