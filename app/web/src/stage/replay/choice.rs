//! Which episode a replay shows, and under which policy.

use leptos::prelude::*;
use rollick_core::metrics::{Episode, Evaluation};
use rollick_core::number::compact;

use crate::store::{Replaying, Showing, Store};

type Pick = fn(&Evaluation) -> &Episode;

/// The best, a typical or the worst episode of the latest evaluation.
#[component]
pub(super) fn EpisodeChoice() -> impl IntoView {
    let store = Store::get();
    let picks: [(&str, Pick); 3] =
        [("Best", |of| &of.best), ("Typical", |of| &of.typical), ("Worst", |of| &of.worst)];
    let button = move |(name, pick): (&'static str, Pick)| {
        let start =
            move || store.history.read().latest(store.run.get()).map(|latest| pick(latest).id);
        let is_shown = move || (store.replaying().map(|shown| shown.start) == start()).to_string();
        let show = move |_| untrack(start).into_iter().for_each(|start| store.replay(start));
        view! { <button aria-pressed=is_shown on:click=show>{name}</button> }
    };

    view! {
        <span class="muted">"By score"</span>
        <div class="tabs" role="group" aria-label="Episode">{picks.map(button)}</div>
    }
}

/// The same start under an older or a newer policy, from which training can also go on.
#[component]
pub(super) fn AgeChoice() -> impl IntoView {
    let store = Store::get();
    let age = move || store.replaying().map_or(0, |shown| shown.age);
    let last = move || store.checkpoints.read().len().saturating_sub(1);
    let place = move || store.checkpoints.read().partition_point(|kept| *kept < age());
    let choose = move |event| {
        let place = event_target_value(&event).parse().unwrap_or(0);
        let age = store.checkpoints.read_untracked().get::<usize>(place).copied();
        if let Some((shown, age)) = untrack(|| store.replaying()).zip(age) {
            store.showing.set(Showing::Replay(Replaying { age, ..shown }));
        }
    };
    let label = move || match store.history.read().after(age()).steps {
        0 => "untrained".into(),
        steps => format!("after {} steps", compact(steps as f64)),
    };
    let branch = move |_| store.branch(untrack(age));

    view! {
        <label class="check grows">"Policy" <input class="grows" type="range" aria-label="Age of the policy" min="0" max=last prop:value=place on:change=choose /></label>
        <span class="muted figures">{label}</span>
        <button class="small" title="Forget later training, and go on from this policy" on:click=branch>"Branch from here"</button>
    }
}
