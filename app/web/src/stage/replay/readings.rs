//! What the policy saw and did in one step.

use leptos::prelude::*;
use rollick_core::Plan;
use rollick_core::message::Step;
use rollick_core::number::significant;

use crate::state::Session;

#[component]
pub(super) fn Readings(step: Signal<Option<Step>>) -> impl IntoView {
    let settings = Session::get().settings;
    let names = Memo::new(move |_| {
        let plan = settings.get().and_then(|settings| Plan::new(settings).ok());
        plan.map_or_else(Default::default, |plan| (actions(&plan), plan.observation_names()))
    });
    let list = move |names: &[String], numbers: fn(&Step) -> &[f32]| {
        let reading = |(index, name): (usize, &String)| {
            let number = move || {
                Some(significant(f64::from(*numbers(step.read().as_ref()?).get(index)?), 2))
            };
            view! { <li>{name.clone()} " " <strong>{number}</strong></li> }
        };
        names.iter().enumerate().map(reading).collect_view()
    };

    view! {
        <details>
            <summary>"What the policy sees and does"</summary>
            <ul class="readings" aria-label="Action">{move || list(&names.read().0, |step| &step.policy)}</ul>
            <ul class="readings" aria-label="Observation">{move || list(&names.read().1, |step| &step.observation)}</ul>
        </details>
    }
}

fn actions(plan: &Plan) -> Vec<String> {
    let choices = plan.environment.choices.keys().map(|choice| format!("chance of {choice}"));
    choices.chain(plan.environment.controls.keys().cloned()).collect()
}
