//! The keys that are held, on the keyboard or through a button that stands for them.

use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use rollick_core::Environment;

use super::keys::{bindings, keys_of};
use crate::stage::keyboard::{is_for_the_stage, reclaim_keys};

#[derive(Clone, Copy)]
pub(in crate::stage) struct Held {
    /// In the order they were pressed. A button's chord is one entry.
    down: RwSignal<Vec<String>>,
    on_press: Callback<()>,
}

impl Held {
    /// Keeps `down` up to date with the environment's keys, which work anywhere on the page but in a field.
    pub(in crate::stage) fn listen(
        environment: &Environment,
        down: RwSignal<Vec<String>>,
        on_press: Callback<()>,
    ) -> Self {
        let (held, bindings) = (Self { down, on_press }, StoredValue::new(bindings(environment)));
        // Shift and Caps Lock change a letter's case.
        let bound = move |event: &KeyboardEvent| {
            let bindings = bindings.read_value();
            let mut keys = bindings.iter().flat_map(|(chord, _)| keys_of(chord));
            keys.find(|key| key.eq_ignore_ascii_case(&event.key())).map(String::from)
        };
        let on_down = move |event: KeyboardEvent| {
            if let Some(key) = bound(&event).filter(|_| is_for_the_stage(&event)) {
                event.prevent_default();
                held.press(key);
            }
        };
        let on_up = move |event: KeyboardEvent| {
            if let Some(key) = bound(&event).filter(|key| down.read_untracked().contains(key)) {
                // Letting go of the space bar would press the button that has the focus.
                event.prevent_default();
                held.release(&key);
            }
        };
        let listeners = [
            window_event_listener(ev::keydown, on_down),
            window_event_listener(ev::keyup, on_up),
            // A key that is let go in another window is never heard of.
            window_event_listener(ev::blur, move |_| down.set(Vec::new())),
        ];
        on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
        reclaim_keys();
        held
    }

    /// A key that repeats while it is held is pressed only once.
    pub(super) fn press(self, chord: String) {
        if !self.down.read_untracked().contains(&chord) {
            self.down.write().push(chord);
            self.on_press.run(());
        }
    }

    pub(super) fn release(self, chord: &str) {
        self.down.try_update(|down| down.retain(|held| held != chord));
    }
}
