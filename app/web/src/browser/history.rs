//! The entries that Back and Forward move through.

use std::time::Duration;

use js_sys::Date;
use leptos::prelude::*;

use super::Address;

/// Safari lets an address change 100 times in 30 seconds, and a held key can edit faster. So after a burst
/// of changes, each further one waits for this many milliseconds.
const INTERVAL: f64 = 400.0;
const BURST: f64 = 15.0;

/// Marks the entries that were made while the page had one experiment. Their addresses may hold that
/// experiment as it was before later edits, so the mark is what tells that it is still the same.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Visit(f64);

impl Visit {
    pub(crate) fn new() -> Self {
        Self(js_sys::Math::random())
    }

    /// An address that the user has typed or followed has none.
    pub(crate) fn current() -> Option<Self> {
        window().history().ok()?.state().ok()?.as_f64().map(Self)
    }
}

/// Rewrites the present entry. Without an address, it keeps the one that it has.
pub(crate) fn replace(visit: Option<Visit>, address: Option<&Address>) {
    let (state, url) = (visit.map(|visit| visit.0).into(), address.map(Address::url));
    drop(window().history().and_then(|it| it.replace_state_with_url(&state, "", url.as_deref())));
}

/// Adds an entry, with the address of the one before.
pub(crate) fn push(visit: Visit) {
    drop(window().history().and_then(|history| history.push_state(&visit.0.into(), "")));
}

/// Keeps the address bar up with what `wanted` returns.
pub(crate) fn keep_up(wanted: impl Fn() -> Address + 'static) {
    let (timer, due) = (StoredValue::new(None::<TimeoutHandle>), StoredValue::new(0.0_f64));
    Effect::new(move || {
        let (address, was) = (wanted(), Address::current());
        timer.write_value().take().inspect(|timer| timer.clear());
        // An address that the user has entered meanwhile is waiting for its turn.
        let write = move || {
            if address != was && was == Address::current() {
                due.update_value(|due| *due = due.max(Date::now() - BURST * INTERVAL) + INTERVAL);
                replace(Visit::current(), Some(&address));
            }
        };
        // A reload may come at any moment, and finds the settings only in the address.
        match (due.get_value() - Date::now()).min(INTERVAL) {
            ..=0.0 => write(),
            wait => timer
                .set_value(set_timeout_with_handle(write, Duration::from_millis(wait as u64)).ok()),
        }
    });
}
