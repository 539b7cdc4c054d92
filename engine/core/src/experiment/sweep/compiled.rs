//! Checks the variants of a sweep without compiling the same reward term for each.

use std::collections::BTreeSet;

use crate::experiment::Term;
use crate::{Experiment, Plan, Result};

/// The expressions and the potentials that have compiled, in one environment.
#[derive(Default)]
pub(super) struct CompiledTerms([BTreeSet<String>; 2]);

/// Returns a term's text, and 1 for a potential or else 0.
fn text_of(term: &mut Term) -> Option<(&mut String, usize)> {
    term.expr.as_mut().zip(Some(0)).or(term.potential.as_mut().zip(Some(1)))
}

impl CompiledTerms {
    /// Checks as `Plan::new` does. No setting decides whether a term compiles, and only an observed
    /// term bears on the other checks, so a constant stands in for any other that has compiled before.
    pub(super) fn check(&mut self, mut experiment: Experiment) -> Result<Experiment> {
        let mut edited = experiment.edit.iter().flat_map(|edit| edit.set.keys());
        let may_observe_later = edited.any(|key| key.contains("observe"));
        let set_aside = |term: &mut Term| {
            let is_observed = term.observe || may_observe_later;
            let (text, kind) = text_of(term).filter(|_| !is_observed)?;
            self.0[kind].contains(text).then(|| std::mem::replace(text, "0".into()))
        };
        let aside: Vec<_> = experiment.reward.values_mut().map(set_aside).collect();
        let mut checked = Plan::new(experiment)?.experiment;
        for (term, aside) in checked.reward.values_mut().zip(aside) {
            match (text_of(term), aside) {
                (Some((text, _)), Some(own)) => *text = own,
                (Some((text, kind)), None) => drop(self.0[kind].insert(text.clone())),
                (None, _) => {}
            }
        }
        Ok(checked)
    }
}
