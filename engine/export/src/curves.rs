//! Chooses the curves that a run file's chart shows.

use indexmap::IndexSet;
use rollick_core::experiment::Edit;
use rollick_core::experiment::sweep::label;
use rollick_core::figure::{COLOURS, Curves, Line, MUTED, Panel, Point, colour_of};
use rollick_core::log::{Entry, Phase, Row};
use rollick_core::metrics::{Spread, Totals};
use rollick_core::run_file::SweepFile;
use rollick_core::trace::Moment;
use rollick_core::{Experiment, limits};

const MOST_MEASURES: usize = 4;
/// The page shows as many.
const MOST_VARIANTS: usize = 12;

/// Score, return, reward by term and any further measures. An experiment that is part of a sweep
/// has the number of its `variant`.
pub(crate) fn of_experiment(
    experiment: &Experiment,
    entries: &[Entry],
    variant: Option<u32>,
) -> Curves {
    let updates =
        || entries.iter().filter(|entry| entry.phase == Phase::Training).map(|entry| entry.at);
    let mark = |edit: &Edit| Moment::among(updates(), edit.update).steps as f64;
    let marks: Vec<_> = experiment.edit.iter().map(mark).collect();
    let panel = |title: &str, lines| Panel { marks: marks.clone(), ..by_steps(title, lines) };
    let of_episodes = |phase, measure: &dyn Fn(&Entry, &Totals) -> Option<f64>| {
        points(entries, phase, &|entry, row| measure(entry, row.episodes.as_ref()?))
    };
    // A variant's own colour may be the one that training usually has.
    let (evaluation, training) = match variant {
        Some(number) => (colour_of(number as usize), MUTED),
        None => (COLOURS[0], COLOURS[1]),
    };
    let both = |title, measure: &dyn Fn(&Entry, &Totals) -> Option<f64>| {
        let noisy = line("Training", training, of_episodes(Phase::Training, measure));
        let main = line("Evaluation", evaluation, of_episodes(Phase::Evaluation, measure));
        panel(title, vec![main, Line { is_emphasised: false, ..noisy }])
    };
    let names: IndexSet<_> = entries.iter().flat_map(|entry| entry.prices.keys()).collect();
    let term = |(index, name): (usize, &String)| {
        let paid = of_episodes(Phase::Evaluation, &|entry, means| {
            let (at, _, weight) = entry.prices.get_full(name)?;
            Some(weight * f64::from(means.terms[at]))
        });
        Line { pattern: index / COLOURS.len(), ..line(name, colour_of(index), paid) }
    };
    let terms = names.into_iter().take(limits::TERMS).enumerate().map(term).collect();
    let mut panels = vec![
        both("Score", &|_, means| Some(means.score.into())),
        both("Return", &|entry, means| Some(means.episodic_return(&entry.weights()))),
        panel("Reward by term, in evaluation", terms),
    ];

    // A log alone has no episodes of the policy's.
    let is_logged = experiment.environment().logged;
    panels.retain(|_| !is_logged);

    let measured: IndexSet<_> =
        entries.iter().flat_map(|entry| &entry.rows).flat_map(|row| row.measures.keys()).collect();
    panels.extend(measured.into_iter().take(MOST_MEASURES).map(|name| {
        let measure = |_: &Entry, row: &Row| row.measures.get(name).copied().map(f64::from);
        panel(name, vec![line("Training", training, points(entries, Phase::Training, &measure))])
    }));

    let mut note = String::from(match is_logged {
        true => "With a log alone there is no score.",
        false => "Training has exploration noise, and evaluation has none.",
    });
    if let Some(runs @ 2..) = entries.first().map(|entry| entry.rows.len()) {
        note +=
            &format!(" Lines are means of {runs} seeds, in bands from the lowest to the highest.");
    }
    if !marks.is_empty() {
        note += " Upright dashes mark edits.";
    }
    Curves { title: experiment.title(), panels, note }
}

/// The score of each variant. Of many, only the best are drawn.
pub(crate) fn of_sweep(file: &SweepFile) -> Curves {
    let (experiment, results) = (&file.experiment, file.results());
    let number = |run: u32| (run / experiment.seeds) as usize;
    let variants = results.chunk_by(|a, b| number(a.run) == number(b.run)).map(|runs| {
        let curve = Spread::curve(runs.iter().flat_map(|run| &run.curve));
        (number(runs[0].run), Vec::from_iter(curve.into_iter().map(Point::from)))
    });
    let mut variants: Vec<_> = variants.collect();
    let title = match variants.len() {
        count if count > MOST_VARIANTS => {
            format!("Score: the best {MOST_VARIANTS} of {count} variants")
        }
        _ => "Score".into(),
    };
    let last = |points: &[Point]| points.last().map_or(f64::MIN, |point| point.mean);
    variants.sort_by(|(_, a), (_, b)| last(b).total_cmp(&last(a)));
    variants.truncate(MOST_VARIANTS);
    variants.sort_by_key(|(number, _)| *number);

    let mut lines = Vec::<Line>::new();
    for (number, points) in variants {
        let colour = colour_of(number);
        let pattern = lines.iter().filter(|earlier| earlier.colour == colour).count();
        lines.push(Line { pattern, ..line(&label(&experiment.swept(number)), colour, points) });
    }
    let note = match experiment.seeds {
        1 => "",
        _ => "Lines are means of the seeds, in bands from the lowest to the highest.",
    };
    Curves { title: experiment.title(), panels: vec![by_steps(&title, lines)], note: note.into() }
}

fn by_steps(title: &str, lines: Vec<Line>) -> Panel {
    Panel { title: title.into(), unit: "steps".into(), lines, ..Panel::default() }
}

fn line(label: &str, colour: u32, points: Vec<Point>) -> Line {
    Line { label: label.into(), colour, points, is_emphasised: true, ..Line::default() }
}

fn points(
    entries: &[Entry],
    phase: Phase,
    measure: &dyn Fn(&Entry, &Row) -> Option<f64>,
) -> Vec<Point> {
    let point = |entry: &Entry| {
        let values: Vec<_> = entry.rows.iter().filter_map(|row| measure(entry, row)).collect();
        let spread = Spread::of(&values, |value| *value);
        spread.mean.is_finite().then(|| (entry.at.steps as f64, spread).into())
    };
    entries.iter().filter(|entry| entry.phase == phase).filter_map(point).collect()
}
