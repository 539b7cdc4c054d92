//! Closes the page only once every run is stored, downloaded or given up.

use leptos::ev::{Custom, beforeunload};
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::message::Event;

use crate::browser::{desktop, shelf};
use crate::state::{Autosave, Library, Session, Settings, Training};
use crate::study::Study;

#[derive(Clone, Copy)]
pub(crate) struct Closing {
    /// What closes the page, while a run would be lost by that.
    waiting: RwSignal<Option<Box<dyn FnOnce()>>, LocalStorage>,
    autosave: Autosave,
    library: Library,
}
context!(Closing);

impl Closing {
    /// The app's window waits for the run to be kept. A browser's tab cannot, so it asks the user.
    pub(crate) fn new() -> Self {
        let (autosave, library) = (Autosave::get(), Library::get());
        let (training, study) = (Training::get(), Study::get());
        let closing = Self { waiting: RwSignal::new_local(None), autosave, library };
        window_event_listener(Custom::<web_sys::Event>::new("rollick-close"), move |_| {
            closing.close(desktop::quit)
        });
        window_event_listener(beforeunload, move |event| {
            // The last seconds of training that is under way are not worth a question.
            let is_busy = untrack(|| training.is_on() || study.is_busy());
            let is_unsaved = !is_busy && (autosave.has_unsaved_work() || shelf::is_writing());
            if !desktop::is_desktop() && (is_unsaved || !shelf::at_risk().is_empty()) {
                event.prevent_default();
            }
        });
        Effect::new(move || {
            if library.unsaved.read().is_empty() && closing.is_waiting() {
                closing.proceed();
            }
        });
        // A user who goes back to work no longer wants the page to close.
        let cancel = move || drop(closing.take());
        training.on_start(cancel);
        Settings::get().on_change(cancel);
        Session::get().on_event(move |event| {
            if let Event::Edited { .. } = event {
                cancel();
            }
        });
        closing
    }

    /// Saves the run, and calls `close` once no run would be lost.
    pub(crate) fn close(self, close: impl FnOnce() + 'static) {
        spawn_local(async move {
            self.autosave.flush().await;
            self.library.refresh();
            self.waiting.set(Some(Box::new(close)));
        });
    }

    /// Whether the page waits for the user to download runs or to give them up.
    pub(crate) fn is_waiting(self) -> bool {
        self.waiting.read().is_some()
    }

    /// Closes the page if that is waiting, whether or not every run is safe.
    pub(crate) fn proceed(self) {
        self.take().into_iter().for_each(|close| close());
    }

    fn take(self) -> Option<Box<dyn FnOnce()>> {
        self.waiting.write().take()
    }
}
