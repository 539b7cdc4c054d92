//! Changes that the panels show and the engine has not confirmed. Each holds those before it, so when one
//! is refused, the later ones are made again without it.

use rollick_core::Experiment;

#[derive(Clone)]
pub(super) struct Change {
    pub(super) before: Experiment,
    pub(super) wanted: Experiment,
    pub(super) delivery: Delivery,
}

/// How a change reaches the engine.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Delivery {
    Edit,
    Load,
    /// A fault has stopped the run, so the edit follows a return to the checkpoint of this age.
    Rollback(u32),
    /// It was made while a run was being resumed, and is made again once that run has been restored.
    Postponed,
    /// It held a change that was refused, and has been sent again without that.
    Superseded,
}

/// What a refusal was about.
pub(super) enum Refused {
    /// The first was refused, and the others were made after it.
    Change(Box<Change>, Vec<Change>),
    /// The change has been sent again already, so nothing is left to do.
    Superseded,
    Other,
}

#[derive(Default)]
pub(super) struct Unconfirmed(Vec<Change>);

impl Unconfirmed {
    pub(super) fn push(&mut self, change: Change) {
        // Changes of an experiment that has been left may never be answered.
        let latest = self.0.iter().rfind(|change| change.delivery != Delivery::Superseded);
        if latest.is_some_and(|latest| !has_same_settings(&latest.wanted, &change.before)) {
            self.0.clear();
        }
        self.0.push(change);
    }

    pub(super) fn take_postponed(&mut self) -> Option<Change> {
        self.0.extract_if(.., |change| change.delivery == Delivery::Postponed).next()
    }

    /// Whether an edit follows the engine's return to a checkpoint, so that the panels are ahead of it.
    pub(super) fn has_rollback(&self) -> bool {
        self.0.iter().any(|change| matches!(change.delivery, Delivery::Rollback(_)))
    }

    /// The engine has these settings now, and may announce several edits as one. Returns what the panels
    /// must show, if it has accepted a superseded change in whose place nothing could be sent.
    pub(super) fn confirm(&mut self, current: &Experiment) -> Option<Experiment> {
        let at = self.0.iter().position(|change| {
            change.delivery != Delivery::Postponed && has_same_settings(&change.wanted, current)
        })?;
        let confirmed = self.0.drain(..=at).next_back()?;
        (confirmed.delivery == Delivery::Superseded && self.0.is_empty())
            .then_some(confirmed.wanted)
    }

    /// The engine has refused a command while the panels show `present`.
    pub(super) fn refuse(&mut self, present: &Experiment, has_run: bool) -> Refused {
        // An edit that was accepted is announced later, so it may still be ahead of the load at fault.
        let is_answered_at_once =
            |change: &Change| matches!(change.delivery, Delivery::Load | Delivery::Superseded);
        let at = self.0.iter().position(is_answered_at_once).unwrap_or(0);
        if self.0.get(at).is_some_and(|change| change.delivery == Delivery::Superseded) {
            self.0.remove(at);
            return Refused::Superseded;
        }
        if !has_run || self.0.last().is_none_or(|last| !has_same_settings(&last.wanted, present)) {
            self.0.clear();
            return Refused::Other;
        }
        let (refused, later) = (self.0.remove(at), self.0[at..].to_vec());
        self.0[at..].iter_mut().for_each(|change| change.delivery = Delivery::Superseded);
        Refused::Change(refused.into(), later)
    }
}

/// The engine stamps answers and edits by itself, so those are left out.
fn has_same_settings(first: &Experiment, second: &Experiment) -> bool {
    let settings = |of: &Experiment| Experiment {
        teaching: Default::default(),
        edit: Vec::new(),
        ..of.unswept()
    };
    settings(first) == settings(second)
}

#[cfg(test)]
mod tests {
    use rollick_core::gallery;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn seeded(seed: u32) -> Experiment {
        Experiment { seed, ..gallery::first() }
    }

    /// Each change leads from one seed to the next, counted from 0.
    fn changes(deliveries: &[Delivery]) -> Unconfirmed {
        let mut all = Unconfirmed::default();
        for (seed, &delivery) in (0..).zip(deliveries) {
            all.push(Change { before: seeded(seed), wanted: seeded(seed + 1), delivery });
        }
        all
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn a_refusal_is_of_the_first_load_and_the_changes_after_it_are_refused_in_silence() {
        let mut all = changes(&[Delivery::Edit, Delivery::Load, Delivery::Edit]);
        let Refused::Change(refused, later) = all.refuse(&seeded(3), true) else {
            panic!("the refusal is of a change");
        };
        assert_eq!((refused.wanted.seed, later.len(), later[0].wanted.seed), (2, 1, 3));
        assert!(matches!(all.refuse(&seeded(1), true), Refused::Superseded));
        assert!(all.confirm(&seeded(1)).is_none() && all.0.is_empty());
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn a_postponed_change_outlasts_a_run_that_starts_from_the_same_settings() {
        let mut all = changes(&[Delivery::Postponed]);
        all.confirm(&seeded(1));
        assert_eq!(all.take_postponed().map(|change| change.wanted.seed), Some(1));
    }
}
