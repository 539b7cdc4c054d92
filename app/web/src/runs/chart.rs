//! The score curves of the kept runs that are ticked.

use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::Error;
use rollick_core::metrics::Spread;

use crate::browser::exporter;
use crate::browser::shelf::{self, Kept};
use crate::ui::{Chart, Line, Style};

/// A curve, with the steps that its run had when it was read.
type Curve = (u64, Vec<(f64, Spread)>);

/// Each run comes with the place of its colour. Files are read one at a time, and again when they grow.
#[component]
pub(super) fn RunsChart(
    runs: Memo<Vec<(usize, Kept)>>,
    fault: RwSignal<Option<Error>>,
) -> impl IntoView {
    let (curves, is_busy) = (RwSignal::new(BTreeMap::<String, Curve>::new()), RwSignal::new(false));
    Effect::new(move |_| {
        let is_stale =
            |kept: &Kept| curves.read().get(&kept.id).is_none_or(|it| it.0 != kept.label.steps);
        let mut all = runs.get().into_iter().map(|(_, kept)| kept);
        let Kept { id, label, .. } = all.find(is_stale).filter(|_| !is_busy.get())?;
        is_busy.set(true);
        spawn_local(async move {
            let curve = async { exporter::curve(shelf::read(&id).await?).await }.await;
            let points = curve.map_err(|error| fault.try_set(Some(error))).unwrap_or_default();
            curves.try_update(|curves| curves.insert(id, (label.steps, points)));
            is_busy.try_set(false);
        });
        Some(())
    });
    let lines = Memo::new(move |_| {
        let line = |(colour, kept): &(usize, Kept)| Line {
            style: Style { emphasised: true, ..Style::of_term(*colour, &kept.name()) },
            points: curves
                .read()
                .get(&kept.id)
                .map(|(_, points)| points.clone())
                .unwrap_or_default(),
        };
        runs.read().iter().map(line).collect()
    });

    view! {
        <section class="runs-chart" aria-label="Scores of the ticked runs">
            <h3>"Score " <span class="muted">"by steps. A band runs from the lowest seed to the highest."</span></h3>
            <Chart name="the ticked runs' scores" lines />
        </section>
    }
}
