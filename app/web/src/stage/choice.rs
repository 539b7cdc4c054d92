//! Which episode a replay shows, and under which policy.

use leptos::prelude::*;
use rollick_core::metrics::{Episode, Evaluation};
use rollick_core::number::compact;

use crate::store::{Replaying, Store};

type Pick = fn(&Evaluation) -> &Episode;

/// The best, a typical or the worst episode of the latest evaluation.
#[component]
pub(super) fn EpisodeChoice() -> impl IntoView {
    let store = Store::get();
    let picks: [(&str, Pick); 3] =
        [("Best", |of| &of.best), ("Typical", |of| &of.typical), ("Worst", |of| &of.worst)];
    let button = move |(name, pick): (&'static str, Pick)| {
        let start = move || store.history.read().latest.as_ref().map(|latest| pick(latest).id);
        let is_shown =
            move || (store.replaying.get().map(|shown| shown.start) == start()).to_string();
        let show = move |_| untrack(start).into_iter().for_each(|start| store.replay(start));
        view! { <button aria-pressed=is_shown on:click=show>{name}</button> }
    };

    view! { <div class="tabs">{picks.map(button)}</div> }
}

/// The same start under an older or a newer policy, from which training can also go on.
#[component]
pub(super) fn AgeChoice() -> impl IntoView {
    let store = Store::get();
    let age = move || store.replaying.get().map_or(0, |shown| shown.age);
    let last = move || store.checkpoints.read().len().saturating_sub(1);
    let place = move || store.checkpoints.read().partition_point(|kept| *kept < age());
    let choose = move |event| {
        let place = event_target_value(&event).parse().unwrap_or(0);
        let age = store.checkpoints.read_untracked().get::<usize>(place).copied();
        let shown = store.replaying.get_untracked().zip(age);
        store.replaying.set(shown.map(|(shown, age)| Replaying { age, ..shown }));
    };
    let label = move || match u64::from(age()) * store.experiment.read().steps_per_update() {
        0 => "untrained".into(),
        steps => format!("after {} steps", compact(steps as f64)),
    };
    let branch = move |_| store.branch(untrack(age));

    view! {
        <input class="grows" type="range" aria-label="Age of the policy" min="0" max=last prop:value=place on:change=choose />
        <span class="muted figures">{label}</span>
        <button class="small" title="Forget later training, and go on from this policy" on:click=branch>"Branch from here"</button>
    }
}
