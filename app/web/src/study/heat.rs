//! Scores over one or two settings, as a table with coloured cells.

use leptos::prelude::*;
pub(super) use rollick_core::figure::Side;
use rollick_core::figure::{Figure, HeatMap, Tile};
use rollick_core::number::significant;

use super::controls::scrolling;
use super::state::Study;
use crate::ui::colours::{css, ink_on, of_value};
use crate::ui::download::download;

pub(super) struct Cell {
    pub(super) score: Option<f64>,
    /// A run failed there, or a step was undefined.
    pub(super) has_failed: bool,
    /// It is in the training range.
    pub(super) is_marked: bool,
    pub(super) can_pick: bool,
}

/// The sweep's IQMs, under the control that downloads them.
pub(super) fn heat_map(
    across: &Side,
    up: &Side,
    cells: &[Cell],
    on_pick: Option<Callback<usize>>,
) -> AnyView {
    let tile = |&Cell { score, has_failed, is_marked, .. }| Tile { score, has_failed, is_marked };
    let results = Study::get().sweep.results.read_untracked();
    let has_failures = cells.iter().any(|cell| cell.has_failed);
    let map = HeatMap {
        title: results.as_ref().map(|results| results.experiment.title()).unwrap_or_default(),
        across: across.clone(),
        up: Some(up.clone()),
        tiles: cells.iter().map(tile).collect(),
        measure: "IQM of the score".into(),
        note: if has_failures { "× marks failed runs." } else { "" }.into(),
    };
    let figure = move |()| (Figure::HeatMap(map.clone()), format!("{} heat map", map.title));
    let control = download("the heat map", Callback::new(figure));
    view! { <div class="figure-bar">{control}</div> {heat_table(across, up, cells, on_pick)} }
        .into_any()
}

/// `cells` run across first, from the lowest row up. `on_pick` gets a cell's place among them.
pub(super) fn heat_table(
    across: &Side,
    up: &Side,
    cells: &[Cell],
    on_pick: Option<Callback<usize>>,
) -> AnyView {
    let scores = || cells.iter().filter_map(|cell| cell.score);
    let (low, high) = (scores().fold(f64::NAN, f64::min), scores().fold(f64::NAN, f64::max));
    let width = across.values.len();
    let cell = |place: usize| {
        let Cell { score, has_failed, is_marked, can_pick } = cells[place];
        let share = |score| if high > low { (score - low) / (high - low) } else { 0.5 };
        let colour = score.map(|score| of_value(share(score) as f32));
        let text = match score {
            Some(score) => significant(score, 3) + if has_failed { " ✕" } else { "" },
            None => if has_failed { "✕" } else { "–" }.into(),
        };
        let content = match on_pick.filter(|_| can_pick) {
            Some(on_pick) => {
                let (x, y) = (&across.values[place % width], &up.values[place / width]);
                let label = format!("{text}: replay {} = {y}, {} = {x}", up.name, across.name);
                view! { <button aria-label=label on:click=move |_| on_pick.run(place)>{text}</button> }.into_any()
            }
            None => text.into_any(),
        };
        let [fill, ink] =
            [colour, colour.map(ink_on)].map(|colour| colour.map(css).unwrap_or_default());
        let mark = is_marked.then(|| view! { <span class="unseen">", trained here"</span> });
        view! { <td class:marked=is_marked style:background=fill style:color=ink>{content} {mark}</td> }
    };
    let row = |(row, value): (usize, &String)| {
        let cells = (row * width..(row + 1) * width).map(cell).collect_view();
        view! { <tr><th scope="row">{value.clone()}</th> {cells}</tr> }
    };
    let column = |value: &String| view! { <th scope="col">{value.clone()}</th> };
    let columns = across.values.iter().map(column).collect_view();
    let table = view! {
        <table class="heat" aria-label="Heat map">
            <thead>
                <tr><td></td> <th scope="colgroup" colspan=width>{across.name.clone()}</th></tr>
                <tr><th scope="col">{up.name.clone()}</th> {columns}</tr>
            </thead>
            <tbody>{up.values.iter().enumerate().rev().map(row).collect_view()}</tbody>
        </table>
    };
    scrolling("Heat map", table.into_any())
}
