//! Starts training from a clone of a baseline.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::experiment::teaching::{Demonstration, Demonstrator};
use rollick_core::experiment::{Beginning, Rule, Start};
use rollick_core::message::{View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::{Error, Experiment, Result};

use crate::state::{Baselines, Session, Settings};

const EPISODES: u32 = 20;

#[component]
pub(super) fn CloneButton(name: Memo<String>, fault: RwSignal<Option<Error>>) -> impl IntoView {
    let (session, settings, baselines) = (Session::get(), Settings::get(), Baselines::get());
    let is_recording = RwSignal::new(false);
    let is_idle = move || !is_recording.get() && baselines.names.read().contains(&name.read());
    let clone = move |_| {
        let Some(rule) = untrack(|| baselines.rule(&name.read())) else { return };
        let played_under = session.settings.get_untracked();
        is_recording.set(true);
        spawn_local(async move {
            let played = demonstrations(session, rule).await;
            if is_recording.try_set(false).is_some() {
                return;
            }
            let started = match session.settings.get_untracked() == played_under {
                true => {
                    played.and_then(|all| starting_from(settings.experiment.get_untracked(), all))
                }
                false => {
                    Err(Error::new("the settings changed while it played, so nothing was cloned"))
                }
            };
            fault.try_set(started.and_then(|wanted| settings.start_from(wanted)).err());
        });
    };
    let label = move || format!("Start from a clone of baseline {}", name.read());
    let title = format!(
        "Training restarts, from a policy that has learned to copy {EPISODES} of its episodes"
    );
    let text = move || if is_recording.get() { "Recording…" } else { "Start from a clone" };

    view! { <button class="small" aria-label=label title=title disabled=move || !is_idle() on:click=clone>{text}</button> }
}

async fn demonstrations(session: Session, rule: Rule) -> Result<Vec<Demonstration>> {
    let mut episodes = Vec::new();
    for start in (0..EPISODES).map(EpisodeId::demonstrated) {
        let view = View::Baseline(rule.clone(), View::Replay { checkpoint: None, start }.into());
        let Viewed::Replay(replay) = session.viewed(view).await? else { continue };
        if let Some(stop) = replay.steps.last().and_then(|step| step.fault.as_ref()) {
            return Err(Error::new(stop.to_string()));
        }
        episodes.push(Demonstration::new(Demonstrator::Baseline, &replay.steps));
    }
    Ok(episodes)
}

/// The episodes take the place of an earlier baseline's. A person's and a policy's stay.
fn starting_from(mut experiment: Experiment, episodes: Vec<Demonstration>) -> Result<Experiment> {
    let start = Start {
        from: Beginning::Demonstrations,
        file: String::new(),
        run: 0,
        ..experiment.start.clone()
    };
    let earlier = |it: &Experiment| {
        it.teaching
            .demonstrations
            .as_ref()?
            .episodes
            .iter()
            .position(|one| one.by == Demonstrator::Baseline)
    };
    while let Some(index) = earlier(&experiment) {
        experiment = experiment.without_demonstration(index);
    }
    (experiment.start, experiment.teaching.policy) = (start, None);
    experiment.with_demonstrations(episodes)
}
