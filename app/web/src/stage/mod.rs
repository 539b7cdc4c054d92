//! Where the agents are seen.

mod animation;
mod drive;
mod episode;
mod framing;
mod guests;
mod keyboard;
mod map;
mod painter;
mod pairs;
mod playback;
mod player;
mod preview;
mod recording;
mod replay;
mod swarm;
mod timeline;
mod viewport;

use std::mem::discriminant;

use leptos::prelude::*;

use self::drive::Drive;
use self::framing::Framing;
use self::guests::SwarmOrGuests;
use self::map::PolicyMap;
use self::pairs::Pairs;
use self::preview::Preview;
use self::recording::Recording;
use self::replay::Replay;
use crate::glossary::explained;
use crate::store::{Phase, Showing, Store};

/// The live swarm, a replay, the policy map, a planner's preview, the user's own drive or pairs to judge.
#[component]
pub(crate) fn Stage() -> impl IntoView {
    let (store, framing) = (Store::get(), Framing::new());
    provide_context(framing);
    let environment = store.environment_memo();
    Effect::watch(move || environment.get(), move |_, _, _| framing.reset(), false);

    // A view lasts until one of these changes.
    let subject = Memo::new(move |_| {
        let load = store.running.read().as_ref()?.load;
        Some((load, store.run.get(), discriminant(&store.showing.get())))
    });
    let summary = Memo::new(move |_| store.experiment.read().summary());
    let has_failed = Memo::new(move |_| store.is_halted() && store.running.read().is_none());
    let shown = move || {
        match (subject.get(), store.showing.get_untracked()) {
        (None, _) if has_failed.get() => Recording.into_any(),
        (None, _) => view! { <div class="stage"><Waiting /></div> }.into_any(),
        (_, Showing::Swarm) => SwarmOrGuests.into_any(),
        (_, Showing::Replay(_)) => Replay.into_any(),
        (_, Showing::Map) => PolicyMap.into_any(),
        (_, Showing::Preview) => Preview.into_any(),
        (_, Showing::Drive) => Drive.into_any(),
        (_, Showing::Pairs) => Pairs.into_any(),
        (_, Showing::Nothing) => view! { <p class="muted">"The agents are hidden, so training has the GPU to itself."</p> }.into_any(),
    }
    };

    view! {
        <section class="card" aria-label="Agents">
            <Show when=move || !has_failed.get()>
                <div class="bar"><Tabs /> <SeedChoice /></div>
                <Show when=move || store.course.read().is_none()><p class="muted">{move || explained(&summary.read())}</p></Show>
            </Show>
            {shown}
        </section>
    }
}

#[component]
fn Tabs() -> impl IntoView {
    let store = Store::get();
    let typical =
        move || store.history.read().latest(store.run.get()).map(|latest| latest.typical.id);
    let show_replay = move |_| untrack(typical).into_iter().for_each(|start| store.replay(start));
    let is_replaying = move || store.replaying().is_some().to_string();
    let tab = move |name: &'static str, showing: Showing| {
        let is_shown = move || (store.showing.get() == showing).to_string();
        view! { <button aria-pressed=is_shown on:click=move |_| store.showing.set(showing)>{name}</button> }
    };
    let asks = move || {
        store.running.read().as_ref().is_some_and(|running| running.current.asks_a_person())
    };

    view! {
        <div class="tabs">
            <Show when=asks>{tab("Judge pairs", Showing::Pairs)}</Show>
            {tab("Live swarm", Showing::Swarm)}
            <button aria-pressed=is_replaying disabled=move || typical().is_none() on:click=show_replay>"Replay"</button>
            {tab("Policy map", Showing::Map)}
            {tab("Preview", Showing::Preview)}
            {tab("Drive it yourself", Showing::Drive)}
            {tab("Hide", Showing::Nothing)}
        </div>
    }
}

/// Which run is shown, where there are several.
#[component]
fn SeedChoice() -> impl IntoView {
    let store = Store::get();
    let seeds = Memo::new(move |_| {
        store.running.read().as_ref().map(|running| (running.current.seed, running.current.seeds))
    });
    let choose = move |event| store.run.set(event_target_value(&event).parse().unwrap_or(0));
    move || {
        let (first, count) = seeds.get().filter(|(_, count)| *count > 1)?;
        let option = |run| view! { <option value=run prop:selected=move || store.run.get() == run>{format!("Seed {}", first + run)}</option> };
        Some(
            view! { <select class="small" aria-label="Run shown" on:change=choose>{(0..count).map(option).collect_view()}</select> },
        )
    }
}

/// Says what the engine is busy with, while it is.
#[component]
fn Waiting() -> impl IntoView {
    let store = Store::get();
    move || {
        let (message, bar) = match *store.phase.read() {
            Phase::Failed(_) | Phase::Broken(_) => ("No agents are running.", None),
            _ if store.is_held.get() && store.experiment.read().lacks_start() => (
                "This experiment starts from demonstrations or a policy, which only a run file holds. \
                 Choose one under Start, in the Learner panel.",
                None,
            ),
            _ if store.is_held.get() && store.experiment.read().is_heavy() => {
                ("This is a large experiment, so it waits until you press Train.", None)
            }
            _ if store.is_held.get() && store.refusal.read().is_some() => {
                ("Nothing is loaded.", None)
            }
            Phase::Ready => return None,
            Phase::Starting => ("Opening the GPU…", None),
            Phase::Compiling { done, total } => (
                "Compiling shaders…",
                Some(view! { <progress aria-label="Shaders compiled" value=done max=total /> }),
            ),
        };
        Some(view! { <div class="stage-waiting muted" role="status"><p>{message}</p> {bar}</div> })
    }
}
