//! The policy map of a finite world: what was learned, beside what is optimal.

mod drawing;
mod panel;
mod slice;
mod table;
mod words;

use std::sync::Arc;

use glam::IVec2;
use leptos::prelude::*;
use rollick_core::Environment;

use self::drawing::{arrows, mistake_colour};
use self::panel::Panel;
pub(super) use self::slice::Axes;
use self::slice::{Slice, levels};
use self::table::{Side, Table, tabulate};
use super::live::live;
use super::reading::Reading;
use super::scale::{choice_legend, ramp};
use crate::browser::Media;
use crate::stage::Waiting;
use crate::state::Session;
use crate::ui::colours::{css, of_value};
use crate::ui::{explained, menu};

/// What both sides show.
#[derive(Clone, Copy)]
struct Board {
    environment: StoredValue<Arc<Environment>>,
    axes: StoredValue<Axes>,
    table: RwSignal<Option<Arc<Table>>>,
    slice: Memo<Option<Slice>>,
    /// The ends of the scale, if values are shown and not actions.
    values: Memo<Option<[f32; 2]>>,
    /// If there is one, it is shown in place of both.
    reading: Signal<Option<Reading>>,
    pointed: RwSignal<Option<IVec2>>,
}

#[component]
pub(super) fn FiniteMap(
    environment: Arc<Environment>,
    axes: Axes,
    readings: Vec<(Reading, String)>,
) -> impl IntoView {
    let usual = ["Action", "Value"].map(|name| (None, name.to_string()));
    let others = readings.into_iter().map(|(reading, name)| (Some(reading), name));
    let maps = StoredValue::new(Vec::from_iter(usual.into_iter().chain(others)));
    // What is shown goes by its place among the maps.
    let (table, shown) = (live(|| (), tabulate), RwSignal::new(0));
    let shows_values = move || shown.get() == 1;
    let reading = Signal::derive(move || maps.read_value()[shown.get()].0);
    let wanted = RwSignal::new(vec![0; axes.others.len()]);
    let (environment, axes) = (StoredValue::new(environment), StoredValue::new(axes));
    // For each of the other variables.
    let offered = Memo::new(move |_| {
        let table = table.read();
        let states = table.as_ref().map_or(&[][..], |table| &table.states);
        Vec::from_iter(axes.read_value().others.iter().map(|variable| levels(states, *variable)))
    });
    let held = Memo::new(move |_| {
        let nearest = |(levels, wanted): (&Vec<i32>, i32)| {
            levels.iter().copied().min_by_key(|level| level.abs_diff(wanted)).unwrap_or(wanted)
        };
        Vec::from_iter(offered.read().iter().zip(wanted.get()).map(nearest))
    });
    let slice = Memo::new(move |_| {
        let table = table.get()?;
        let map = table.settings.env.cells(&environment.read_value());
        Some(Slice::new(&axes.read_value(), &table.states, &held.read(), map))
    });
    let has_values = Session::get().has_values();
    let values = Memo::new(move |_| {
        let table = table.get()?;
        let has_any = has_values || table.solution.is_ok();
        match reading.get() {
            Some(reading) => Some(table.value_ends(&[Side::Reading(reading)])),
            None => (shows_values() && has_any)
                .then(|| table.value_ends(&[Side::Learned, Side::Optimal])),
        }
    });
    let board =
        Board { environment, axes, table, slice, values, reading, pointed: RwSignal::default() };

    let choice = move |(other, levels): (usize, Vec<i32>)| {
        let environment = environment.read_value();
        let (name, quantity) = environment.state.get_index(axes.read_value().others[other])?;
        let option = |&level: &i32| match quantity.boolean {
            true => (level, format!("{name} = {}", level != 0)),
            false => (level, format!("{name} = {level}")),
        };
        let (chosen, choose) = (move || held.read()[other], move |it| wanted.write()[other] = it);
        (levels.len() > 1).then(|| menu(name, levels.iter().map(option), chosen, choose))
    };
    let choices = move || offered.get().into_iter().enumerate().map(choice).collect_view();
    let names = maps.get_value().into_iter().map(|(_, name)| name).enumerate();
    let panels = move |is_solved: bool| match reading.get() {
        Some(reading) => vec![(Side::Reading(reading), maps.read_value()[shown.get()].1.clone())],
        None if is_solved => {
            vec![(Side::Learned, "Learned".into()), (Side::Optimal, "Optimal".into())]
        }
        None => vec![(Side::Learned, "Learned".into())],
    };
    let panel = move |(side, title): (Side, String)| view! { <Panel board side title /> };
    let is_solved = Memo::new(move |_| table.get().map(|table| table.solution.is_ok()));
    let sides = move || match is_solved.get() {
        None => view! { <div class="stage"><Waiting /></div> }.into_any(),
        Some(is_solved) => view! {
            <div class="finite">{panels(is_solved).into_iter().map(panel).collect_view()}</div>
            <Key board is_solved />
        }
        .into_any(),
    };
    let summary = move || match table.get() {
        Some(table) => explained(&words::summary(&table)),
        None => explained("Working out the optimal policy…"),
    };

    view! {
        <div class="bar bar-start">
            {menu("Map of", names, move || shown.get(), move |chosen| shown.set(chosen))}
            {choices}
        </div>
        <p class="finite-summary" hidden=move || reading.get().is_some()>{summary}</p>
        {sides}
        <Show when=move || shows_values() && !has_values><p class="help">"This learner estimates no values, so its side shows actions."</p></Show>
    }
}

/// What the colours mean, and the reading of one state.
#[component]
fn Key(board: Board, is_solved: bool) -> impl IntoView {
    let media = Media::get();
    let key = move || {
        let environment = board.environment.read_value();
        let is_by_colour = board.axes.read_value().up.is_some() && arrows(&environment).is_none();
        match board.values.get() {
            Some(ends) => ramp(std::array::from_fn(|stop| of_value(stop as f32 / 8.0)), ends).into_any(),
            None if is_by_colour => view! { {choice_legend(&environment)} {is_solved.then(|| view! { <p class="help">"× marks where another action is better."</p> })} }.into_any(),
            None => is_solved.then(|| view! {
                <ul class="legend"><li><span class="legend-swatch map-swatch" style:background=css(mistake_colour(media.theme())) /> "Another action is better"</li></ul>
            }).into_any(),
        }
    };
    let reading = move || {
        let reading = board.pointed.get().and_then(|cell| words::reading(board, cell));
        reading.unwrap_or("Point at a state to read it.".into())
    };
    let note = match board.reading.get_untracked() {
        Some(reading) => reading.note(),
        None if is_solved => {
            "The optimal policy is worked out exactly, for your reward and discount. A learner improves only where its agents go, so it may stay wrong elsewhere."
        }
        None => "The map holds the states that agents have been seen in.",
    };

    view! {
        {key}
        <p class="finite-reading figures" role="status">{reading}</p>
        <p class="help">{explained(note)}</p>
    }
}
