//! The episodes that are kept for a policy to copy.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::Result;
use rollick_core::experiment::Beginning;
use rollick_core::experiment::teaching::{Demonstration, Demonstrator};
use rollick_core::message::{View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::number::{counted, significant};

use crate::glossary::explained;
use crate::setup::Fault;
use crate::store::Store;

/// How many episodes the policy gives at a time.
const POLICY_EPISODES: u32 = 10;

#[component]
pub(super) fn Demonstrations() -> impl IntoView {
    let (store, fault, is_recording) = (Store::get(), RwSignal::new(None), RwSignal::new(false));
    let report = move |result: Result<()>| drop(fault.try_set(result.err()));
    let kept = Memo::new(move |_| {
        let all = store.experiment.read().teaching.demonstrations.clone();
        let episodes = all.iter().flat_map(|all| &all.episodes);
        Vec::from_iter(episodes.map(|one| (one.by, one.steps, one.score)))
    });
    let has_any = move || !kept.read().is_empty();
    let is_cloned = move || store.experiment.read().start.from == Beginning::Demonstrations;

    let row = move |(index, (by, steps, score)): (usize, (_, u32, f32))| {
        let by = if by == Demonstrator::Person { "You" } else { "The policy" };
        let (steps, score) = (counted(steps as usize, "step"), significant(score.into(), 3));
        view! {
            <li>
                {format!("{}. {by}: {steps}, score {score}", index + 1)}
                <button class="icon" aria-label=format!("Remove demonstration {}", index + 1) title="Remove" on:click=move |_| report(store.remove_demonstration(index))>"×"</button>
            </li>
        }
    };
    let rows = move || kept.get().into_iter().enumerate().map(row).collect_view();
    let record = move |_| {
        is_recording.set(true);
        spawn_local(async move {
            let played = played_by_policy(store).await;
            // Once this view is gone, they may be of another run.
            if is_recording.try_set(false).is_none() {
                report(played.and_then(|episodes| store.keep_demonstrations(episodes)));
            }
        });
    };
    let advice = move || {
        explained(match (has_any(), is_cloned()) {
            (false, _) => {
                "Keep your good episodes, and a new policy can start as a copy of them: behaviour cloning."
            }
            (true, false) => {
                "They are saved with the run. Starting from them restarts training, with behaviour cloning."
            }
            (true, true) => {
                "The policy began as a clone of these, so keeping or removing one restarts training."
            }
        })
    };

    view! {
        <section class="demonstrations" aria-label="Demonstrations">
            <div class="bar bar-start">
                <h2 class="grows">{move || counted(kept.read().len(), "demonstration")}</h2>
                <Show when=move || has_any() && !is_cloned()>
                    <button class="small" on:click=move |_| report(store.start_from(Beginning::Demonstrations))>"Start from them"</button>
                </Show>
                <button class="small" disabled=is_recording on:click=record>{format!("Add {POLICY_EPISODES} by the policy")}</button>
                <Show when=has_any>
                    <button class="small" on:click=move |_| report(store.remove_demonstrations())>"Remove all"</button>
                </Show>
            </div>
            <ul class="figures">{rows}</ul>
            <Fault fault />
            <p class="help">{advice}</p>
        </section>
    }
}

async fn played_by_policy(store: Store) -> Result<Vec<Demonstration>> {
    let (first, mut episodes) = (untrack(|| store.demonstration_count()) as u32, Vec::new());
    for start in (first..first + POLICY_EPISODES).map(EpisodeId::demonstrated) {
        match store.viewed(View::Replay { checkpoint: None, start }).await {
            Some(Viewed::Replay(replay)) => {
                episodes.push(Demonstration::new(Demonstrator::Policy, &replay.steps))
            }
            Some(Viewed::Refused(error)) => return Err(error),
            _ => break,
        }
    }
    Ok(episodes)
}
