//! From a history to the lines of each chart.

use rollick_core::log::Spread;
use rollick_core::trace::{Moment, Trace};
use rollick_core::{Experiment, metrics};

use super::line::{Line, Style};
use crate::store::{Episodes, History, Learning};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Axis {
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

    fn line<T>(
        self,
        style: Style,
        trace: &Trace<T>,
        measure: impl Fn(&T) -> Option<Spread>,
    ) -> Line {
        let point = |(at, sample): &(Moment, T)| Some((self.place(*at), measure(sample)?));
        Line { style, points: trace.samples().iter().filter_map(point).collect() }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Measure {
    OfEpisodes(fn(&Episodes) -> Spread),
    OfUpdates(fn(&Learning) -> Spread),
    /// One that only some experiments have.
    Named(&'static str),
}

use Measure::{Named, OfEpisodes, OfUpdates};

pub(super) const SCORE: Measure = OfEpisodes(|means| means.score);

pub(super) const DIFFICULTY: Measure = Named(metrics::DIFFICULTY);

/// Each with its name and its meaning.
pub(super) const DIAGNOSTICS: [(&str, &str, Measure); 7] = [
    ("Return", "what an episode is paid", OfEpisodes(|means| means.episodic_return)),
    ("Episode length", "in steps", OfEpisodes(|means| means.length)),
    ("Entropy", "how random the actions are", OfUpdates(|at| at.entropy)),
    ("KL divergence", "how far the policy moves", OfUpdates(|at| at.approx_kl)),
    ("Clip fraction", "samples that PPO holds back", OfUpdates(|at| at.clipfrac)),
    ("Value error", "its mean square", OfUpdates(|at| at.value_loss)),
    ("Explained variance", "1 when values are exact", OfUpdates(|at| at.explained_variance)),
];

impl Measure {
    /// The main one first.
    pub(super) fn lines(self, history: &History, axis: Axis) -> Vec<Line> {
        let training = Style::new("Training", "--training");
        match self {
            OfEpisodes(measure) => {
                let evaluation =
                    Style { emphasised: true, ..Style::new("Evaluation", "--evaluation") };
                let line = |style, trace| axis.line(style, trace, |means| Some(measure(means)));
                vec![line(evaluation, &history.evaluation), line(training, &history.training)]
            }
            OfUpdates(measure) => {
                vec![axis.line(training, &history.updates, |at| Some(measure(at)))]
            }
            Named(name) => {
                let style = Style { emphasised: true, ..training };
                vec![axis.line(style, &history.updates, |at| at.measure(name))]
            }
        }
    }

    pub(super) fn pinned_line(self, history: &History, axis: Axis) -> Line {
        let style = Style { dashed: true, ..Style::new("Pinned", "--muted") };
        Line { style, ..self.lines(history, axis).swap_remove(0) }
    }
}

pub(super) fn terms(history: &History, experiment: &Experiment, axis: Axis) -> Vec<Line> {
    let line = |(index, name): (usize, &String)| {
        let style = Style { emphasised: true, ..Style::of_term(index, name) };
        axis.line(style, &history.evaluation, |means| means.paid(name, None))
    };
    experiment.reward.keys().enumerate().map(line).collect()
}
