//! The experiment that is being trained, in words.

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::experiment::Term;
use rollick_core::number::{grouped, significant};

use crate::card::Card;
use crate::store::Store;

/// The reward, the goal and the learner.
#[component]
pub(crate) fn Setup() -> impl IntoView {
    view! {
        <RewardCard />
        <GoalCard />
        <LearnerCard />
    }
}

#[component]
fn RewardCard() -> impl IntoView {
    let store = Store::get();
    let row = |(name, term)| view! { <TermRow name term /> };
    let rows = move || store.experiment.get().reward.into_iter().map(row).collect_view();

    view! { <Card title="Reward" note="what the agent is paid for">{rows}</Card> }
}

#[component]
fn TermRow(name: String, term: Term) -> impl IntoView {
    let weight = format!("× {}", significant(term.paid_weight(), 3));
    let expression = term.source().1.to_string();

    view! {
        <div class="term">
            <h3>{name}</h3>
            <span class="muted">{weight}</span>
            <code>{expression}</code>
        </div>
    }
}

#[component]
fn GoalCard() -> impl IntoView {
    let store = Store::get();
    let score = move || store.experiment.read().score.expr.clone();
    let limit = move || grouped(store.experiment.read().env.max_steps.into());
    let ending = move || store.environment().terminates.clone();

    view! {
        <Card title="Goal" note="what you really want">
            <div class="term">
                <h3>"score"</h3>
                <span class="muted">"summed over an episode"</span>
                <code>{score}</code>
            </div>
            <div class="term">
                <h3>"ending"</h3>
                <span class="muted">"at most " {limit} " steps"</span>
                <p>{ending}</p>
            </div>
        </Card>
    }
}

#[component]
fn LearnerCard() -> impl IntoView {
    let store = Store::get();
    let kind = move || format!("{:?}", store.experiment.read().learner.kind).to_uppercase();
    let row = |(name, value)| view! { <dt>{name}</dt> <dd>{value}</dd> };
    let rows = move || learner_facts(&store.experiment.read()).map(row);

    view! {
        <Card title="Learner" note=kind>
            <dl class="facts">{rows}</dl>
        </Card>
    }
}

fn learner_facts(experiment: &Experiment) -> [(&'static str, String); 4] {
    let widths: Vec<_> = experiment.learner.hidden.iter().map(u32::to_string).collect();
    [
        ("Parallel lanes", grouped(experiment.env.count.into())),
        ("Steps in an update", grouped(experiment.steps_per_update())),
        ("Hidden layers", widths.join(" × ")),
        ("Learning rate", significant(experiment.learner.learning_rate, 3)),
    ]
}
