//! The world's tables: the file that fills each, what was read from it, and what is held out.

use leptos::prelude::*;
use rollick_core::environment::DataTable;
use rollick_core::experiment::tables::{Filling, Origin, Rows};
use rollick_core::number::counted;
use rollick_core::spreadsheet::Decimal;

use crate::navigation::{Reading, TableFiles};
use crate::setup::fields::Setting;
use crate::state::Settings;
use crate::ui::{Card, Fault, coded, menu};

/// This many values of each column are shown, so that a misread one can be seen.
const SHOWN_ROWS: usize = 6;

#[component]
pub(super) fn TablesCard() -> impl IntoView {
    let environment = Settings::get().environment;
    let tables = move || {
        let table = |(name, table): (&String, &DataTable)| {
            let columns = Vec::from_iter(table.columns.keys().cloned());
            view! { <Table name=name.clone() doc=table.doc.clone() columns default_rows=table.default.len() /> }
        };
        environment.get().tables.iter().map(table).collect_view()
    };
    view! { <Card title="Tables" note="your data, from CSV files">{tables}</Card> }
}

#[component]
fn Table(name: String, doc: String, columns: Vec<String>, default_rows: usize) -> impl IntoView {
    let (settings, files, refused) = (Settings::get(), TableFiles::get(), RwSignal::new(None));
    let (title, key) = (name.replace('_', " "), format!("env.tables.{name}.hold_out"));
    let name = StoredValue::new(name);
    let filling = Memo::new(move |_| {
        settings.experiment.read().env.tables.get(&*name.read_value()).cloned().unwrap_or_default()
    });
    let rows = Memo::new(move |_| settings.experiment.read().rows(&name.read_value()).cloned());
    let reading =
        Memo::new(move |_| files.reading.get().filter(|it| it.origin.table == *name.read_value()));
    let has_file = move || !filling.read().file.is_empty();
    let standing = move || match (&*reading.read(), rows.get()) {
        (Some(Reading { is_done: false, origin, .. }), _) => format!("Reading `{}`…", origin.file),
        (_, Some(rows)) => {
            filling.track();
            settings.experiment.read_untracked().describe_rows(&rows)
        }
        _ if has_file() => format!(
            "It is filled from `{}`. Choose that file, or drop it on the page.",
            filling.read().file
        ),
        _ if default_rows == 0 => "It is empty. Choose a CSV file, or drop one on the page.".into(),
        _ => format!(
            "It has its {} by default. Choose a CSV file, or drop one on the page.",
            counted(default_rows, "row")
        ),
    };
    let start =
        move || rows.get().map(|rows| view! { <p class="help">{coded(&first_values(&rows))}</p> });
    let fault = Signal::derive(move || refused.get().or_else(|| reading.get()?.fault));
    // The menus are those of a file that was refused, or that still fills the table.
    let choices = move || {
        let origin = filling.read().origin(&name.read_value());
        let reading = reading.get().filter(|it| !it.headers.is_empty())?;
        let is_in_use = origin.as_ref() == Some(&reading.origin) && reading.fault.is_none();
        let read = rows.get().filter(|_| is_in_use).map(|rows| rows.headers.clone());
        (is_in_use || reading.fault.is_some() || !reading.is_done)
            .then(|| menus(&columns, reading, read))
    };
    let pick = move |_| files.pick(Some(name.get_value()));
    let clear = move |_| refused.set(files.clear(&name.get_value()).err());
    let hold_out =
        Filling::FIELDS.iter().find(|field| field.key == "hold_out").expect("it is declared");

    view! {
        <div class="row">
            <h3>{title} " " <span class="badge">"restarts"</span></h3>
            <button class="small" on:click=pick>"Choose a CSV file…"</button>
            <p class="help">{doc} "."</p>
            <p class="figures" role="status">{move || coded(&standing())}</p>
            {start}
            <Fault fault />
            <Show when=has_file><button class="link row-action" on:click=clear>"Remove the file"</button></Show>
        </div>
        {choices}
        <Setting key kind=hold_out.kind effect=hold_out.effect help=hold_out.help() />
    }
}

fn first_values(rows: &Rows) -> String {
    let column = |(place, header): (usize, &String)| {
        let values = rows.values[place..].iter().step_by(rows.headers.len()).take(SHOWN_ROWS);
        format!("`{header}` begins {}.", Vec::from_iter(values.map(f32::to_string)).join(", "))
    };
    Vec::from_iter(rows.headers.iter().enumerate().map(column)).join(" ")
}

/// A menu for each of the table's columns, and one for the decimal mark. `read` has the headers that are in use.
fn menus(columns: &[String], reading: Reading, read: Option<Vec<String>>) -> AnyView {
    let (files, Reading { origin, headers, .. }) = (TableFiles::get(), reading);
    let mut picked = read.unwrap_or_else(|| origin.columns.clone());
    picked.resize(columns.len(), String::new());
    let places = picked.iter().map(|name| headers.iter().position(|header| header == name));
    let (places, decimal) = (RwSignal::new(Vec::from_iter(places)), origin.decimal);
    let (origin, headers) = (StoredValue::new(origin), StoredValue::new(headers));
    let column = |(at, name): (usize, &String)| {
        let all = headers
            .get_value()
            .into_iter()
            .enumerate()
            .map(|(place, header)| (Some(place), header));
        let choose = move |place| {
            places.write()[at] = place;
            let named = places
                .get_untracked()
                .into_iter()
                .map(|place| Some(headers.read_value()[place?].clone()));
            if let Some(columns) = named.collect() {
                files.read_as(Origin { columns, ..origin.get_value() });
            }
        };
        let options = [(None, "Choose…".into())].into_iter().chain(all);
        labelled(format!("column for {}", name.replace('_', " ")), |label| {
            menu(label, options, move || places.read()[at], choose)
        })
    };
    let set_decimal = move |decimal| files.read_as(Origin { decimal, ..origin.get_value() });
    let marks = Decimal::ALL.map(|mark| (mark, mark.name()));
    let marks =
        labelled("decimal mark".into(), |label| menu(label, marks, move || decimal, set_decimal));
    Vec::from_iter(columns.iter().enumerate().map(column).chain([marks])).into_any()
}

fn labelled(label: String, control: impl FnOnce(&str) -> AnyView) -> AnyView {
    let control = control(&label);
    view! { <div class="row"><h3>{label}</h3> {control}</div> }.into_any()
}
