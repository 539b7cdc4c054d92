//! The environment's map, tables, parameters, lanes and curriculum.

mod brush;
mod curriculum;
mod painter;
mod sheet;
mod tables;

use leptos::prelude::*;
use rollick_core::Environment;
use rollick_core::environment::Parameter;
use rollick_core::experiment::{Effect, Kind};

use self::curriculum::CurriculumCard;
use self::painter::MapCard;
use self::tables::TablesCard;
use super::editor::Editing;
use super::fields::{Setting, section};
use crate::browser::Place;
use crate::lessons::Lessons;
use crate::places::Places;
use crate::state::{Draft, Drafts, Settings};
use crate::ui::{Card, Fault, coded, explained};

#[component]
pub(super) fn WorldPanel() -> impl IntoView {
    let (drafts, settings, lessons) = (Drafts::get(), Settings::get(), Lessons::get());
    let (editing, places, environment) = (Editing::get(), Places::get(), settings.environment);
    let edit = move |_| {
        places.go(Place::World);
        editing.is_open.set(true);
    };
    let is_free = move || !lessons.is_open();
    let has_params = move || !environment.read().params.is_empty();
    let has_tables = move || !environment.read().tables.is_empty();
    let has_curriculum =
        move || has_params() && (is_free() || !settings.experiment.read().curriculum.is_empty());
    let map = move || {
        let environment = environment.get();
        environment.grid.is_some().then(|| view! { <MapCard environment /> })
    };
    let params = move || {
        let row = |(name, param): (&String, &Parameter)| view! { <Param name=name.clone() kind=kind_of(param) help=describe(param) /> };
        environment.get().params.iter().map(row).collect_view()
    };
    let has_draft = move || is_free() && drafts.at(Draft::WORLD).is_some();
    let advice = "Type a range such as “1, 2” to draw a value for each episode: domain randomisation. An open eye tells the policy that value.";

    view! {
        {map}
        <Show when=has_tables><TablesCard /></Show>
        <Card title="World" note="where the agents act">
            <Show when=is_free><button on:click=edit>"Edit this world"</button></Show>
            <Show when=has_draft><p class="help">"The editor holds a draft of yours, which is not applied."</p></Show>
            <Show when=has_params><p class="help">{explained(advice)}</p></Show>
            {params}
            {section("env")}
            <p class="help">{move || coded(&observations(&environment.read()))}</p>
        </Card>
        <Show when=has_curriculum><CurriculumCard /></Show>
    }
}

/// The names that can be hidden, or given a noise of their own.
fn observations(environment: &Environment) -> String {
    let names = Vec::from_iter(environment.observation.keys());
    let listed = Vec::from_iter(names.iter().map(|name| format!("`{name}`"))).join(", ");
    format!("The observations are {listed}. To give one its own noise, type `{} = 0.01`.", names[0])
}

fn kind_of(param: &Parameter) -> Kind {
    Kind::Number(param.range[0], param.range[1])
}

fn describe(param: &Parameter) -> String {
    let unit = if param.unit.is_empty() { String::new() } else { format!(" ({})", param.unit) };
    format!("{}{unit}. Usually {}.", param.doc, param.default)
}

/// A parameter's value, and whether the policy is told it.
#[component]
fn Param(name: String, kind: Kind, help: String) -> impl IntoView {
    let (settings, fault) = (Settings::get(), RwSignal::new(None));
    let (key, label) = (format!("env.params.{name}"), name.replace('_', " "));
    let name = StoredValue::new(name);
    let is_told = move || settings.experiment.read().env.observe.contains(&name.read_value());
    let toggle = move |_| {
        let mut wanted = settings.experiment.get_untracked();
        match untrack(is_told) {
            true => wanted.env.observe.retain(|told| *told != *name.read_value()),
            false => wanted.env.observe.push(name.get_value()),
        }
        fault.try_set(settings.change(wanted).err());
    };
    let title = move || match is_told() {
        true => "The policy is told this value. Hiding it restarts training.",
        false => "The policy is not told this value. Telling it restarts training.",
    };

    view! {
        <Setting key kind effect=Effect::Live help>
            <button class="icon eye" aria-label=format!("Tell the policy: {label}") aria-pressed=move || is_told().to_string() title=title on:click=toggle>
                <svg viewBox="0 0 20 20" aria-hidden="true">
                    <path d="M2 10Q10 0 18 10Q10 20 2 10Z" />
                    <circle cx="10" cy="10" r="2" />
                    <path class="eye-shut" d="M4 16 16 4" />
                </svg>
            </button>
        </Setting>
        <Fault fault />
    }
}
