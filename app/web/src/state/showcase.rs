//! The recording of trained agents that stands in for an entry of the gallery, until that is trained or changed.

use leptos::prelude::*;
use rollick_core::gallery;

use super::{Engine, Session, Settings, Training};

#[derive(Clone, Copy)]
pub(crate) struct Showcase {
    /// The id of the entry whose recording is due.
    pub(crate) entry: Memo<Option<&'static str>>,
    /// While it is on the stage, the untrained run's figures are left out, since they would seem to be its own.
    pub(crate) is_on_stage: RwSignal<bool>,
    dismissed: RwSignal<Option<&'static str>>,
}
context!(Showcase);

impl Showcase {
    pub(super) fn new() -> Self {
        let (engine, session) = (Engine::get(), Session::get());
        let (training, settings) = (Training::get(), Settings::get());
        let id = Memo::new(move |_| gallery::entry_id(&settings.experiment.read()));
        let dismissed = RwSignal::new(None);
        let entry = Memo::new(move |_| {
            let is_untouched = session.steps() == 0 && !training.is_on();
            // It plays on after Train is pressed, until there are live agents to take its place.
            let is_loading = !session.is_loaded() || engine.is_loading();
            let is_due =
                (is_untouched || is_loading) && !session.is_held.get() && !engine.is_halted();
            id.get().filter(|id| is_due && dismissed.get() != Some(*id))
        });
        Self { entry, is_on_stage: RwSignal::new(false), dismissed }
    }

    /// The entry's own untrained agents take its place.
    pub(crate) fn dismiss(self) {
        self.dismissed.set(self.entry.get_untracked());
    }
}
