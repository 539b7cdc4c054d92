//! The reward's terms, the score and the endings.

use leptos::prelude::*;
use rollick_core::limits;

use super::baseline::BaselinesCard;
use super::constraint::Constraints;
use super::expression::ExpressionField;
use super::names::Names;
use super::preferences::{AddLearnedTerm, Preferences};
use super::sharing::Sharing;
use super::term::TermRow;
use crate::state::Settings;
use crate::ui::{Card, Fault, explained};

/// With much more beside a prize of 1, wandering pays better than an ending does.
const NOVELTY_WEIGHT: f64 = 0.03;

#[component]
pub(super) fn RewardPanel() -> impl IntoView {
    let settings = Settings::get();
    let fault = RwSignal::new(None);
    // Rows go by their places, so that a rename keeps the row that holds the focus or is being clicked.
    let terms = move || {
        let experiment = settings.experiment.read();
        Vec::from_iter(experiment.reward.values().map(|term| term.source().0).enumerate())
    };
    let is_full = move || {
        let experiment = settings.experiment.read();
        let teachers = usize::from(experiment.learns_reward() && !experiment.asks_a_person());
        experiment.reward.len() + experiment.constraint.len() + teachers >= limits::TERMS
    };
    let add = move |stem: &str, source: &str, text: String, weight: f64| {
        let is_free =
            |name: &String| !settings.experiment.read_untracked().reward.contains_key(name);
        let name = (1..).map(|number| format!("{stem} {number}")).find(is_free).unwrap_or_default();
        let key = |field| format!("reward.{name}.{field}");
        fault.set(
            settings.edit(|it| it.with(&key(source), text)?.with(&key("weight"), weight)).err(),
        );
    };
    let add_novelty = move |_| {
        add(
            "novelty",
            "novelty",
            settings.environment.read_untracked().usual_cells(),
            NOVELTY_WEIGHT,
        )
    };
    // A second click would add the same term again.
    let has_no_novelty = move || {
        let experiment = settings.experiment.read();
        is_full() || experiment.counts_visits() || experiment.novelty_obstacle().is_some()
    };
    let has_world = move || !settings.environment.read().logged;
    let own_ending = move || {
        Some(format!("It also ends by itself: {}", settings.environment.get().terminates.as_ref()?))
    };

    view! {
        <Card title="Reward" note="what the agents are paid for">
            <p class="help">{explained("Each step pays every term's formula, times its weight.")}</p>
            <Sharing />
            <For each=terms key=Clone::clone let((index, source))>
                <TermRow index source />
            </For>
            <button disabled=is_full on:click=move |_| add("term", "expr", "0".into(), 1.0)>"Add a term"</button>
            <button hidden=has_no_novelty title="Pay for going where agents have seldom been" on:click=add_novelty>"Add novelty"</button>
            <Fault fault />
            <Show when=move || !settings.experiment.read().has_log()><AddLearnedTerm /></Show>
            <Names />
        </Card>
        <Preferences />
        <Constraints />
        <Card title="Goal" note="what you really want">
            <p class="help" hidden=has_world>"With a log alone nothing can play, so there is no score and no baseline."</p>
            <div class="row" hidden=move || !has_world()>
                <h3>{explained("Score")}</h3>
                <span class="muted">{explained("summed over an episode")}</span>
                <ExpressionField label="Score" key="score.expr" />
            </div>
            <details>
                <summary>"Endings"</summary>
                <div class="row">
                    <h3>"End the episode for good when"</h3>
                    <ExpressionField label="Terminate when" key="end.terminate" placeholder="never" />
                    <p class="help">{own_ending}</p>
                </div>
                <div class="row">
                    <h3>"Cut it short when"</h3>
                    <ExpressionField label="Truncate when" key="end.truncate" placeholder="at the time limit" />
                </div>
            </details>
        </Card>
        <Show when=move || settings.environment.read().can_play()><BaselinesCard /></Show>
    }
}
