//! The sweep that is set up beside the settings, and what the page tells of it while the study is closed.

use leptos::prelude::*;
use rollick_core::{Experiment, Result};

use super::draft::Draft;
use crate::reactive::Emitter;
use crate::state::Settings;

#[derive(Clone, PartialEq)]
pub(crate) enum News {
    /// The experiment came with a sweep.
    SetUp,
    /// The loaded run is of the variant with this label.
    Replaying(String),
}

#[derive(Clone, Copy)]
pub(crate) struct SweepForm {
    pub(in crate::study) draft: ReadSignal<Draft>,
    /// The present settings under the draft.
    pub(in crate::study) planned: Memo<Result<Experiment>>,
    set_draft: WriteSignal<Draft>,
    news: RwSignal<Option<News>>,
    edits: Emitter<()>,
}
context!(SweepForm);

impl SweepForm {
    pub(crate) fn new() -> Self {
        let (settings, (draft, set_draft)) = (Settings::get(), signal(Draft::default()));
        let planned = Memo::new(move |_| draft.read().applied_to(&settings.experiment.read()));
        let news = RwSignal::new(None);
        // The rows follow their terms through an edit.
        settings.on_edit(move |wanted| {
            let present = settings.experiment.read_untracked();
            set_draft.set(draft.get_untracked().following(&present, &wanted));
        });
        settings.on_change(move || drop(news.write().take_if(|news| *news != News::SetUp)));
        Self { draft, planned, set_draft, news, edits: Emitter::new() }
    }

    pub(crate) fn on_edit(self, listener: impl Fn() + 'static) {
        self.edits.listen(move |()| listener());
    }

    pub(in crate::study) fn edit(self, change: impl FnOnce(&mut Draft)) {
        self.edits.emit(());
        self.set_draft.update(change);
    }

    /// Sets up the experiment's sweep in place of the last.
    pub(crate) fn set_up(self, experiment: &Experiment) {
        self.edit(|draft| *draft = Draft::of(experiment));
        self.news.set((!experiment.sweep.is_empty()).then_some(News::SetUp));
    }

    /// Returns what puts the form back as it is now.
    pub(crate) fn snapshot(self) -> impl FnOnce() {
        let draft = self.draft.get_untracked();
        move || self.set_draft.set(draft)
    }

    fn is_set_up(self) -> bool {
        !self.draft.read().rows.is_empty()
    }

    pub(crate) fn is_faulty(self) -> bool {
        self.is_set_up() && self.planned.read().is_err()
    }

    /// The experiment with the sweep that is set up, if there is one and it checks out.
    pub(crate) fn added_to(self, experiment: Experiment) -> Experiment {
        match self.is_set_up().then(|| self.planned.get()) {
            Some(Ok(planned)) if experiment.edit.is_empty() => planned,
            Some(Ok(Experiment { sweep, presets, seeds, .. })) => {
                Experiment { sweep, presets, seeds, ..experiment }
            }
            _ => experiment,
        }
    }

    pub(crate) fn news(self) -> Option<News> {
        self.news.get().filter(|news| *news != News::SetUp || self.is_set_up())
    }

    pub(crate) fn set_news(self, news: Option<News>) {
        self.news.set(news);
    }

    pub(super) fn note_start(self) {
        self.news.write().take_if(|news| *news == News::SetUp);
    }
}
