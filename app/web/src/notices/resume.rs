//! Decides what Resume offers. There is one rule: it is the kept run that was open last, whatever the
//! address says, for as long as the user has no run of their own open.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser::shelf::{self, Kept};
use crate::lessons::Lessons;
use crate::navigation::Opener;
use crate::state::{Autosave, Embed, Engine, Library, Training};

pub(super) fn resumable() -> Signal<Option<Kept>> {
    let (embed, library, autosave) = (Embed::get(), Library::get(), Autosave::get());
    let (opener, last_open) = (Opener::get(), RwSignal::new(None));
    let is_wanted = move || !embed.is_on() && !autosave.is_users_run();
    Effect::new(move || {
        library.changed.track();
        if !is_wanted() {
            return last_open.set(None);
        }
        spawn_local(async move {
            let found = shelf::last_open(&opener.open_entries()).await;
            last_open.set(found.filter(|_| untrack(is_wanted)));
        });
    });
    // Another tab may have deleted the run, or trained it on.
    window_event_listener(leptos::ev::focus, move |_| library.changed.notify());

    // A lesson starts over at many of its steps, and would be left by resuming.
    let (engine, training, lessons) = (Engine::get(), Training::get(), Lessons::get());
    let can_resume = move || !engine.is_halted() && !training.is_on() && !lessons.is_open();
    Signal::derive(move || last_open.get().filter(|_| can_resume()))
}
