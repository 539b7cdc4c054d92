//! The policy's action, value or reward over two state variables, with where the agents go.

mod finite;
mod grid;
mod live;
mod plot;
mod pointer;
mod reading;
mod response;
mod scale;
mod shading;
mod survey;

use std::sync::Arc;

use glam::Vec2;
use leptos::html::Canvas;
use leptos::prelude::*;
use rollick_core::Environment;
use rollick_core::number::significant;

use self::finite::{Axes, FiniteMap};
use self::grid::Grid;
use self::live::live;
use self::plot::Plot;
pub(super) use self::pointer::place_of;
use self::reading::Reading;
pub(super) use self::response::ResponseMap;
use self::shading::Shown;
use self::survey::{Wanted, survey};
use super::animation::on_each_frame;
use super::painter::size_of;
use crate::state::Session;
use crate::ui::menu;

#[component]
pub(super) fn PolicyMap() -> impl IntoView {
    let environment = Session::get().environment().expect("the stage shows only what is loaded");
    let settings = Session::get().settings;
    let readings = Memo::new(move |_| settings.read().as_ref().map_or(Vec::new(), Reading::all));
    move || {
        let (environment, readings) = (environment.clone(), readings.get());
        match environment.finite.and_then(|_| Axes::of(&environment)) {
            Some(axes) => view! { <FiniteMap environment axes readings /> }.into_any(),
            None => view! { <SampledMap environment readings /> }.into_any(),
        }
    }
}

#[component]
fn SampledMap(environment: Arc<Environment>, readings: Vec<(Reading, String)>) -> impl IntoView {
    let environment = StoredValue::new(environment);
    let state = environment.read_value().state.clone().into_iter().enumerate();
    let variables =
        Vec::from_iter(state.filter_map(|(at, (name, it))| (!it.hidden).then_some((at, name))));
    let has_values = Session::get().has_values();
    let choices = Shown::all(&environment.read_value(), has_values, readings);
    let (shown, axes) =
        (RwSignal::new(choices[0].0), RwSignal::new(environment.read_value().map_axes()));
    let (shows_visits, from_nearest) =
        (RwSignal::new(true), RwSignal::new(is_shown_from_nearest(&environment.read_value())));
    let wanted = move || Wanted {
        grid: Grid::new(&environment.read_value(), axes.get()),
        from_nearest: from_nearest.get(),
    };
    let survey = live(wanted, async |session, wanted, _, _| survey(session, wanted).await);

    let map_of = menu("Map of", choices, move || shown.get(), move |chosen| shown.set(chosen));
    let axis = |label, axis: usize| {
        let choose = move |variable| axes.update(|axes| pick(axes, axis, variable));
        menu(label, variables.clone(), move || axes.get()[axis], choose)
    };
    let (across, up) = (axis("Across", 0), axis("Up", 1));
    let has_others = variables.len() > 2;
    let others = move || {
        let survey = survey.read();
        let survey = survey.as_ref().filter(|survey| has_others && !survey.wanted.from_nearest)?;
        let others = variables.iter().filter(|(index, _)| !survey.wanted.grid.axes.contains(index));
        let median = |index: &usize| significant(survey.typical[*index].into(), 2);
        let held = Vec::from_iter(others.map(|(at, name)| format!("{name} = {}", median(at))));
        Some(format!("The rest are held at the agents' medians: {}.", held.join(", ")))
    };
    let note = move || {
        let reading = shown.get().reading();
        let cells = match shown.get() {
            Shown::Reading(Reading::Visits) => "",
            Shown::Choice => {
                "Each cell is one state, coloured by the likeliest action. Paler is less sure. "
            }
            _ => "Each cell is one state, coloured by what the policy makes of it. ",
        };
        format!("{cells}{} ", reading.map_or("", Reading::note))
    };
    let seat = environment.read_value().agents.map(|_| "It is the agent in the first seat. ");
    let check = |name: &'static str, flag: RwSignal<bool>| view! { <label class="check"><input type="checkbox" bind:checked=flag /> {name}</label> };

    view! {
        <div class="bar bar-start">
            {map_of}
            <span class="muted">"over"</span> {across} <span class="muted">"and"</span> {up}
        </div>
        <Plot environment survey shown shows_visits />
        <div class="bar bar-start">
            {check("Dots where the agents go", shows_visits)}
            {has_others.then(|| check("Other variables as at the nearest dot", from_nearest))}
        </div>
        <p class="help">{note} {seat} {move || (from_nearest.get() && shown.get().is_estimate()).then_some("It is faded where no agent comes near.")} {others} {(!has_values).then_some(" This learner estimates no values, so there is no map of them.")}</p>
    }
}

/// A canvas's size, in pixels.
pub(super) fn measured(canvas: NodeRef<Canvas>) -> RwSignal<Vec2> {
    let size = RwSignal::new(Vec2::ZERO);
    on_each_frame(move |_| {
        let now = canvas.get_untracked().map(|canvas| size_of(&canvas));
        now.filter(|now| *now != size.get_untracked()).into_iter().for_each(|now| size.set(now));
    });
    size
}

/// With many variables, one typical state says little about any cell.
fn is_shown_from_nearest(environment: &Environment) -> bool {
    environment.state.values().filter(|variable| !variable.hidden).count() > 4
}

fn axis_title(environment: &Environment, variable: usize) -> String {
    let (name, unit) = (&environment.state.keys()[variable], &environment.state[variable].unit);
    if unit.is_empty() { name.clone() } else { format!("{name} ({unit})") }
}

/// Picking the other axis's variable swaps the two.
fn pick(axes: &mut [usize; 2], axis: usize, variable: usize) {
    if axes[1 - axis] == variable {
        axes.swap(0, 1);
    }
    axes[axis] = variable;
}
