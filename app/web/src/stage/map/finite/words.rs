//! What a finite world's map says in words.

use glam::IVec2;
use leptos::prelude::*;
use rollick_core::number::{grouped, significant};

use super::Board;
use super::table::{Side, Table};

/// How the learned policy compares, or why that cannot be said.
pub(super) fn summary(table: &Table) -> String {
    let Err(error) = &table.solution else {
        let right = table.entries(Side::Learned).filter(|entry| !entry.is_mistake).count();
        let [right, all] = [right, table.states.len()].map(|count| grouped(count as u64));
        let is_undiscounted = table.settings.learner.gamma == 1.0;
        let ties =
            if is_undiscounted { " With no discount, a free detour is optimal too." } else { "" };
        return format!("The learned action is optimal in {right} of {all} states.{ties}");
    };
    let mut letters = error.message.chars();
    let first = letters.next().unwrap_or_default().to_uppercase();
    let help = error.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default();
    format!("{first}{}{help}.", letters.as_str()).replace('`', "")
}

/// Both sides of one cell.
pub(super) fn reading(board: Board, cell: IVec2) -> Option<String> {
    let (environment, axes) = (board.environment.read_value(), board.axes.read_value());
    let (table, slice) = (board.table.get()?, board.slice.read());
    let slice = slice.as_ref()?;
    let place =
        [Some(axes.across), axes.up].into_iter().flatten().zip((slice.low + cell).to_array());
    let place: Vec<_> = place
        .map(|(variable, value)| format!("{} = {value}", environment.state.keys()[variable]))
        .collect();
    let place = place.join(", ");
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
    if let Some(paid) = board.paid.get() {
        let value = significant(table.entry(paid, state)?.value.into(), 3);
        return Some(format!("At {place}. The learned reward pays {value} for the policy's step."));
    }
    let sides = [(Side::Learned, "Learned"), (Side::Optimal, "Optimal")];
    Some(format!("At {place}.{}", sides.into_iter().filter_map(side).collect::<String>()))
}
