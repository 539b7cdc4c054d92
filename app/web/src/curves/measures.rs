//! From a history to the lines of each chart.

use rollick_core::metrics::Spread;
use rollick_core::trace::{Moment, Trace};
use rollick_core::{Experiment, metrics};

use crate::state::{Episodes, History};
use crate::ui::{Line, Style};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Axis {
    #[default]
    Steps,
    Seconds,
}

impl Axis {
    pub(super) fn place(self, moment: Moment) -> f64 {
        match self {
            Self::Steps => moment.steps as f64,
            Self::Seconds => moment.seconds,
        }
    }

    fn line<T>(self, style: Style, trace: &Trace<T>, of: impl Fn(&T) -> Option<Spread>) -> Line {
        let point = |(at, sample): &(Moment, T)| Some((self.place(*at), of(sample)?));
        Line { style, points: trace.samples().iter().filter_map(point).collect() }
    }

    fn named(self, style: Style, history: &History, name: &str) -> Line {
        self.line(style, &history.updates, |figures| figures.get(name))
    }

    fn of_episodes(self, history: &History, of: &dyn Fn(&Episodes) -> Option<Spread>) -> Vec<Line> {
        vec![
            self.line(emphasised("Evaluation", "--evaluation"), &history.evaluation, of),
            self.line(Style::new("Training", "--training"), &history.training, of),
        ]
    }
}

#[derive(Clone, Copy)]
pub(super) enum Measure {
    OfEpisodes(fn(&Episodes) -> Spread),
    /// A measure of updates, which only some experiments have.
    Named(&'static str),
    Passes,
}

use Measure::{Named, OfEpisodes, Passes};

pub(super) const SCORE: Measure = OfEpisodes(|means| means.score);

pub(super) const RATING: Measure = Named(metrics::RATING);

pub(super) const EXPLOITABILITY: Measure = Named(metrics::EXPLOITABILITY);

pub(super) const DIFFICULTY: Measure = Named(metrics::DIFFICULTY);

pub(super) const ACTION_GAP: Measure = Named(metrics::ACTION_GAP);

pub(super) const AGREEMENT: Measure = Named(metrics::AGREEMENT);

impl Measure {
    pub(super) fn is_in(self, history: &History) -> bool {
        let name = match self {
            OfEpisodes(_) => return true,
            Named(name) => name,
            Passes => metrics::PASS_AT_1,
        };
        history.updates.samples().iter().any(|(_, figures)| figures.get(name).is_some())
    }

    /// The main one first.
    pub(super) fn lines(self, history: &History, axis: Axis) -> Vec<Line> {
        let named = |label, colour, name| axis.named(emphasised(label, colour), history, name);
        match self {
            OfEpisodes(measure) => axis.of_episodes(history, &|means| Some(measure(means))),
            Named(name) => vec![named("Training", "--training", name)],
            Passes => [("--training", metrics::PASS_AT_1), ("--term-3", metrics::PASS_AT_K)]
                .map(|(colour, name)| named(name, colour, name))
                .into(),
        }
    }

    pub(super) fn pinned_line(self, history: &History, axis: Axis) -> Line {
        let style = Style { dashed: true, ..Style::new("Pinned", "--muted") };
        Line { style, ..self.lines(history, axis).swap_remove(0) }
    }
}

fn emphasised(label: &str, colour: &'static str) -> Style {
    Style { emphasised: true, ..Style::new(label, colour) }
}

/// A constraint's cost, its limit and its multiplier.
pub(super) fn constraint(history: &History, name: &str, axis: Axis) -> Vec<Line> {
    let limit = Style { dashed: true, ..Style::new("Limit", "--ink") };
    let multiplier = Style { apart: true, ..Style::new("Multiplier (right axis)", "--term-2") };
    let mut lines = axis.of_episodes(history, &|means| means.costs.get(name));
    lines.push(axis.named(limit, history, &metrics::limit_of(name)));
    lines.push(axis.named(multiplier, history, &metrics::multiplier_of(name)));
    lines
}

/// What the first learned term makes of evaluation episodes, unweighted, beside their score.
pub(super) fn learned(history: &History, experiment: &Experiment, axis: Axis) -> Vec<Line> {
    let mut terms = experiment.reward.iter().enumerate();
    let Some((index, (name, _))) = terms.find(|(_, (_, term))| term.learned.is_some()) else {
        return Vec::new();
    };
    let term = Style { emphasised: true, ..Style::of_term(index, name) };
    let score = Style { apart: true, ..Style::new("Score (right axis)", "--ink") };
    vec![
        axis.line(term, &history.evaluation, |means| means.paid(name, Some(1.0))),
        axis.line(score, &history.evaluation, |means| Some(means.score)),
    ]
}

/// The accuracy on held-out answers, and how many answers there are in all.
pub(super) fn accuracy(history: &History, experiment: &Experiment, axis: Axis) -> Vec<Line> {
    let (label, name) = match experiment.preferences.is_scripted() {
        true => ("Scripted answers (right axis)", metrics::SCRIPTED_ANSWERS),
        false => ("Your answers (right axis)", metrics::ANSWERS),
    };
    vec![
        axis.named(emphasised("Accuracy", "--term-3"), history, metrics::HELD_OUT_ACCURACY),
        axis.named(Style { apart: true, ..Style::new(label, "--ink") }, history, name),
    ]
}

pub(super) fn terms(history: &History, experiment: &Experiment, axis: Axis) -> Vec<Line> {
    let line = |(index, name): (usize, &String)| {
        let style = Style { emphasised: true, ..Style::of_term(index, name) };
        axis.line(style, &history.evaluation, |means| means.paid(name, None))
    };
    experiment.reward.keys().enumerate().map(line).collect()
}
