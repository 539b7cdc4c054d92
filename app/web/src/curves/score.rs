//! The lines of the Score chart: those of training with their standard error, and a level one for each baseline.

use leptos::prelude::*;
use rollick_core::metrics::Spread;
use rollick_core::scores::Estimate;

use super::measures::Axis;
use crate::state::{Baselines, Session, Settings};
use crate::ui::{Line, Style};

/// None of these is the colour of the chart's other lines.
const COLOURS: [&str; 4] = ["--ink", "--term-3", "--term-4", "--term-5"];

/// `of_training` gives the evaluation's line first.
pub(super) fn lines(
    axis: RwSignal<Axis>,
    of_training: impl Fn() -> Vec<Line> + Send + Sync + 'static,
) -> impl Fn() -> Vec<Line> + Send + Sync + 'static {
    let (session, settings, baselines) = (Session::get(), Settings::get(), Baselines::get());
    move || {
        let (mut lines, history) = (of_training(), session.history.read());
        lines[0].style.error = history.score_error();
        let end = match axis.get() {
            Axis::Steps => {
                history.steps_in_the_end(&settings.experiment.read()).max(history.now.steps) as f64
            }
            Axis::Seconds => history.now.seconds.max(1.0),
        };
        for ((name, score), colour) in baselines.scores.read().iter().zip(COLOURS.iter().cycle()) {
            let &Ok(Estimate { mean, error }) = score else { continue };
            let style = Style {
                dashed: true,
                error: Some(error),
                ..Style::new(format!("Baseline {name}"), colour)
            };
            let level = Spread { mean, low: mean, high: mean };
            lines.push(Line { style, points: vec![(0.0, level), (end, level)] });
        }
        lines
    }
}
