//! Which episode a replay shows, and under which policy.

use leptos::prelude::*;
use rollick_core::metrics::{Episode, Evaluation};
use rollick_core::number::compact;

use crate::curves::Pinned;
use crate::stage::{Replaying, StageState, Tab};
use crate::state::{Session, Settings};

type Pick = fn(&Evaluation) -> &Episode;

/// The best, a typical or the worst episode of the latest evaluation.
#[component]
pub(super) fn EpisodeChoice() -> impl IntoView {
    let (session, stage) = (Session::get(), StageState::get());
    let picks: [(&str, Pick); 3] =
        [("Best", |of| &of.best), ("Typical", |of| &of.typical), ("Worst", |of| &of.worst)];
    let button = move |(name, pick): (&'static str, Pick)| {
        let start =
            move || session.history.read().latest(session.run.get()).map(|latest| pick(latest).id);
        let is_shown = move || (stage.replaying().map(|shown| shown.start) == start()).to_string();
        let show = move |_| untrack(start).into_iter().for_each(|start| stage.replay(start));
        view! { <button aria-pressed=is_shown on:click=show>{name}</button> }
    };

    view! {
        <span class="muted by-score">"By score"</span>
        <div class="tabs" role="group" aria-label="Episode">{picks.map(button)}</div>
    }
}

/// The same start under an older or a newer policy, from which training can also go on.
#[component]
pub(super) fn AgeChoice() -> impl IntoView {
    let (session, settings) = (Session::get(), Settings::get());
    let (pinned, stage) = (Pinned::get(), StageState::get());
    let age = move || stage.replaying().map_or(0, |shown| shown.age);
    let last = move || session.checkpoints.read().len().saturating_sub(1);
    let place = move || session.checkpoints.read().partition_point(|kept| *kept < age());
    let choose = move |event| {
        let place = event_target_value(&event).parse().unwrap_or(0);
        let age = session.checkpoints.read_untracked().get::<usize>(place).copied();
        if let Some((shown, age)) = untrack(|| stage.replaying()).zip(age) {
            stage.tab.set(Tab::Replay(Replaying { age, ..shown }));
        }
    };
    let label = move || match session.history.read().after(age()).steps {
        0 => "untrained".into(),
        steps => format!("after {} steps", compact(steps as f64)),
    };
    // What is left behind is pinned, unless something else is.
    let branch = move |_| {
        if !pinned.is_set() {
            pinned.pin();
        }
        settings.branch(age());
    };

    view! {
        <label class="check age">"Policy" <input class="grows" type="range" aria-label="Age of the policy" min="0" max=last prop:value=place on:change=choose /> <span class="figures">{label}</span></label>
        <button class="small" title="Forget later training, and go on from this policy" on:click=branch>"Branch from here"</button>
    }
}
