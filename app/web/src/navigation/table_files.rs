//! The way in which a CSV file comes to one of the world's tables. A file that is refused changes nothing.

use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::experiment::tables::{Filling, Origin, TableData};
use rollick_core::spreadsheet::Decimal;
use rollick_core::{Error, Experiment, Result};
use web_sys::File;

use crate::browser::{Place, exporter, files};
use crate::places::Places;
use crate::state::{Refusal, Settings};
use crate::study::SweepForm;

/// The latest file that the user gave, and how reading it went.
#[derive(Clone, PartialEq)]
pub(crate) struct Reading {
    pub(crate) origin: Origin,
    /// These are the file's columns of numbers.
    pub(crate) headers: Vec<String>,
    pub(crate) fault: Option<Error>,
    pub(crate) is_done: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct TableFiles {
    pub(crate) reading: RwSignal<Option<Reading>>,
    /// The page has one picker, which is there whatever panels are shown.
    pub(crate) picker: NodeRef<Input>,
    /// The table that the picker was opened for, if it was for one.
    picked_for: StoredValue<Option<String>>,
    /// It is kept so that other columns can be read from it.
    file: StoredValue<Option<File>, LocalStorage>,
    /// It counts the readings. Only the latest is shown, and can change which file fills a table.
    readings: StoredValue<u32>,
    refusal: Refusal,
    places: Places,
    settings: Settings,
    sweep: SweepForm,
}
context!(TableFiles);

impl TableFiles {
    pub(crate) const ENDINGS: &str = ".csv,.tsv,.txt";

    pub(crate) fn new() -> Self {
        let (settings, reading) = (Settings::get(), RwSignal::new(None));
        let files = Self {
            reading,
            picker: NodeRef::new(),
            picked_for: StoredValue::default(),
            file: StoredValue::default(),
            readings: StoredValue::default(),
            refusal: Refusal::get(),
            places: Places::get(),
            settings,
            sweep: SweepForm::get(),
        };
        Effect::watch(move || settings.environment.track(), move |(), _, _| files.forget(), false);
        settings.on_change(move || {
            if reading.read_untracked().as_ref().is_some_and(|reading| reading.fault.is_some()) {
                files.forget();
            }
        });
        files
    }

    pub(crate) fn is_one(file: &File) -> bool {
        let name = file.name().to_lowercase();
        Self::ENDINGS.split(',').any(|ending| name.ends_with(ending))
    }

    /// Lists what the experiment, or the sweep that is set up, reads from files that the page has not been given.
    pub(crate) fn unread(self) -> Vec<Origin> {
        if self.settings.environment.read().tables.is_empty() {
            return Vec::new();
        }
        let experiment = self.settings.experiment.get();
        let (mut own, mut swept) = (experiment.unread(), self.sweep.added_to(experiment).unread());
        swept.retain(|origin| !own.contains(origin));
        own.append(&mut swept);
        own
    }

    pub(crate) fn pick(self, table: Option<String>) {
        self.picked_for.set_value(table);
        self.picker.get_untracked().iter().for_each(|picker| picker.click());
    }

    pub(crate) fn take_picked(self, file: File) {
        self.take(self.picked_for.get_value(), file);
    }

    /// Takes each file that was asked for by its name, or else the first.
    pub(crate) fn take_dropped(self, files: Vec<File>) {
        let unread = untrack(|| self.unread());
        let is_asked = |file: &File| unread.iter().any(|origin| origin.file_name() == file.name());
        let (mut taken, others): (Vec<_>, Vec<_>) = files.into_iter().partition(is_asked);
        if taken.is_empty() {
            taken.extend(others.into_iter().take(1));
        }
        taken.into_iter().for_each(|file| self.take(None, file));
    }

    /// A file that was asked for by its name is read as the experiment says. Any other fills `table`, or else a
    /// table that lacks its file, or else the first.
    fn take(self, table: Option<String>, file: File) {
        let (name, mut unread) = (file.name(), untrack(|| self.unread()));
        unread.retain(|origin| table.as_ref().is_none_or(|table| *table == origin.table));
        let first = self.settings.environment.read_untracked().tables.keys().next().cloned();
        let Some(table) = table.or(unread.first().map(|origin| origin.table.clone())).or(first)
        else {
            let error = Error::new(format!("this world has no table for `{name}` to fill"));
            return self.refusal.set(Some(error.with_help("Inventory, in the gallery, has one")));
        };
        if !untrack(|| self.places.shown()).has_stage() {
            self.places.go(Place::Play);
        }
        self.file.set_value(Some(file));
        unread.retain(|origin| origin.file_name() == name);
        match unread.first().map(|first| first.file.clone()) {
            Some(path) => {
                self.read(Vec::from_iter(unread.into_iter().filter(|it| it.file == path)), false)
            }
            None => self.read_as(Origin {
                table,
                file: name,
                columns: Vec::new(),
                decimal: Decimal::Auto,
            }),
        }
    }

    /// Reads the latest file in this way, and makes that the table's.
    pub(crate) fn read_as(self, origin: Origin) {
        self.read(vec![origin], true);
    }

    /// The table goes back to its default rows.
    pub(crate) fn clear(self, table: &str) -> Result<()> {
        self.forget();
        self.fill(
            Some(&Origin {
                table: table.into(),
                file: String::new(),
                columns: Vec::new(),
                decimal: Decimal::Auto,
            }),
            &TableData::default(),
        )
    }

    fn forget(self) {
        *self.readings.write_value() += 1;
        self.file.set_value(None);
        self.reading.set(None);
    }

    /// There must be at least one origin.
    fn read(self, origins: Vec<Origin>, sets_filling: bool) {
        let (Some(file), origin) = (self.file.get_value(), origins[0].clone()) else { return };
        *self.readings.write_value() += 1;
        let number = self.readings.get_value();
        let before =
            self.reading.get_untracked().filter(|before| before.origin.file == origin.file);
        let headers = before.map(|before| before.headers).unwrap_or_default();
        self.reading.set(Some(Reading {
            origin: origin.clone(),
            headers,
            fault: None,
            is_done: false,
        }));
        let present = self.settings.experiment.get_untracked();
        let bare =
            Experiment { teaching: Default::default(), table_data: Default::default(), ..present };
        spawn_local(async move {
            let read = async {
                exporter::rows(bare, origins, files::read_csv(&file.name(), &file).await?).await
            };
            let (headers, rows) = read.await.unwrap_or_else(|error| (Vec::new(), Err(error)));
            if self.readings.get_value() == number {
                let fault =
                    rows.and_then(|rows| self.fill(sets_filling.then_some(&origin), &rows)).err();
                self.reading.set(Some(Reading { origin, headers, fault, is_done: true }));
            } else if let (Ok(rows), false) = (rows, sets_filling) {
                // A sweep needs each of its files. One that cannot serve is still asked for.
                self.fill(None, &rows).ok();
            }
        });
    }

    /// Rows that nothing reads any longer are dropped, since every edit sends all that are held to the engine.
    fn fill(self, origin: Option<&Origin>, rows: &TableData) -> Result<()> {
        let swept = untrack(|| self.sweep.added_to(self.settings.experiment.get()));
        self.settings.teach(|mut wanted| {
            if let Some(Origin { table, file, columns, decimal }) = origin.cloned()
                && let Some(filling) = wanted.env.tables.get_mut(&table)
            {
                *filling = Filling { file, columns, decimal, ..*filling };
            }
            wanted.table_data = wanted.table_data.with(rows);
            let swept = Experiment { sweep: swept.sweep, presets: swept.presets, ..wanted.clone() };
            wanted.table_data = swept.used_table_data().with(&wanted.used_table_data());
            Ok(wanted)
        })
    }
}
