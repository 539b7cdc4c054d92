//! The score curves of the kept runs that are ticked.

use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::experiment::sweep::label;
use rollick_core::message::Curve;
use rollick_core::{Error, Experiment, Table};

use crate::browser::exporter;
use crate::browser::shelf::{self, Kept};
use crate::ui::{Chart, Line, Style};

/// If the runs differ in more settings than this, their names alone tell them apart.
const MOST_NAMED_SETTINGS: usize = 3;

/// Each run comes with the place of its colour. Files are read one at a time, and again when they grow.
#[component]
pub(super) fn RunsChart(
    runs: Memo<Vec<(usize, Kept)>>,
    fault: RwSignal<Option<Error>>,
) -> impl IntoView {
    // By id: the steps that a run had when it was read, and its curve if it could be read.
    let curves = RwSignal::new(BTreeMap::<String, (u64, Option<Curve>)>::new());
    let is_busy = RwSignal::new(false);
    Effect::new(move |_| {
        let is_stale =
            |kept: &Kept| curves.read().get(&kept.id).is_none_or(|it| it.0 != kept.label.steps);
        let mut all = runs.get().into_iter().map(|(_, kept)| kept);
        let Kept { id, label, .. } = all.find(is_stale).filter(|_| !is_busy.get())?;
        is_busy.set(true);
        spawn_local(async move {
            // A run may have been deleted meanwhile, or have been given its lasting id. The list then follows.
            let curve = match shelf::read(&id).await {
                Ok(file) => exporter::curve(file).await.map_err(|it| fault.try_set(Some(it))).ok(),
                Err(_) => None,
            };
            curves.try_update(|curves| curves.insert(id, (label.steps, curve)));
            is_busy.try_set(false);
        });
        Some(())
    });
    let lines = Memo::new(move |_| {
        let (runs, curves) = (runs.read(), curves.read());
        let curve_of = |kept: &Kept| curves.get(&kept.id)?.1.as_ref();
        let settings = runs.iter().filter_map(|(_, kept)| Some(&*curve_of(kept)?.settings));
        let keys = differing_keys(&Vec::from_iter(settings));
        let line = |(colour, kept): &(usize, Kept)| {
            let name = match curve_of(kept).map(|curve| values_of(&curve.settings, &keys)) {
                Some(values) if !values.is_empty() => {
                    format!("{} ({})", kept.name(), label(&values))
                }
                _ => kept.name(),
            };
            let points = curve_of(kept).map(|curve| curve.points.clone()).unwrap_or_default();
            Line { style: Style { emphasised: true, ..Style::of_term(*colour, &name) }, points }
        };
        runs.iter().map(line).collect()
    });

    view! {
        <section class="runs-chart" aria-label="Scores of the ticked runs">
            <h3>"Score " <span class="muted">"by steps. A band runs from the lowest seed to the highest."</span></h3>
            <Chart name="the ticked runs' scores" lines />
        </section>
    }
}

/// The settings that tell these runs apart, if they are few.
fn differing_keys(all: &[&Experiment]) -> Vec<String> {
    let mut changed = Table::from_iter(all.iter().flat_map(|other| all[0].difference(other)));
    changed.retain(|key, _| !["name", "notes", "steps"].contains(&key));
    match changed.len() {
        ..=MOST_NAMED_SETTINGS => changed.keys().cloned().collect(),
        _ if changed.contains_key("learner.kind") => vec!["learner.kind".into()],
        _ => Vec::new(),
    }
}

fn values_of(settings: &Experiment, keys: &[String]) -> Table {
    let values = keys.iter().filter_map(|key| Some((key.clone(), settings.get(key)?)));
    values.filter(|(_, value)| !value.is_table()).collect()
}
