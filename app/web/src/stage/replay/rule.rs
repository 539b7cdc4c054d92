//! A baseline's rule at one step of a replay. It stands where a policy has its network.

use leptos::prelude::*;
use rollick_core::message::Step;
use rollick_core::number::significant;

use crate::stage::StageState;
use crate::state::{Baselines, Session};

#[component]
pub(super) fn RuleText(step: Signal<Option<Step>>) -> impl IntoView {
    let (session, stage, baselines) = (Session::get(), StageState::get(), Baselines::get());
    let outcome = move |index: usize| {
        let (environment, value) =
            (session.environment()?, *step.read().as_ref()?.action.get(index)?);
        Some(match environment.controls.get_index(index) {
            Some((control, _)) => format!("{control} {}", significant(value.into(), 2)),
            None => environment.choices.get_index(value as usize)?.0.clone(),
        })
    };
    let row = move |(index, text): (usize, String)| view! { <li><code>{text}</code> <strong>{move || outcome(index)}</strong></li> };
    let rows = move || {
        let rule = baselines.rule(stage.baseline.read().as_deref()?)?;
        Some(rule.action.into_iter().enumerate().map(row).collect_view())
    };

    view! { <ul class="rule" aria-label="The rule, and what it does at this step">{rows}</ul> }
}
