//! The baselines: rules that play in the place of the policy, for it to be compared with.

mod cloning;
mod constants;
mod row;

use leptos::prelude::*;
use rollick_core::experiment::Rule;
use rollick_core::expr::Group;
use rollick_core::{Experiment, Plan, Result, limits};

use self::row::BaselineRow;
use super::names::describe;
use crate::state::Settings;
use crate::ui::{Card, Fault, explained};

#[component]
pub(super) fn BaselinesCard() -> impl IntoView {
    let (settings, fault) = (Settings::get(), RwSignal::new(None));
    let count = Memo::new(move |_| settings.experiment.read().baseline.len());
    let is_full = move || count.get() >= limits::BASELINES;
    let unused = Memo::new(move |_| settings.experiment.read().unused_baselines());
    let offer = move |name: String| {
        let (text, key) = (format!("Add this world's: {name}"), format!("baseline.{name}"));
        view! { <button disabled=is_full on:click=move |_| _ = fault.try_set(settings.set(&key, true).err())>{text}</button> }
    };
    let add = move |_| fault.set(settings.edit(with_blank_baseline).err());
    let readable = move || {
        let names = Plan::new(settings.experiment.get()).ok()?.rule_names(&Rule::default());
        Some(
            names
                .into_iter()
                .filter(|name| name.group != Group::Constant)
                .map(describe)
                .collect_view(),
        )
    };

    view! {
        <Card title="Baselines" note="rules for the policy to beat">
            <Show when=move || count.get() == 0>
                <p class="help">{explained("A baseline acts by a formula, with no training. Its score is a line on the chart.")}</p>
            </Show>
            // Rows go by their places, so that a rename keeps the row that holds the focus.
            <For each=move || 0..count.get() key=|index| *index let(index)><BaselineRow index /></For>
            <div class="baseline-actions">
                <For each=move || unused.get() key=String::clone children=offer />
                <button disabled=is_full on:click=add>"Add your own"</button>
            </div>
            <Fault fault />
            <Show when=move || count.get() != 0>
                <details>
                    <summary>"What a rule can read"</summary>
                    <dl class="glossary">{readable}</dl>
                </details>
            </Show>
        </Card>
    }
}

fn with_blank_baseline(mut experiment: Experiment) -> Result<Experiment> {
    let is_free = |name: &String| !experiment.baseline.contains_key(name);
    let name = (1..).map(|number| format!("rule {number}")).find(is_free).unwrap_or_default();
    let action = vec!["0".into(); experiment.environment().action_width()];
    experiment.baseline.insert(name, Rule { action, ..Rule::default() });
    Ok(experiment)
}
