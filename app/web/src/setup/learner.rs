//! The choice of a learner, and its settings.

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::experiment::LearnerKind;

use super::entry::fault_of;
use super::fields::{section, some_of};
use super::log::LogCard;
use super::start::StartCard;
use crate::state::Settings;
use crate::ui::{Card, Fault, explained};

/// What a run starts from, the learner, the runs and their evaluation.
#[component]
pub(super) fn LearnerPanel() -> impl IntoView {
    let Settings { environment, experiment, .. } = Settings::get();
    let takes_log =
        move || experiment.read().learner.kind.takes_log() && environment.read().agents.is_none();

    view! {
        <StartCard />
        <Card title="Learner" note="how the agents learn"><LearnerChoice /> {section("learner")}</Card>
        <Show when=takes_log><LogCard /></Show>
        <Show when=move || environment.read().agents.is_some()>
            <Card title="Self-play" note="whom the agents meet">{some_of("agents", |key| key != "sharing")}</Card>
        </Show>
        <Card title="Runs" note="each seed learns by itself">{section("")} {section("evaluation")}</Card>
    }
}

#[component]
fn LearnerChoice() -> impl IntoView {
    let settings = Settings::get();
    let chosen = move || settings.experiment.read().learner.kind;
    let fault = fault_of(Memo::new(move |_| chosen().name().into()));
    let choose = move |event| {
        fault.set(settings.edit(|it| it.with_learner(&event_target_value(&event))).err());
    };
    let option = move |kind: LearnerKind| {
        let obstacle = move || obstacle(kind, &settings.experiment.read());
        let text = move || kind.name().to_ascii_uppercase() + &obstacle().unwrap_or_default();
        // A choice that is refused must not stay in the menu.
        let is_chosen = move || (fault.track(), chosen() == kind).1;
        view! { <option value=kind.name() disabled=move || obstacle().is_some() prop:selected=is_chosen>{text}</option> }
    };

    view! {
        <div class="row">
            <h3>"kind " <span class="badge">"restarts"</span></h3>
            <select class="small" aria-label="Kind of learner" on:change=choose>{LearnerKind::ALL.map(option)}</select>
            <Fault fault />
            <p class="help">{move || explained(chosen().spec().summary)} " Changing it loads a preset, and keeps the steps and lanes that you chose."</p>
            <p class="help" role="status">{move || settings.environment.read().caveats.get(chosen().name()).map(|caveat| explained(caveat))}</p>
        </div>
    }
}

/// Why it cannot be chosen, to follow its name.
fn obstacle(kind: LearnerKind, experiment: &Experiment) -> Option<String> {
    let misfit = kind.lacks(&experiment.environment()).map(|needed| format!(": needs {needed}"));
    let is_bound = !kind.spec().keeps_constraints && !experiment.constraint.is_empty();
    misfit.or(is_bound.then(|| ": keeps no constraints".into()))
}
