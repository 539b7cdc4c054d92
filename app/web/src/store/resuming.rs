//! Decides what Resume offers. There is one rule: it is the kept run that was open last, whatever the
//! address says, for as long as the user has no run of their own open.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Store;
use crate::shelf;

impl Store {
    /// Keeps `resumable` up with the shelf and the engine's run.
    pub(super) fn offer_to_resume(self) {
        let is_wanted = move || {
            self.embed.read().is_none()
                && (self.is_held.get() || !self.keeper.read_value().is_users)
        };
        let refresh = move || {
            self.shelved.track();
            if !is_wanted() {
                return self.resumable.set(None);
            }
            spawn_local(async move {
                let found = shelf::last_open(&self.open_entries()).await;
                self.resumable.set(found.filter(|_| untrack(is_wanted)));
            });
        };
        Effect::new(refresh);
        // Another tab may have deleted it, or trained it on.
        window_event_listener(leptos::ev::focus, move |_| self.shelved.notify());
    }

    /// A lesson starts over at many of its steps, and would be left by resuming.
    pub(crate) fn can_resume(self) -> bool {
        !self.is_halted() && !self.training.get() && self.course.read().is_none()
    }
}
