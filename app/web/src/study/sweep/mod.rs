//! Sets up a sweep, and shows its results as they come.

mod form;
mod table;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::client::Job;
use rollick_core::experiment::sweep::{TOGETHER, WITHOUT, short_key, short_value};
use rollick_core::number::{compact, counted};
use rollick_core::order::Order as _;
use rollick_core::{Experiment, Table, Value, limits};

use self::table::{Order, standings_table};
use super::controls::{button, help, results_frame};
use super::heat::{Cell, Side, heat_map};
use super::progress::{job_fault, progress};
use super::verdict::{cautions, verdict};
use crate::state::Settings;
use crate::study::state::{Results, Standing, Study};
use crate::ui::colours::of_term;
use crate::ui::{Chart, Line, Style};

/// Each has a colour and a stroke of its own.
const MOST_CURVES: usize = 12;

pub(super) fn part() -> AnyView {
    let study = Study::get();
    let swept = Memo::new(move |_| {
        study.sweep.results.read().as_ref().map(|results| results.experiment.clone())
    });
    let none = || view! { <p class="empty">"A sweep's curves, its table and its verdict appear here once you run it."</p> };
    let shown = move || swept.get().map_or_else(|| none().into_any(), results);
    view! { {form::form()} {job_fault(Job::Sweep)} {shown} }.into_any()
}

fn results(experiment: Experiment) -> AnyView {
    let (study, settings) = (Study::get(), Settings::get());
    let (results, order) = (study.sweep.results, RwSignal::new(Order::default()));
    let standings = Memo::new(move |_| results.read().as_ref().map_or(vec![], Results::standings));
    let sorted = Memo::new(move |_| order.get().sorted(standings.get()));
    let lines = Memo::new(move |_| {
        let mut shown: Vec<_> =
            sorted.read().iter().take(MOST_CURVES).map(|standing| standing.variant).collect();
        shown.order_by(Ord::cmp);
        let results = results.read();
        let line = |(index, variant): (usize, usize)| {
            let results = results.as_ref().filter(|results| variant < results.labels.len())?;
            let colour = of_term(variant);
            let dashed = shown[..index].iter().any(|earlier| of_term(*earlier) == colour);
            let style = Style { dashed, ..Style::new(&results.labels[variant], colour) };
            Some(Line { style, points: results.curve(variant) })
        };
        shown.iter().copied().enumerate().filter_map(line).collect()
    });
    let comparison = Memo::new(move |_| {
        let is_settled = !study.is_busy() || study.job.get() != Job::Sweep;
        results.read().as_ref()?.comparison.clone().filter(|_| is_settled)
    });
    let is_finished = Signal::derive(move || results.read().iter().any(|it| it.is_finished));
    let replay = Callback::new(move |variant| study.replay(variant));
    let heat = sides(&experiment.sweep).map(|[up, across]| {
        move || {
            let cell = |standing: &Standing| Cell {
                score: standing.iqm,
                has_failed: standing.failed > 0,
                is_marked: false,
                can_pick: standing.can_replay && study.can_replay(),
            };
            let cells: Vec<_> = standings.read().iter().map(cell).collect();
            (cells.len() == up.values.len() * across.values.len())
                .then(|| heat_map(&across, &up, &cells, Some(replay)))
        }
    });
    let heat = heat.map(|heat| view! { <div>{heat} {help("Each cell is an IQM, and ✕ marks failed runs. Press one to replay a typical run.")}</div> });
    let download = Callback::new(move |()| {
        spawn_local(async move {
            if let Err(error) = study.sweep.download().await {
                study.fault.set(Some(error));
            }
        })
    });
    let can_download =
        Signal::derive(move || standings.read().iter().any(|standing| standing.can_replay));
    let varies = ["steps", "learner.kind"].iter().any(|key| experiment.sweep.contains_key(*key));
    let (span, count) = (experiment.steps as f64, experiment.variant_count());
    let budget = if varies { String::new() } else { format!(" × {} steps", compact(span)) };
    let seeds = counted(experiment.seeds as usize, "seed");
    let title = format!("{}: {} × {seeds}{budget}", experiment.title(), counted(count, "variant"));
    let some = format!(" These are the table's first {MOST_CURVES} rows.");
    let some = if count > MOST_CURVES { some } else { String::new() };
    let (sweep, presets, edit, seeds) = Default::default();
    let base = Experiment { sweep, presets, edit, seeds, ..experiment.clone() };
    let is_logged = experiment.environment().logged;
    let unscored = "With a log alone there are no scores. Press a variant to load it, and estimate its value there.";
    let swept = StoredValue::new(experiment);
    let restore = move || {
        let differs = Experiment { seeds: 0, ..settings.experiment.get() } != base;
        differs.then(|| view! { <p class="help">"The page's settings are no longer those that this sweep began from. " <button class="link" on:click=move |_| study.restore_settings(swept.get_value())>"Go back to them"</button></p> })
    };

    let content = view! {
        <div class="bar"><h3>{title}</h3> {button("small", "Download the run file".into(), can_download, download)}</div>
        {restore}
        {progress(Job::Sweep, is_finished)}
        {move || comparison.read().as_ref().map(|it| [verdict(it), cautions(it)])}
        {is_logged.then(|| help(unscored))}
        <div class="study-figures" hidden=is_logged>
            <div>
                <Chart name="the score of each variant" lines span />
                {help(&format!("Score by steps: the mean of the seeds, in a band from lowest to highest.{some}"))}
            </div>
            {heat}
        </div>
        {standings_table(sorted, order, replay)}

    };
    results_frame(untrack(|| study.is_busy()), content.into_any())
}

/// Of a sweep over every combination of two settings. The first changes most slowly.
fn sides(sweep: &Table) -> Option<[Side; 2]> {
    let side = |(key, values): (&String, &Value)| {
        let spell = |value: &Value| {
            if key == WITHOUT && value.is_bool() { "nothing".into() } else { short_value(value) }
        };
        let values = values.as_array().into_iter().flatten().map(spell).collect();
        Side { name: short_key(key).into(), values }
    };
    let sides: [Side; 2] = Vec::from_iter(sweep.iter().map(side)).try_into().ok()?;
    let cells = sides[0].values.len() * sides[1].values.len();
    (!sweep.contains_key(TOGETHER) && cells <= limits::GRID_POINTS).then_some(sides)
}
