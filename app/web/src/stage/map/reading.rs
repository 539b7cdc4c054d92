//! The numbers about a state that only some experiments have, each of which can be mapped.

use rollick_core::Experiment;
use rollick_core::message::Step;
use rollick_core::number::{grouped, significant};

/// A term is named by its place in the reward.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// What a learned term pays for the policy's step, unweighted.
    Learned(usize),
    /// What the critic expects from a term.
    Expected(usize),
    Visits,
}

impl Reading {
    /// Each comes with its name.
    pub(super) fn all(experiment: &Experiment) -> Vec<(Self, String)> {
        let terms = experiment.reward.keys().filter(|_| experiment.learner.has_values_by_term());
        let expected = |(term, name)| (Self::Expected(term), format!("Value of {name}"));
        let mut all = Vec::from_iter(terms.enumerate().map(expected));
        // All learned terms pay the same.
        let learned = experiment.reward.values().position(|term| term.learned.is_some());
        all.extend(learned.map(|term| (Self::Learned(term), "Learned reward".into())));
        all.extend(experiment.counts_visits().then(|| (Self::Visits, "Visits".into())));
        all
    }

    /// It is NaN where there is nothing to show.
    pub(super) fn number(self, step: &Step) -> f32 {
        let number = match self {
            Self::Learned(term) => step.terms.get(term).copied().filter(|_| step.fault.is_none()),
            Self::Expected(term) => step.term_values.get(term).copied(),
            Self::Visits => step.visits.filter(|visits| *visits > 0).map(|visits| visits as f32),
        };
        number.unwrap_or(f32::NAN)
    }

    pub(super) fn describe(self, step: &Step) -> String {
        let number = significant(self.number(step).into(), 3);
        match self {
            Self::Learned(_) => format!("The learned reward pays {number} for the policy's step."),
            Self::Expected(_) => {
                let whole = significant(step.value.into(), 3);
                format!("The agent expects {number} from this term, and {whole} in all.")
            }
            Self::Visits => {
                format!("Visits in training: {}.", grouped(step.visits.unwrap_or(0).into()))
            }
        }
    }

    pub(super) fn note(self) -> &'static str {
        match self {
            Self::Learned(_) => "It is shown before its weight.",
            Self::Expected(_) => {
                "The terms' values are at their weights, and sum to the whole value. They are only good where agents go."
            }
            Self::Visits => {
                "These are the counts of the first novelty term, on a logarithmic scale. Training has not been where the map is empty."
            }
        }
    }
}

/// How far along its scale a number lies, from 0 to 1.
pub(super) fn share(number: f32, ends: [f32; 2], reading: Option<Reading>) -> f32 {
    let placed = |number: f32| if reading == Some(Reading::Visits) { number.ln() } else { number };
    let [number, low, high] = [number, ends[0], ends[1]].map(placed);
    if high > low && number.is_finite() { (number - low) / (high - low) } else { 0.5 }
}
