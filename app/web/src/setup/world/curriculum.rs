//! Which parameters start easy, and when they get harder.

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::experiment::{Effect, Param};
use web_sys::HtmlSelectElement;

use super::kind_of;
use crate::setup::fields::{Setting, section};
use crate::state::Settings;
use crate::ui::{Card, Fault};

#[component]
pub(super) fn CurriculumCard() -> impl IntoView {
    let (settings, fault) = (Settings::get(), RwSignal::new(None));
    let change = move |edit: &dyn Fn(&mut Experiment)| {
        let mut wanted = settings.experiment.get_untracked();
        edit(&mut wanted);
        fault.try_set(settings.change(wanted).err());
    };
    let params = move |are_eased: bool| {
        let experiment = settings.experiment.read();
        let is_wanted =
            |name: &&String| experiment.curriculum.from.contains_key(*name) == are_eased;
        Vec::from_iter(experiment.env.params.keys().filter(is_wanted).cloned())
    };
    let row = move |name: String| {
        let kind = kind_of(settings.environment.get_untracked().params.get(&name)?);
        let (key, label) =
            (format!("curriculum.from.{name}"), format!("Remove {name} from the curriculum"));
        let name = StoredValue::new(name);
        let help = Signal::derive(move || {
            let target = settings.experiment.read().env.params.get(&*name.read_value()).copied();
            format!("It starts here, and ends at {}.", target.map(spell).unwrap_or_default())
        });
        let remove =
            move |_| change(&|wanted| _ = wanted.curriculum.from.shift_remove(&name.get_value()));
        Some(view! {
            <Setting key kind effect=Effect::Restart help>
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
    let option = |name: String| {
        let label = name.replace('_', " ");
        view! { <option value=name>{label}</option> }
    };

    view! {
        <Card title="Curriculum" note="start easy, and get harder">
            <For each=move || params(true) key=Clone::clone children=row />
            <Show when=move || !params(false).is_empty()>
                <select aria-label="Add a parameter to the curriculum" on:change=add>
                    <option value="">"Give a parameter an easy start…"</option>
                    <For each=move || params(false) key=Clone::clone children=option />
                </select>
            </Show>
            <Fault fault />
            <Show when=move || !settings.experiment.read().curriculum.is_empty()>{section("curriculum")}</Show>
        </Card>
    }
}

fn spell(target: Param) -> String {
    match target {
        Param::Fixed(value) => value.to_string(),
        Param::Range([low, high]) => format!("“{low}, {high}”"),
    }
}
