//! The names and values of a chart's lines.

use leptos::prelude::*;
use rollick_core::number::significant;

use super::chart::Line;

/// Each line's last value up to `at`, or its latest.
#[component]
pub(super) fn Legend(lines: Memo<Vec<Line>>, at: Signal<Option<f64>>) -> impl IntoView {
    let entries = move || lines.read().iter().map(|line| entry(line, at.get())).collect_view();

    view! { <ul class="legend">{entries}</ul> }
}

fn entry(line: &Line, at: Option<f64>) -> impl IntoView + use<> {
    let point = line.points.iter().rfind(|[x, _]| at.is_none_or(|at| *x <= at));
    let value =
        point.filter(|[_, y]| y.is_finite()).map_or("–".into(), |[_, y]| significant(*y, 3));
    let swatch = format!("background: var({})", line.colour);
    let label = line.label.clone();

    view! {
        <li>
            <span class="legend-swatch" style=swatch></span>
            {label}
            " "
            <strong>{value}</strong>
        </li>
    }
}
