//! Which parameters start easy, and when they get harder.

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::experiment::{Effect, Param};
use web_sys::HtmlSelectElement;

use super::kind_of;
use crate::card::Card;
use crate::setup::entry::Fault;
use crate::setup::fields::{Setting, section};
use crate::store::Store;

#[component]
pub(super) fn CurriculumCard() -> impl IntoView {
    let (store, fault) = (Store::get(), RwSignal::new(None));
    let change = move |edit: &dyn Fn(&mut Experiment)| {
        let mut wanted = store.experiment.get_untracked();
        edit(&mut wanted);
        fault.try_set(store.change(wanted).err());
    };
    // Each with its target.
    let params = move |are_eased: bool| {
        let experiment = store.experiment.read();
        let params = experiment.env.params.iter();
        params
            .filter(|(name, _)| experiment.curriculum.from.contains_key(*name) == are_eased)
            .map(|(name, target)| (name.clone(), spell(*target)))
            .collect::<Vec<_>>()
    };
    let row = move |(name, target): (String, String)| {
        let kind = kind_of(untrack(|| store.environment()).params.get(&name)?);
        let (key, label) =
            (format!("curriculum.from.{name}"), format!("Remove {name} from the curriculum"));
        let remove = move |_| change(&|wanted| _ = wanted.curriculum.from.shift_remove(&name));
        Some(view! {
            <Setting key kind effect=Effect::Restart help=format!("It starts here, and ends at {target}.")>
                <button class="icon" aria-label=label title="Remove" on:click=remove>"×"</button>
            </Setting>
        })
    };
    let add = move |event| {
        let name = event_target_value(&event);
        event_target::<HtmlSelectElement>(&event).set_value("");
        change(&|wanted| {
            let target = wanted.env.params.get(&name).map(|target| (name.clone(), *target));
            wanted.curriculum.from.extend(target);
        });
    };
    let option = |(name, _): (String, String)| {
        let label = name.replace('_', " ");
        view! { <option value=name>{label}</option> }
    };

    view! {
        <Card title="Curriculum" note="start easy, and get harder">
            <For each=move || params(true) key=Clone::clone children=row />
            <Show when=move || !params(false).is_empty()>
                <select aria-label="Add a parameter to the curriculum" on:change=add>
                    <option value="">"Give a parameter an easy start…"</option>
                    <For each=move || params(false) key=|(name, _)| name.clone() children=option />
                </select>
            </Show>
            <Fault fault />
            <Show when=move || !store.experiment.read().curriculum.is_empty()>{section("curriculum")}</Show>
        </Card>
    }
}

fn spell(target: Param) -> String {
    match target {
        Param::Fixed(value) => value.to_string(),
        Param::Range([low, high]) => format!("“{low}, {high}”"),
    }
}
