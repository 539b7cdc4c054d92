//! Forms that are generated from the settings' declarations.

use leptos::prelude::*;
use rollick_core::Value;
use rollick_core::experiment::{Effect, Field, Kind, SECTIONS};
use rollick_core::number::check_commas;

use super::entry::Entry;
use crate::games::{has_setting, opponents_for};
use crate::state::Settings;
use crate::ui::{Fault, coded, explained};

/// Declared, but not for a generated form.
const LEFT_OUT: [&str; 7] = ["format", "resolved", "name", "notes", "id", "map", "kind"];

/// The settings of one table that the present learner and environment use.
pub(super) fn section(name: &'static str) -> impl IntoView {
    some_of(name, |key| !LEFT_OUT.contains(&key))
}

/// As `section`, for the keys that are wanted.
pub(super) fn some_of(name: &'static str, is_wanted: fn(&str) -> bool) -> impl IntoView {
    let settings = Settings::get();
    let key_of = move |field: &Field| {
        if name.is_empty() { field.key.into() } else { format!("{name}.{}", field.key) }
    };
    let fields = move || {
        let experiment = settings.experiment.read();
        let all =
            SECTIONS.iter().filter(|(section, _)| *section == name).flat_map(|(_, fields)| *fields);
        let applies = |field: &Field| {
            field.serves(experiment.learner.kind) && has_setting(&experiment, &key_of(field))
        };
        Vec::from_iter(all.filter(|field| applies(field) && is_wanted(field.key)))
    };
    let row = move |field: &'static Field| {
        view! { <Setting key=key_of(field) kind=field.kind effect=field.effect help=field.help() /> }
    };
    view! { <For each=fields key=|field| field.key children=row /> }
}

/// One setting: its name, a control that suits its kind, its help, and whether it restarts.
#[component]
pub(super) fn Setting(
    key: String,
    kind: Kind,
    effect: Effect,
    #[prop(into)] help: Signal<String>,
    /// A button that goes before the control.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let settings = Settings::get();
    let (table, name) = key.rsplit_once('.').unwrap_or(("", &key));
    let label = match table {
        "evaluation" => format!("evaluation {name}"),
        "data" if name != "hold_out" => format!("log {name}"),
        "curriculum.from" => format!("easy {name}"),
        _ => name.into(),
    };
    let label = label.replace('_', " ");
    let title = explained(&label);
    let label = match table.strip_prefix("constraint.") {
        Some(constraint) => format!("{label} of {constraint}"),
        None => label,
    };
    let takes_range = ["env.params", "curriculum.from"].contains(&table)
        || matches!(kind, Kind::WholeOrRange(..) | Kind::Levels(..));
    let key = StoredValue::new(key);
    let value = Memo::new(move |_| {
        settings.experiment.read().get(&key.read_value()).map(|it| spell(&it)).unwrap_or_default()
    });
    // How the latest text was read, if it could be read in another way, with the value that it gave.
    let reading = RwSignal::new(None);
    let apply = move |text: String| {
        let remark = if takes_range { check_commas(&text)? } else { None };
        let is_list = kind == Kind::Widths || takes_range && text.contains(',');
        let is_table = matches!(kind, Kind::Levels(..)) && text.contains('=');
        let typed = match kind {
            Kind::Text(_) => text.into(),
            _ if is_table => read_table(&text),
            _ => read(&text, is_list),
        };
        settings.set(&key.get_value(), typed)?;
        reading.set(remark.map(|remark| (remark, value.get_untracked())));
        Ok(())
    };
    let remark = move || {
        let (remark, _) = reading.get().filter(|(_, given)| *given == *value.read())?;
        Some(view! { <p class="help" role="status">{coded(&remark)}</p> })
    };
    let fault = super::entry::fault_of(value);
    let pick = move |text| fault.set(apply(text).err());
    // A choice that is refused must not stay in the control.
    let holds = move |choice: &str| (fault.track(), *value.read() == choice).1;

    let choices = Memo::new(move |_| match kind {
        Kind::Choice(choices) => Some(choices.iter().map(|choice| choice.to_string()).collect()),
        _ => opponents_for(&settings.experiment.read(), &key.read_value()),
    });

    let control = match kind {
        Kind::Flag => {
            let toggle = move |event| pick(event_target_checked(&event).to_string());
            let is_set = move || holds("true");
            view! { <input type="checkbox" aria-label=label prop:checked=is_set on:change=toggle /> }.into_any()
        }
        _ if choices.read_untracked().is_some() => {
            let option = move |choice: String| {
                let (value, text) =
                    (choice.clone(), if choice.is_empty() { "none" } else { &choice }.to_owned());
                view! { <option value=value prop:selected=move || holds(&choice)>{text}</option> }
            };
            let options = move || choices.get().into_iter().flatten().map(option).collect_view();
            let choose = move |event| pick(event_target_value(&event));
            view! { <select class="small" aria-label=label on:change=choose>{options}</select> }
                .into_any()
        }
        Kind::Names | Kind::Levels(..) => {
            view! { <Entry class="list" label key=key.get_value() value apply /> }.into_any()
        }
        _ => view! { <Entry class="number" label key=key.get_value() value apply /> }.into_any(),
    };
    let restarts =
        (effect == Effect::Restart).then(|| view! { <span class="badge">"restarts"</span> });

    view! {
        <div class="row">
            <h3>{title} " " {restarts}</h3>
            {children.map(|children| children())}
            {control}
            <Fault fault />
            {remark}
            <p class="help">{move || explained(&help.read())}</p>
        </div>
    }
}

fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Float(number) => number.to_string(),
        Value::Array(items) => items.iter().map(spell).collect::<Vec<_>>().join(", "),
        Value::Table(table) => {
            let entry = |(key, value): (&String, &Value)| match value.is_array() {
                true => format!("{key} = [{}]", spell(value)),
                false => format!("{key} = {}", spell(value)),
            };
            table.iter().map(entry).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

/// Text that is no TOML value stays text, for the setting's own check to read or refuse.
fn read(text: &str, is_list: bool) -> Value {
    let text = text.trim().trim_matches(['[', ']']).replace('−', "-");
    let spelled = if is_list { format!("[{text}]") } else { text.clone() };
    spelled.parse().unwrap_or_else(|_| text.into())
}

/// Its braces may be left out, as in "x = 0.01, theta = [0, 0.02]".
fn read_table(text: &str) -> Value {
    let entries = text.trim().trim_matches(['{', '}']);
    format!("{{ {entries} }}").parse().unwrap_or_else(|_| text.into())
}
