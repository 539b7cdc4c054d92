//! A term that is learned from preferences, and who teaches it.

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::experiment::{Learned, Term};
use rollick_core::number::counted;

use super::expression::ExpressionField;
use super::fields::some_of;
use crate::stage::{StageState, Tab};
use crate::state::{Session, Settings};
use crate::ui::{Card, Fault, explained};

/// The settings that only a scripted teacher has.
const SCRIPTED: [&str; 2] = ["error_rate", "answers_per_update"];

/// Offered until there is one, since a second would pay the same. A game can have none.
#[component]
pub(super) fn AddLearnedTerm() -> impl IntoView {
    let (settings, fault) = (Settings::get(), RwSignal::new(None));
    let add = move |_| _ = fault.try_set(settings.edit(|it| Ok(with_learned_term(it))).err());
    let is_offered = move || {
        !settings.experiment.read().learns_reward() && settings.environment.read().agents.is_none()
    };

    view! {
        <Show when=is_offered>
            <button title="Pick the better of two clips, in place of writing an expression. Training restarts" on:click=add>"Add a learned term"</button>
        </Show>
        <Fault fault />
    }
}

fn with_learned_term(mut experiment: Experiment) -> Experiment {
    let mut names =
        ["liked".into()].into_iter().chain((2..).map(|number| format!("liked {number}")));
    let name = names.find(|name| !experiment.reward.contains_key(name)).unwrap_or_default();
    experiment.reward.insert(name, Term { learned: Some(Learned::Preferences), ..Term::default() });
    let clip_steps = &mut experiment.preferences.clip_steps;
    *clip_steps = experiment.env.max_steps.min(*clip_steps);
    experiment
}

/// What a learned term has in place of an expression.
#[component]
pub(super) fn Provenance() -> impl IntoView {
    let (session, settings, stage) = (Session::get(), Settings::get(), StageState::get());
    let asks = move || settings.experiment.read().asks_a_person();
    let text = move || match asks() {
        true => format!("Learned from {} of yours. ", counted(settings.answer_count(), "answer")),
        false => "Learned from scripted answers.".into(),
    };
    let is_offered = move || asks() && session.is_loaded() && stage.tab.get() != Tab::Pairs;

    view! {
        <p class="help">
            {text}
            <Show when=is_offered><button class="link" on:click=move |_| stage.tab.set(Tab::Pairs)>"Answer pairs"</button></Show>
        </p>
    }
}

/// It stays while answers are held, even if no term learns from them.
#[component]
pub(super) fn Preferences() -> impl IntoView {
    let (settings, fault) = (Settings::get(), RwSignal::new(None));
    let is_learned = move || settings.experiment.read().learns_reward();
    let is_scripted = move || settings.experiment.read().preferences.is_scripted();
    let has_answers = move || settings.answer_count() > 0;
    let held = move || {
        let fate = match settings.experiment.read().asks_a_person() {
            true => "A restart keeps them.",
            false => "Nothing learns from them now.",
        };
        format!("The run holds {} of yours. {fate} ", counted(settings.answer_count(), "answer"))
    };
    let forget = move |_| drop(fault.try_set(settings.forget_answers().err()));

    view! {
        <Show when=move || is_learned() || has_answers()>
            <Card title="Preferences" note="who picks the better clip">
                <Show when=has_answers>
                    <p class="help">{held} <button class="link" title="Training restarts. Undo brings them back" on:click=forget>"Forget them"</button></p>
                    <Fault fault />
                </Show>
                <Show when=is_learned>
                    <div class="row">
                        <h3>{explained("Scripted teacher")} " " <span class="badge">"restarts"</span></h3>
                        <ExpressionField label="Scripted teacher" key="preferences.teacher" placeholder="none: you answer" />
                        <p class="help">"An expression that answers in your place. It prefers the clip with the larger sum."</p>
                    </div>
                    <Show when=is_scripted>{some_of("preferences", |key| SCRIPTED.contains(&key))}</Show>
                    <details>
                        <summary>"Clips and the reward networks"</summary>
                        {some_of("preferences", |key| key != "teacher" && !SCRIPTED.contains(&key))}
                    </details>
                </Show>
            </Card>
        </Show>
    }
}
