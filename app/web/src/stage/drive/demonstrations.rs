//! The episodes that are kept for a policy to copy.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::experiment::Beginning;
use rollick_core::experiment::teaching::{Demonstration, Demonstrator};
use rollick_core::message::{View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::number::{counted, significant};
use rollick_core::{Experiment, Result};

use crate::state::{Session, Settings};
use crate::ui::{Fault, explained};

/// How many episodes the policy gives at a time.
const POLICY_EPISODES: u32 = 10;

#[component]
pub(super) fn Demonstrations() -> impl IntoView {
    let settings = Settings::get();
    let (fault, is_recording) = (RwSignal::new(None), RwSignal::new(false));
    let session = Session::get();
    let report = move |result: Result<()>| drop(fault.try_set(result.err()));
    let kept = Memo::new(move |_| {
        let all = settings.experiment.read().teaching.demonstrations.clone();
        let episodes = all.iter().flat_map(|all| &all.episodes);
        Vec::from_iter(episodes.map(|one| (one.by, one.steps, one.score)))
    });
    let has_any = move || !kept.read().is_empty();
    let is_cloned = move || settings.experiment.read().start.from == Beginning::Demonstrations;

    let row = move |(index, (by, steps, score)): (usize, (_, u32, f32))| {
        let by = match by {
            Demonstrator::Person => "You",
            Demonstrator::Policy => "The policy",
            Demonstrator::Baseline => "A baseline",
        };
        let (steps, score) = (counted(steps as usize, "step"), significant(score.into(), 3));
        view! {
            <li>
                {format!("{}. {by}: {steps}, score {score}", index + 1)}
                <button class="icon" aria-label=format!("Remove demonstration {}", index + 1) title="Remove" on:click=move |_| report(settings.teach(|it| Ok(it.without_demonstration(index))))>"×"</button>
            </li>
        }
    };
    let rows = move || kept.get().into_iter().enumerate().map(row).collect_view();
    let record = move |_| {
        is_recording.set(true);
        spawn_local(async move {
            let played =
                played_by_policy(session, untrack(|| settings.demonstration_count())).await;
            // Once this view is gone, they may be of another run.
            if is_recording.try_set(false).is_none() {
                report(settings.teach(|experiment| experiment.with_demonstrations(played?)));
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
                    <button class="small" on:click=move |_| report(settings.start_from(settings.with_start(Beginning::Demonstrations, 0)))>"Start from them"</button>
                </Show>
                <button class="small" disabled=is_recording on:click=record>{format!("Add {POLICY_EPISODES} by the policy")}</button>
                <Show when=has_any>
                    <button class="small" on:click=move |_| report(settings.teach(|it| Ok(without_demonstrations(it))))>"Remove all"</button>
                </Show>
            </div>
            <ul class="figures">{rows}</ul>
            <Fault fault />
            <p class="help">{advice}</p>
        </section>
    }
}

fn without_demonstrations(mut experiment: Experiment) -> Experiment {
    experiment.teaching.demonstrations = None;
    if experiment.start.from == Beginning::Demonstrations {
        experiment.start = Default::default();
    }
    experiment
}

/// The episodes begin from starts that the `kept` demonstrations have not used.
async fn played_by_policy(session: Session, kept: usize) -> Result<Vec<Demonstration>> {
    let mut episodes = Vec::new();
    for start in (kept as u32..kept as u32 + POLICY_EPISODES).map(EpisodeId::demonstrated) {
        if let Viewed::Replay(it) = session.viewed(View::Replay { checkpoint: None, start }).await?
        {
            episodes.push(Demonstration::new(Demonstrator::Policy, &it.steps));
        }
    }
    Ok(episodes)
}
