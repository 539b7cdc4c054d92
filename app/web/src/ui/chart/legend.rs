//! The names and values of a chart's lines.

use leptos::prelude::*;
use rollick_core::number::{compact, significant};

use super::line::Line;

/// Each line's last value up to the pointer or `at`, or else its latest.
#[component]
pub(super) fn Legend(
    lines: Memo<Vec<Line>>,
    hovered: RwSignal<Option<f64>>,
    at: MaybeProp<f64>,
    /// It stands at the end of the row.
    control: AnyView,
) -> impl IntoView {
    let entries = move || {
        let at = hovered.get().or(at.get());
        lines.read().iter().map(|line| entry(line, at)).collect_view()
    };
    let place = move || hovered.get().map(|x| format!("at {}", compact(x)));

    view! {
        <div class="figure-bar"><ul class="legend">{entries}</ul> {control}</div>
        <p class="chart-place muted">{place}</p>
    }
}

fn entry(line: &Line, at: Option<f64>) -> impl IntoView + use<> {
    let point = line.points.iter().rfind(|(x, _)| at.is_none_or(|at| *x <= at));
    let value = point.map(|(_, y)| y.mean).filter(|y| y.is_finite());
    let stroke = if line.style.dashed { "dotted" } else { "solid" };
    let swatch = format!("3px {stroke} var({})", line.style.colour);
    let label = line.style.label.clone();
    let error = line.style.error.filter(|_| at.is_none() && value.is_some());
    let error = error.map(
        |it| view! { <span title="Standard error">{format!(" ± {}", significant(it, 2))}</span> },
    );

    view! {
        <li>
            <span class="legend-swatch" style:border-top=swatch></span>
            <bdi>{label}</bdi>
            " "
            <strong>{value.map_or("–".into(), |y| significant(y, 3))}</strong>
            {error}
        </li>
    }
}
