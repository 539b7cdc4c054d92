//! The results of the user's sweep and its run file, both of which outlast a search in the engine.

use std::rc::Rc;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::client::{Client, Report};
use rollick_core::{Error, Experiment, Result};

use super::Results;
use crate::browser::exporter;
use crate::browser::shelf::{Entry, Kept, Label};
use crate::reactive::Throttle;
use crate::state::{Embed, Library};

const REDRAW: Duration = Duration::from_millis(250);

#[derive(Default)]
struct Archive {
    file: Option<Rc<Vec<u8>>>,
    entry: Entry,
    /// The steps of the file on the shelf. They are unknown until a sweep that came from there has saved.
    saved_steps: Option<u64>,
}

#[derive(Clone, Copy)]
pub(in crate::study) struct Sweep {
    /// Its readers hear of new scores a few times a second, however fast they come.
    pub(in crate::study) results: ReadSignal<Option<Results>>,
    set_results: WriteSignal<Option<Results>>,
    redraw: Throttle,
    is_comparing: StoredValue<bool>,
    archive: StoredValue<Archive, LocalStorage>,
    fault: RwSignal<Option<Error>>,
    embed: Embed,
    library: Library,
}

impl Sweep {
    pub(super) fn new(fault: RwSignal<Option<Error>>) -> Self {
        let ((results, set_results), (embed, library)) =
            (signal(None), (Embed::get(), Library::get()));
        let (redraw, is_comparing, archive) = Default::default();
        Self { results, set_results, redraw, is_comparing, archive, fault, embed, library }
    }

    pub(super) fn entry(self) -> Entry {
        self.archive.read_value().entry.clone()
    }

    pub(super) fn file(self) -> Option<Rc<Vec<u8>>> {
        self.archive.read_value().file.clone()
    }

    /// Whether the results hold this run or sweep of the shelf already.
    pub(in crate::study) fn holds(self, kept: &Kept) -> bool {
        self.results.read().as_ref().is_some_and(|results| {
            results.has_weights(&kept.label.weights_sha256) || kept.id == self.entry().id()
        })
    }

    /// Downloads the sweep as it was last kept.
    pub(in crate::study) async fn download(self) -> Result<()> {
        let file = self.file().ok_or_else(|| Error::new("no run has been kept yet"))?;
        let (entry, title) =
            (self.entry(), |it: &Results| format!("{} sweep", it.experiment.title()));
        let name = entry.name().await.or_else(|| self.results.read_untracked().as_ref().map(title));
        self.library.download(&entry.id(), &name.unwrap_or_default(), &file).await
    }

    /// Begins the results of the sweep that the client has opened, from this entry of the shelf if from any.
    pub(super) fn begin(self, client: &Client, entry: Option<Entry>) {
        let revision = self.results.read_untracked().as_ref().map_or(0, |last| last.revision + 1);
        let begin =
            |sweep: &Experiment| Results::new(sweep.clone(), client.is_finished(), revision);
        self.set_results.set(client.experiment().map(begin));
        let saved_steps = entry.is_none().then_some(0);
        self.archive.set_value(Archive {
            file: None,
            entry: entry.unwrap_or_default(),
            saved_steps,
        });
    }

    pub(super) fn receive(self, report: Report, is_finished: bool) {
        match report {
            Report::Progress { steps, total, .. } => self.note(|it| it.steps = [steps, total]),
            Report::Scores { scores, .. } => self.note(|results| results.add_scores(&scores)),
            Report::Results(kept) => {
                self.note(|results| results.add_kept(kept));
                self.compare();
            }
            Report::Ended => {
                self.set_results.write().iter_mut().for_each(|it| it.is_finished = is_finished)
            }
            Report::Saved { label, file, .. } => self.keep(label, file.into_vec().into()),
            _ => {}
        }
    }

    fn note(self, change: impl FnOnce(&mut Results)) {
        self.set_results.write_untracked().as_mut().map(change);
        self.redraw.notify(self.set_results, REDRAW);
    }

    /// One comparison is made at a time, and another follows if more results have come meanwhile.
    fn compare(self) {
        let results = self.results.read_untracked();
        let Some(results) = results.as_ref() else { return };
        let (revision, entry) = (results.revision, results.entry(&results.entrants()));
        if entry.results.is_empty() || std::mem::replace(&mut self.is_comparing.write_value(), true)
        {
            return;
        }
        spawn_local(async move {
            let comparison = exporter::compare(vec![entry], Vec::new()).await;
            self.is_comparing.set_value(false);
            let latest = self.results.read_untracked().as_ref().map(|now| now.revision);
            match comparison {
                _ if latest != Some(revision) => self.compare(),
                Ok(comparison) => self.note(|results| results.add_comparison(comparison)),
                Err(error) => self.fault.set(Some(error)),
            }
        });
    }

    fn keep(self, label: Label, file: Rc<Vec<u8>>) {
        let mut archive = self.archive.write_value();
        archive.file = Some(file.clone());
        let is_new = archive.saved_steps.replace(label.steps).is_some_and(|it| it != label.steps);
        if is_new && !self.embed.is_on() {
            self.library.put(&archive.entry, label, file);
        }
    }
}
