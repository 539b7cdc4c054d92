//! An episode's reward, step by step.

use rollick_core::Experiment;
use rollick_core::message::Step;

use crate::curves::{Line, Style};

pub(super) fn paid_by_term(settings: &Experiment, steps: &[Step]) -> Vec<Line> {
    let line = |(index, (name, weight)): (usize, (String, f64))| {
        let paid = steps.iter().map_while(|step| Some(f64::from(*step.terms.get(index)?) * weight));
        Line::by_step(Style::of_term(index, &name), paid)
    };
    settings.prices().into_iter().enumerate().map(line).collect()
}
