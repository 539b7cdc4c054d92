//! A term that is learned from preferences, and who teaches it.

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::experiment::{Learned, Term};
use rollick_core::number::counted;

use super::entry::Fault;
use super::expression::ExpressionField;
use super::fields::some_of;
use crate::card::Card;
use crate::glossary::explained;
use crate::store::{Showing, Store};

/// The settings that only a scripted teacher has.
const SCRIPTED: [&str; 2] = ["error_rate", "answers_per_update"];

/// Offered until there is one, since a second would pay the same.
#[component]
pub(super) fn AddLearnedTerm() -> impl IntoView {
    let (store, fault) = (Store::get(), RwSignal::new(None));
    let add = move |_| {
        fault.try_set(store.change(with_learned_term(store.experiment.get_untracked())).err());
    };

    view! {
        <Show when=move || !store.experiment.read().learns_reward()>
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
    let store = Store::get();
    let asks = move || store.experiment.read().asks_a_person();
    let text = move || match asks() {
        true => format!("Learned from {} of yours. ", counted(store.answer_count(), "answer")),
        false => "Learned from scripted answers.".into(),
    };
    let is_offered =
        move || asks() && store.running.read().is_some() && store.showing.get() != Showing::Pairs;

    view! {
        <p class="help">
            {text}
            <Show when=is_offered><button class="link" on:click=move |_| store.showing.set(Showing::Pairs)>"Answer pairs"</button></Show>
        </p>
    }
}

/// It stays while answers are held, even if no term learns from them.
#[component]
pub(super) fn Preferences() -> impl IntoView {
    let (store, fault) = (Store::get(), RwSignal::new(None));
    let is_learned = move || store.experiment.read().learns_reward();
    let is_scripted = move || store.experiment.read().preferences.is_scripted();
    let has_answers = move || store.answer_count() > 0;
    let held = move || {
        let fate = match store.experiment.read().asks_a_person() {
            true => "A restart keeps them.",
            false => "Nothing learns from them now.",
        };
        format!("The run holds {} of yours. {fate} ", counted(store.answer_count(), "answer"))
    };
    let forget = move |_| drop(fault.try_set(store.forget_answers().err()));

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
