//! The way in which a CSV file becomes a log. Nothing changes until the user starts from it.

use futures::future::{AbortHandle, abortable};
use leptos::html::{Dialog, Input};
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::dataset::Preview;
use rollick_core::experiment::Data;
use rollick_core::message::Prospect;
use rollick_core::{Error, Experiment, Result};
use web_sys::{Blob, File};

use crate::browser::{exporter, files, log_store};
use crate::navigation::{Opener, TableFiles};
use crate::state::{Logs, Refusal, Settings};
use crate::ui::dialog;

/// A file's headers are looked for within this many bytes.
const HEAD_BYTES: i32 = 1 << 16;

/// The file that the dialog shows.
#[derive(Clone)]
pub(super) struct Given {
    file: Blob,
    /// These are the settings before any of the choices.
    pub(super) data: Data,
    choices: Vec<(String, String)>,
}

#[derive(Clone, Copy)]
pub(crate) struct LogFiles {
    pub(super) picker: NodeRef<Input>,
    pub(super) dialog: NodeRef<Dialog>,
    pub(super) given: StoredValue<Option<Given>, LocalStorage>,
    /// It stays as it was first read, so that no choice rebuilds the menus.
    pub(super) preview: RwSignal<Option<Preview>>,
    /// There is none while the file is being read.
    pub(super) prospect: RwSignal<Option<Result<Prospect>>>,
    /// Why the file is not the log that was asked for.
    pub(super) mismatch: RwSignal<Option<Error>>,
    reading: StoredValue<Option<AbortHandle>>,
    refusal: Refusal,
    settings: Settings,
    logs: Logs,
    opener: Opener,
    tables: TableFiles,
}
context!(LogFiles);

impl LogFiles {
    pub(crate) fn new() -> Self {
        let (picker, dialog, given, preview, prospect, mismatch, reading) = Default::default();
        Self {
            picker,
            dialog,
            given,
            preview,
            prospect,
            mismatch,
            reading,
            refusal: Refusal::get(),
            settings: Settings::get(),
            logs: Logs::get(),
            opener: Opener::get(),
            tables: TableFiles::get(),
        }
    }

    pub(crate) fn pick(self) {
        self.picker.get_untracked().iter().for_each(|picker| picker.click());
    }

    /// In a world that has tables, a file fills one, unless it was asked for as a log or has a log's headers.
    pub(crate) fn take_dropped(self, mut dropped: Vec<File>) {
        let missing = self.logs.missing.get_untracked();
        let is_asked =
            |file: &File| missing.as_ref().is_some_and(|it| it.file_name() == file.name());
        let has_tables = !self.settings.environment.read_untracked().tables.is_empty();
        if let Some(at) = dropped.iter().position(is_asked).or((!has_tables).then_some(0)) {
            self.take(dropped.remove(at));
            if has_tables {
                self.tables.take_dropped(dropped);
            }
            return;
        }
        let unread = untrack(|| self.tables.unread());
        spawn_local(async move {
            let is_table = |file: &File| unread.iter().any(|it| it.file_name() == file.name());
            match !dropped.iter().any(is_table) && self.has_headers_of_log(&dropped[0]).await {
                true => self.take(dropped.remove(0)),
                false => self.tables.take_dropped(dropped),
            }
        });
    }

    async fn has_headers_of_log(self, file: &File) -> bool {
        let file = file.slice_with_i32_and_i32(0, HEAD_BYTES).expect("a blob can be sliced");
        let read = self.examine(Given { file, data: Data::default(), choices: Vec::new() }).await;
        let keys = read.map(|(preview, _)| preview.keys).unwrap_or_default();
        ["observations", "actions"].iter().all(|wanted| keys.iter().any(|key| key == wanted))
    }

    /// The log that is missing needs no dialog.
    pub(crate) fn take(self, file: File) {
        let (name, missing) = (file.name(), self.logs.missing.get_untracked());
        let known =
            missing.clone().unwrap_or(self.settings.experiment.read_untracked().data.clone());
        let known = Some(known).filter(|known| known.file_name() == name).unwrap_or_default();
        spawn_local(async move {
            let mismatch = self.logs.give(&name, &file).await.err();
            if missing.is_none() || mismatch.is_some() {
                self.show(file.into(), Data { file: name, ..known }, mismatch);
            }
        });
    }

    /// Shows the open experiment's log again, for it to be read in another way.
    pub(crate) fn reopen(self) {
        let data = self.settings.experiment.read_untracked().data.clone();
        spawn_local(async move {
            match log_store::read(&data.sha256).await {
                Some(file) => self.show(file, Data { file: data.file_name().into(), ..data }, None),
                None => self.pick(),
            }
        });
    }

    fn show(self, file: Blob, data: Data, mismatch: Option<Error>) {
        self.given.set_value(Some(Given { file, data, choices: Vec::new() }));
        self.mismatch.set(mismatch);
        self.preview.set(None);
        self.read();
        // It may be open already, with another file.
        if self.dialog.get_untracked().is_some_and(|dialog| !dialog.open()) {
            dialog::open(self.dialog);
        }
    }

    /// `name` is a column's place, or else a key of `[data]`.
    pub(super) fn choose(self, name: String, value: String) {
        self.given
            .write_value()
            .iter_mut()
            .for_each(|it| it.choices.push((name.clone(), value.clone())));
        self.read();
    }

    fn read(self) {
        let Some(given) = self.given.get_value() else { return };
        self.prospect.set(None);
        let (reading, handle) = abortable(async move {
            let prospect = self.examine(given).await.and_then(|(preview, prospect)| {
                if self.preview.read_untracked().is_none() {
                    self.preview.set(Some(preview));
                }
                prospect
            });
            self.prospect.set(Some(prospect));
        });
        self.reading.write_value().replace(handle).inspect(|earlier| earlier.abort());
        spawn_local(async move { _ = reading.await });
    }

    async fn examine(self, given: Given) -> Result<(Preview, Result<Prospect>)> {
        let csv = files::read_log(&given.data.file, &given.file).await?;
        let (teaching, table_data) = Default::default();
        let open = Experiment { teaching, table_data, ..self.settings.experiment.get_untracked() };
        exporter::columns(open, given.data, given.choices, csv).await
    }

    /// Opens the experiment that has this place in the prospect. It then finds its log as any other does.
    pub(super) fn start(self, place: usize) {
        let Some(Ok(prospect)) = self.prospect.get_untracked() else { return };
        let Some(Given { file, .. }) = self.given.write_value().take() else { return };
        dialog::close(self.dialog);
        log_store::remember(&prospect.sha256, &file);
        let text = prospect.experiments[place].clone();
        match text.and_then(|text| Experiment::parse_saved(&text, &[], None)) {
            Ok(mut experiment) => {
                if !experiment.environment().logged {
                    experiment.table_data =
                        self.settings.experiment.read_untracked().used_table_data();
                }
                self.opener.open(experiment);
            }
            Err(error) => self.refusal.set(Some(error)),
        }
    }
}
