//! The choice of a learner, and its settings.

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::experiment::LearnerKind::{self, Es, Grpo, Ppo, Pqn, Sac};

use super::entry::{Fault, fault_of};
use super::fields::section;
use super::start::StartCard;
use crate::card::Card;
use crate::glossary::explained;
use crate::store::Store;

/// What a run starts from, the learner, the runs and their evaluation.
#[component]
pub(super) fn LearnerPanel() -> impl IntoView {
    view! {
        <StartCard />
        <Card title="Learner" note="how the agents learn"><LearnerChoice /> {section("learner")}</Card>
        <Card title="Runs" note="each seed learns by itself">{section("")} {section("evaluation")}</Card>
    }
}

#[component]
fn LearnerChoice() -> impl IntoView {
    let store = Store::get();
    let chosen = move || store.experiment.read().learner.kind;
    let fault = fault_of(Memo::new(move |_| chosen().name().into()));
    let choose = move |event| {
        let wanted = store.experiment.read_untracked().with_learner(&event_target_value(&event));
        fault.set(wanted.and_then(|wanted| store.change(wanted)).err());
    };
    let option = move |kind: LearnerKind| {
        let obstacle = move || obstacle(kind, &store.experiment.read());
        let text = move || kind.name().to_uppercase() + obstacle().unwrap_or_default();
        // A choice that is refused must not stay in the menu.
        let is_chosen = move || (fault.track(), chosen() == kind).1;
        view! { <option value=kind.name() disabled=move || obstacle().is_some() prop:selected=is_chosen>{text}</option> }
    };

    view! {
        <div class="row">
            <h3>"kind " <span class="badge">"restarts"</span></h3>
            <select class="small" aria-label="Kind of learner" on:change=choose>{LearnerKind::ALL.map(option)}</select>
            <Fault fault />
            <p class="help">{move || explained(summary(chosen()))} " Changing it loads a preset, and keeps the steps and lanes that you chose."</p>
        </div>
    }
}

/// Why it cannot be chosen, to follow its name.
fn obstacle(kind: LearnerKind, experiment: &Experiment) -> Option<&'static str> {
    match (kind, kind.fits(&experiment.environment())) {
        (Sac, false) => Some(": needs continuous actions"),
        (_, false) => Some(": needs discrete actions"),
        _ => (kind != Ppo && !experiment.constraint.is_empty()).then_some(": keeps no constraints"),
    }
}

fn summary(kind: LearnerKind) -> &'static str {
    match kind {
        Ppo => {
            "PPO makes actions likelier when they turn out better than its value network expected."
        }
        Grpo => {
            "GRPO plays one start several times and favours the better episodes, with no value network."
        }
        Pqn => "PQN learns the Q value of each action, and takes the best.",
        Sac => {
            "SAC learns from a replay buffer of past steps, and keeps its actions as random as it can afford."
        }
        Es => {
            "Evolution strategies try noisy copies of the network, and move towards those that are paid most."
        }
    }
}
