//! A sweep's variants, in an order that the user chooses.

use leptos::prelude::*;
use rollick_core::number::grouped;
use rollick_core::order::Order as _;

use crate::study::controls::{help, table};
use crate::study::interval::{interval, point, scale_of};
use crate::study::state::{Standing, Study};

/// More could not be redrawn as scores come.
const MOST_ROWS: usize = 200;

type Measure = fn(&Standing) -> f64;

const COLUMNS: [(&str, Measure); 4] = [
    ("Variant", |standing| standing.variant as f64),
    ("Runs", |standing| standing.runs as f64),
    ("Failed", |standing| standing.failed as f64),
    ("IQM", |standing| standing.iqm.unwrap_or(f64::MIN)),
];

#[derive(Clone, Copy, Default)]
pub(super) struct Order {
    column: usize,
    is_descending: bool,
}

impl Order {
    pub(super) fn sorted(self, mut standings: Vec<Standing>) -> Vec<Standing> {
        let (measure, sign) = (COLUMNS[self.column].1, if self.is_descending { -1.0 } else { 1.0 });
        standings.order_by(|a, b| (sign * measure(a)).total_cmp(&(sign * measure(b))));
        standings
    }

    /// Figures begin with the highest.
    fn after_press(self, column: usize) -> Self {
        let is_descending = if column == self.column { !self.is_descending } else { column > 0 };
        Self { column, is_descending }
    }
}

pub(super) fn standings_table(
    sorted: Memo<Vec<Standing>>,
    order: RwSignal<Order>,
    replay: Callback<usize>,
) -> AnyView {
    let study = Study::get();
    let heading = move |column: usize| {
        let direction = move || {
            let order = Some(order.get()).filter(|order| order.column == column)?;
            Some(if order.is_descending { "descending" } else { "ascending" })
        };
        let sort = move |_| order.set(order.get_untracked().after_press(column));
        view! { <th scope="col" aria-sort=direction><button on:click=sort>{COLUMNS[column].0}</button></th> }
    };
    let rows = move || {
        let (sorted, can_replay) = (sorted.read(), study.can_replay());
        let estimate = |standing: &Standing| standing.interval.or(standing.iqm.map(point));
        let scale = scale_of(&Vec::from_iter(sorted.iter().filter_map(estimate)));
        let row = |standing: &Standing| {
            let Standing { variant, runs, failed, .. } = *standing;
            let iqm =
                estimate(standing).map(|iqm| interval(iqm, standing.interval.is_some(), scale));
            let failure = standing.failure.as_deref().map(help);
            view! {
                <tr>
                    <th scope="row"><button class="link" title="Replay a typical run" disabled=!(can_replay && standing.can_replay) on:click=move |_| replay.run(variant)>{standing.label.clone()}</button> {failure}</th>
                    <td>{runs}</td>
                    <td class:study-failed={failed > 0}>{failed}</td>
                    <td>{iqm}</td>
                </tr>
            }
        };
        sorted.iter().take(MOST_ROWS).map(row).collect_view()
    };
    let count = Memo::new(move |_| sorted.read().len());
    let note = move || {
        let cut = (count.get() > MOST_ROWS).then(|| {
            format!(" These are the first {MOST_ROWS} of {}.", grouped(count.get() as u64))
        });
        help(&format!(
            "The IQM of the latest scores, with its 95% bootstrap interval once a variant's runs have ended. Press a variant to replay it.{}",
            cut.unwrap_or_default()
        ))
    };

    view! { {table("Variants", [0, 1, 2, 3].map(heading).into_any(), rows.into_any())} {note} }
        .into_any()
}
