//! The dialog in which the user says which of a file's columns is what, and starts from it.

use leptos::ev::Event;
use leptos::prelude::*;
use rollick_core::dataset::Preview;
use rollick_core::experiment::Data;
use rollick_core::message::Prospect;
use rollick_core::{Error, Table};
use web_sys::Element;

use super::LogFiles;
use crate::navigation::TableFiles;
use crate::state::Settings;
use crate::ui::{Fault, Modal, coded, explained, take_file};

/// Each key of `[data]` that names columns, with what its menu calls one of them.
const ROLES: &[(&str, &str)] = &[
    ("", "other"),
    ("observations", "observation"),
    ("actions", "action"),
    ("reward", "reward"),
    ("episode", "episode"),
    ("step", "step"),
    ("terminated", "terminated"),
    ("truncated", "truncated"),
    ("next_observations", "next observation"),
];
const ACTION_KINDS: &[(&str, &str)] =
    &[("auto", "as it seems"), ("choice", "a choice's number"), ("controls", "controls")];
const DECIMALS: &[(&str, &str)] =
    &[("auto", "as it seems"), ("point", "point"), ("comma", "comma")];

/// It also holds the picker of logs.
#[component]
pub(crate) fn LogDialog() -> impl IntoView {
    let files = LogFiles::get();
    let take = move |event| take_file(&event).into_iter().for_each(|file| files.take(file));

    view! {
        <input type="file" hidden accept=TableFiles::ENDINGS node_ref=files.picker on:change=take />
        <Modal dialog=files.dialog title="Learn from a log" class="log-dialog">{content(files)}</Modal>
    }
}

fn content(files: LogFiles) -> AnyView {
    let choose = move |event: Event| {
        let name = event_target::<Element>(&event).get_attribute("name").unwrap_or_default();
        files.choose(name, event_target_value(&event));
    };
    let form = move || Some(form(files.preview.get()?, &files.given.read_value().as_ref()?.data));
    let outcome = move || match files.prospect.get() {
        None => view! { <p class="muted">"Reading…"</p> }.into_any(),
        Some(Err(error)) => fault(error),
        Some(Ok(prospect)) => offers(files, prospect),
    };

    view! {
        <Fault fault=files.mismatch />
        <div on:change=choose>{form}</div>
        <div class="log-outcome" role="status">{outcome}</div>
    }
    .into_any()
}

fn fault(error: Error) -> AnyView {
    view! { <Fault fault=Signal::stored(Some(error)) /> }.into_any()
}

fn form(Preview { headers, rows, keys }: Preview, data: &Data) -> AnyView {
    let column = |(place, (header, key)): (usize, (String, String))| {
        let cells = Vec::from_iter(rows.iter().map(|row| row.get(place).map_or("", |cell| cell)));
        let role = select(place.to_string(), format!("Column {header}"), ROLES, &key);
        view! { <tr><th scope="row"><bdi>{header}</bdi></th><td>{role}</td><td>{cells.join("  ·  ")}</td></tr> }
    };
    let columns = headers.into_iter().zip(keys).enumerate().map(column).collect_view();
    let table = Table::try_from(data).expect("it is a table");
    let setting = |key: &str, label: &str, options| {
        let menu = select(key.into(), label.into(), options, table[key].as_str().unwrap_or(""));
        view! { <label class="check">{label.to_owned()} {menu}</label> }
    };
    let introduction = format!(
        "`{}` stays on your computer. It needs a row for each step, in order. Terms can read any other column of numbers.",
        data.file
    );

    view! {
        <p class="muted">{coded(&introduction)}</p>
        <div class="study-scroll" tabindex="0" role="group" aria-label="Columns">
            <table class="study-table">
                <thead><tr><th>"Column"</th><th>"Is"</th><th>"First rows"</th></tr></thead>
                <tbody>{columns}</tbody>
            </table>
        </div>
        <details>
            <summary>"More on how it is read"</summary>
            <div class="bar bar-start">
                {setting("action_kind", "The action is", ACTION_KINDS)}
                {setting("decimal", "Decimal mark", DECIMALS)}
                <label class="check">"Cut episodes every" <input class="number" name="cut_every" inputmode="numeric" value=data.cut_every.to_string() /> "steps; 0 cuts none"</label>
            </div>
        </details>
    }
    .into_any()
}

fn select(
    name: String,
    label: String,
    options: &[(&'static str, &'static str)],
    chosen: &str,
) -> AnyView {
    let option = |&(value, text): &(&'static str, &'static str)| view! { <option value=value selected=value == chosen>{text}</option> };
    view! { <select class="small" name=name aria-label=label>{options.iter().map(option).collect_view()}</select> }.into_any()
}

fn offers(files: LogFiles, prospect: Prospect) -> AnyView {
    let world = Settings::get().environment.read_untracked().name.clone();
    let offer = |(place, experiment): (usize, &Result<String, Error>)| {
        let name = match place {
            0 => "Learn from the log alone".into(),
            _ => format!("Learn in {world}"),
        };
        let help = match experiment {
            Ok(_) if place == 0 => {
                "There is no score, but you can estimate what the policy is worth.".into()
            }
            Ok(_) => "The policy learns from the log, and is scored in this world.".into(),
            Err(error) => format!("It does not fit: {}.", error.summary()),
        };
        let class = if place == 0 { "primary" } else { "" };
        view! { <div><button class=class disabled=experiment.is_err() on:click=move |_| files.start(place)>{name}</button> <p class="help">{coded(&help)}</p></div> }
    };
    let offers = prospect.experiments.iter().enumerate().map(offer).collect_view();

    view! { <p>{explained(&prospect.sentences.join(" "))}</p> <div class="log-offers">{offers}</div> }.into_any()
}
