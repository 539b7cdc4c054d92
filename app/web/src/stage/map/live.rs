//! Keeps a map up to date with the policy, one request at a time.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::Experiment;

use crate::state::Session;

/// Calls `make` anew whenever `wanted`, the settings or the latest evaluation change. It gets the map
/// that it made last.
pub(super) fn live<W: Clone + PartialEq + 'static, T: Clone + Send + Sync + 'static>(
    wanted: impl Fn() -> W + 'static,
    make: impl AsyncFn(Session, W, Experiment, Option<T>) -> Option<T> + Copy + 'static,
) -> RwSignal<Option<T>> {
    let (session, map, is_busy) = (Session::get(), RwSignal::new(None), RwSignal::new(false));
    let evaluated = Memo::new(move |_| session.typical_episode());
    Effect::new(move |asked: Option<Option<_>>| {
        let (asked, now) = (asked.flatten(), (wanted(), session.settings.get()?, evaluated.get()));
        if is_busy.get() || asked.as_ref() == Some(&now) {
            return asked;
        }
        is_busy.set(true);
        let ((wanted, settings, _), last) = (now.clone(), map.get_untracked());
        spawn_local(async move {
            map.try_set(make(session, wanted, settings, last).await);
            is_busy.try_set(false);
        });
        Some(now)
    });
    map
}
