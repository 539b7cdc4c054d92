//! Sets up a sweep, and shows its results as they come.

mod form;
mod table;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::client::Job;
use rollick_core::experiment::sweep::{TOGETHER, WITHOUT, short_key, short_value};
use rollick_core::number::{compact, counted};
use rollick_core::{Experiment, Table, Value, limits};

use self::table::{Order, standings_table};
use super::controls::{button, help};
use super::heat::{Cell, Side, heat_map};
use super::progress::{job_fault, progress};
use super::verdict::verdict;
use crate::curves::{Chart, Line, Style};
use crate::store::{Results, Standing, Store};

/// Each has a colour and a stroke of its own.
const MOST_CURVES: usize = 12;

pub(super) fn part() -> AnyView {
    let store = Store::get();
    let swept = Memo::new(move |_| {
        store.study.results.read().as_ref().map(|results| results.experiment.clone())
    });
    view! { {form::form()} {job_fault(Job::Sweep)} {move || swept.get().map(results)} }.into_any()
}

fn results(experiment: Experiment) -> AnyView {
    let (store, order) = (Store::get(), RwSignal::new(Order::default()));
    let study = store.study;
    let standings = Memo::new(move |_| {
        study.results.read().as_ref().map(Results::standings).unwrap_or_default()
    });
    let sorted = Memo::new(move |_| order.get().sorted(standings.get()));
    let lines = Memo::new(move |_| {
        let mut shown: Vec<_> =
            sorted.read().iter().take(MOST_CURVES).map(|standing| standing.variant).collect();
        shown.sort();
        let results = study.results.read();
        let line = |(index, variant): (usize, usize)| {
            let results = results.as_ref().filter(|results| variant < results.labels.len())?;
            Some(Line {
                style: Style::of_term(index, &results.labels[variant]),
                points: results.curve(variant),
            })
        };
        shown.into_iter().enumerate().filter_map(line).collect()
    });
    let comparison = Memo::new(move |_| {
        study
            .results
            .read()
            .as_ref()?
            .comparison
            .clone()
            .filter(|_| !study.is_busy() || study.job.get() != Job::Sweep)
    });
    let is_finished = Signal::derive(move || {
        study.results.read().as_ref().is_some_and(|results| results.is_finished)
    });
    let replay = Callback::new(move |variant| store.replay_variant(variant));
    let heat = sides(&experiment.sweep).map(|[up, across]| {
        move || {
            let cell = |standing: &Standing| Cell {
                score: standing.iqm,
                has_failed: standing.failed > 0,
                is_marked: false,
                can_pick: standing.can_replay && store.can_replay_sweep(),
            };
            let cells: Vec<_> = standings.read().iter().map(cell).collect();
            (cells.len() == up.values.len() * across.values.len())
                .then(|| heat_map(&across, &up, &cells, Some(replay)))
        }
    });
    let heat = heat.map(|heat| view! { <div>{heat} {help("Each cell is an IQM, and ✕ marks failed runs. Press one to replay a typical run.")}</div> });
    let download = Callback::new(move |()| {
        spawn_local(async move {
            if let Err(error) = store.download_sweep().await {
                study.fault.set(Some(error));
            }
        })
    });
    let can_download =
        Signal::derive(move || standings.read().iter().any(|standing| standing.can_replay));
    let budget =
        match ["steps", "learner.kind"].iter().any(|key| experiment.sweep.contains_key(*key)) {
            true => String::new(),
            false => format!(" × {} steps", compact(experiment.steps as f64)),
        };
    let title = format!(
        "{}: {} × {}{budget}",
        experiment.title(),
        counted(experiment.variant_count(), "variant"),
        counted(experiment.seeds as usize, "seed"),
    );
    let some = if experiment.variant_count() > MOST_CURVES {
        format!(" These are the table's first {MOST_CURVES} rows.")
    } else {
        String::new()
    };
    let (span, base) = (
        experiment.steps as f64,
        Experiment {
            sweep: Table::new(),
            presets: Table::new(),
            edit: Vec::new(),
            seeds: 0,
            ..experiment
        },
    );
    let restore = move || {
        let differs = Experiment { seeds: 0, ..store.experiment.get() } != base;
        differs.then(|| view! { <p class="help">"The page's settings are no longer those that this sweep began from. " <button class="link" on:click=move |_| store.restore_sweep()>"Go back to them"</button></p> })
    };

    view! {
        <section class="study-results" aria-label="Results">
            <div class="bar"><h3>{title}</h3> {button("small", "Download the run file".into(), can_download, download)}</div>
            {restore}
            {progress(Job::Sweep, is_finished)}
            {move || comparison.read().as_ref().map(verdict)}
            <div class="study-figures">
                <div>
                    <Chart name="the score of each variant" lines span />
                    {help(&format!("Score by steps: the mean of the seeds, in a band from lowest to highest.{some}"))}
                </div>
                {heat}
            </div>
            {standings_table(sorted, order, replay)}
            </section>
    }
    .into_any()
}

/// Of a sweep over every combination of two settings. The first changes most slowly.
fn sides(sweep: &Table) -> Option<[Side; 2]> {
    let side = |(key, values): (&String, &Value)| {
        let spell = |value: &Value| {
            if key == WITHOUT && value.is_bool() { "nothing".into() } else { short_value(value) }
        };
        Side {
            name: short_key(key).into(),
            values: values.as_array().into_iter().flatten().map(spell).collect(),
        }
    };
    let sides: [Side; 2] = Vec::from_iter(sweep.iter().map(side)).try_into().ok()?;
    let cells = sides[0].values.len() * sides[1].values.len();
    (!sweep.contains_key(TOGETHER) && cells <= limits::GRID_POINTS).then_some(sides)
}
