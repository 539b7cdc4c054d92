//! Figures, as PNG: the curves of an experiment or a sweep, a comparison and a grid of scores.

mod comparison;
mod panel;
mod robustness;

use glam::Vec2;
use indexmap::IndexSet;
use rollick_core::Experiment;
use rollick_core::experiment::Edit;
use rollick_core::experiment::sweep::label;
use rollick_core::log::{Entry, Phase, Row};
use rollick_core::metrics::{Spread, Totals};
use rollick_core::run_file::SweepFile;
use rollick_core::scene::CATEGORIES;
use rollick_core::trace::Moment;

pub use self::comparison::comparison_plot;
use self::panel::{LEGEND_ROW, Line, Panel, SIZE};
pub use self::robustness::robustness_plot;
use crate::sheet::Sheet;

const HEADING: f32 = 40.0;
const MOST_MEASURES: usize = 4;
const MOST_TERMS: usize = rollick_core::limits::TERMS;

/// Score, return, reward by term and any further measures, side by side.
pub(crate) fn chart(experiment: &Experiment, entries: &[Entry]) -> Vec<u8> {
    let both = |title, measure: &dyn Fn(&Entry, &Totals) -> Option<f64>| {
        let phases = [
            (Phase::Evaluation, "Evaluation"),
            (Phase::Training, "Training, with exploration noise"),
        ];
        let lines = (0..)
            .zip(phases)
            .map(|(index, (phase, label))| line(entries, phase, label, index, measure));
        Panel { title, lines: lines.collect() }
    };
    let names: IndexSet<_> = entries.iter().flat_map(|entry| entry.prices.keys()).collect();
    let term = |(index, name): (usize, &String)| {
        line(entries, Phase::Evaluation, name, index, &|entry, means| {
            let (at, _, weight) = entry.prices.get_full(name)?;
            Some(weight * f64::from(means.terms[at]))
        })
    };
    let mut panels = vec![
        both("Score", &|_, means| Some(means.score.into())),
        both("Return", &|entry, means| Some(means.episodic_return(&entry.weights()))),
        Panel {
            title: "Reward by term, in evaluation",
            lines: names.into_iter().take(MOST_TERMS).enumerate().map(term).collect(),
        },
    ];

    let measured: IndexSet<_> =
        entries.iter().flat_map(|entry| &entry.rows).flat_map(|row| row.measures.keys()).collect();
    panels.extend(measured.into_iter().take(MOST_MEASURES).map(|name| {
        let measure = |_: &Entry, row: &Row| row.measures.get(name).copied().map(f64::from);
        Panel {
            title: name,
            lines: vec![line_of_rows(entries, Phase::Training, "In training", 0, &measure)],
        }
    }));

    let rows = panels.iter().map(|panel| panel.lines.len()).max().unwrap_or(0);
    let size =
        Vec2::new(panels.len() as f32 * SIZE.x, HEADING + SIZE.y + LEGEND_ROW * rows as f32 + 8.0);
    let mut sheet = Sheet::new(size);
    sheet.text(&experiment.title(), Vec2::new(20.0, 28.0), 0.0, 19.0);
    if let Some(runs @ 2..) = entries.first().map(|entry| entry.rows.len()) {
        let note = format!("Means of {runs} seeds, with bands from the lowest to the highest");
        sheet.text(&note, Vec2::new(size.x - 20.0, 28.0), 1.0, 12.0);
    }
    let updates =
        || entries.iter().filter(|entry| entry.phase == Phase::Training).map(|entry| entry.at);
    let mark = |edit: &Edit| Moment::among(updates(), edit.update).steps as f64;
    let marks: Vec<_> = experiment.edit.iter().map(mark).collect();
    for (column, panel) in panels.iter().enumerate() {
        panel.draw(&mut sheet, Vec2::new(SIZE.x * column as f32, HEADING), &marks);
    }
    sheet.to_png()
}

/// The score of each variant. Of many, only the best are drawn, since each needs a colour.
pub(crate) fn sweep_chart(file: &SweepFile) -> Vec<u8> {
    let (experiment, results) = (&file.experiment, file.results());
    let variants = results.chunk_by(|a, b| a.run / experiment.seeds == b.run / experiment.seeds);
    let mut lines: Vec<_> = variants
        .map(|runs| Line {
            label: label(&experiment.swept_in_run(runs[0].run)),
            colour: 0,
            points: Spread::curve(runs.iter().flat_map(|run| &run.curve)),
        })
        .collect();
    let last = |line: &Line| line.points.last().map_or(f64::MIN, |(_, spread)| spread.mean);
    lines.sort_by(|a, b| last(b).total_cmp(&last(a)));
    let title = match lines.len() {
        count if count > CATEGORIES.len() => {
            format!("Score: the best {} of {count} variants", CATEGORIES.len())
        }
        _ => "Score, with bands from the lowest seed to the highest".into(),
    };
    let lines: Vec<_> =
        lines.into_iter().zip(CATEGORIES).map(|(line, colour)| Line { colour, ..line }).collect();
    let longest = lines.iter().map(|line| line.label.chars().count()).max().unwrap_or(0);
    let width = (100.0 + 6.0 * longest as f32).clamp(1.2 * SIZE.x, 4.0 * SIZE.x);
    let mut sheet =
        Sheet::new(Vec2::new(width, HEADING + SIZE.y + LEGEND_ROW * lines.len() as f32 + 8.0));
    sheet.text(&experiment.title(), Vec2::new(20.0, 28.0), 0.0, 19.0);
    Panel { title: &title, lines }.draw(&mut sheet, Vec2::new(0.0, HEADING), &[]);
    sheet.to_png()
}

fn line(
    entries: &[Entry],
    phase: Phase,
    label: &str,
    index: usize,
    measure: &dyn Fn(&Entry, &Totals) -> Option<f64>,
) -> Line {
    line_of_rows(entries, phase, label, index, &|entry, row| measure(entry, row.episodes.as_ref()?))
}

fn line_of_rows(
    entries: &[Entry],
    phase: Phase,
    label: &str,
    index: usize,
    measure: &dyn Fn(&Entry, &Row) -> Option<f64>,
) -> Line {
    let point = |entry: &Entry| {
        let values: Vec<_> = entry.rows.iter().filter_map(|row| measure(entry, row)).collect();
        let spread = Spread::of(&values, |value| *value);
        spread.mean.is_finite().then_some((entry.at.steps as f64, spread))
    };
    let points = entries.iter().filter(|entry| entry.phase == phase).filter_map(point).collect();
    Line { label: label.into(), colour: CATEGORIES[index % CATEGORIES.len()], points }
}
