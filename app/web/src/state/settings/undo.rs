//! The stacks of Undo and Redo, which step through the experiment and its drafts together.

use leptos::prelude::*;
use rollick_core::Experiment;

use super::Draft;

const MOST_UNDONE: usize = 200;

/// What leads from one snapshot to the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    /// Both have the answers that are given later, since those have an undo of their own.
    Edit,
    /// Each keeps its own answers.
    Replacement,
}

struct Snapshot {
    experiment: Experiment,
    drafts: Vec<Draft>,
    step: Step,
}

type Stack = RwSignal<Vec<Snapshot>>;

#[derive(Clone, Copy)]
pub(crate) struct Undo {
    past: Stack,
    future: Stack,
    experiment: ReadSignal<Experiment>,
    drafts: RwSignal<Vec<Draft>>,
}

impl Undo {
    pub(super) fn new(experiment: ReadSignal<Experiment>, drafts: RwSignal<Vec<Draft>>) -> Self {
        Self { past: RwSignal::default(), future: RwSignal::default(), experiment, drafts }
    }

    pub(crate) fn can_undo(self) -> bool {
        let is_shown = |draft: &Draft| draft.belongs_to(&self.experiment.read());
        !self.past.read().is_empty() || self.drafts.read().iter().any(is_shown)
    }

    pub(crate) fn can_redo(self) -> bool {
        !self.future.read().is_empty()
    }

    /// Call this before the experiment or its drafts change.
    pub(super) fn remember(self, step: Step) {
        self.forget_idle();
        let mut past = self.past.write();
        if past.len() == MOST_UNDONE {
            past.remove(0);
        }
        past.push(self.snapshot(step));
        self.future.write().clear();
    }

    /// Restores the earlier drafts, and returns the experiment to switch to unless only they differ.
    pub(super) fn back(self) -> Option<Experiment> {
        // Drafts outlast a reload, and the snapshots before them do not.
        if untrack(|| self.past.read().is_empty() && self.can_undo()) {
            self.past.write().push(Snapshot { drafts: Vec::new(), ..self.snapshot(Step::Edit) });
        }
        self.travel(self.past, self.future)
    }

    pub(super) fn forward(self) -> Option<Experiment> {
        self.travel(self.future, self.past)
    }

    pub(crate) fn clear(self) {
        self.past.write().clear();
        self.future.write().clear();
    }

    /// Drops the latest snapshots if going back to them would change nothing.
    pub(super) fn forget_idle(self) {
        let (experiment, drafts) = (self.experiment.read_untracked(), self.drafts.read_untracked());
        let is_idle = |it: &mut Snapshot| {
            it.step == Step::Edit && it.drafts == *drafts && it.experiment == *experiment
        };
        while self.past.write().pop_if(is_idle).is_some() {}
    }

    /// Drops the latest snapshots if the engine has refused their experiments.
    pub(super) fn forget(self, is_refused: impl Fn(&Experiment) -> bool) {
        while self.past.write().pop_if(|it| is_refused(&it.experiment)).is_some() {}
    }

    fn snapshot(self, step: Step) -> Snapshot {
        let (experiment, drafts) = (self.experiment.get_untracked(), self.drafts.get_untracked());
        Snapshot { experiment, drafts, step }
    }

    fn travel(self, ahead: Stack, behind: Stack) -> Option<Experiment> {
        let Snapshot { mut experiment, drafts, step } = ahead.write().pop()?;
        let present = self.snapshot(step);
        if step == Step::Edit {
            experiment.teaching.answers.clone_from(&present.experiment.teaching.answers);
        }
        let is_only_typing = step == Step::Edit && experiment == present.experiment;
        behind.write().push(present);
        self.drafts.set(drafts);
        (!is_only_typing).then_some(experiment)
    }
}
