//! The kept runs, for those who must hear when they change.

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::{Error, Result};

use crate::browser::files;
use crate::browser::shelf::{self, Entry, Kept, Label};

#[derive(Clone, Copy)]
pub(crate) struct Library {
    /// The runs that storage has refused and the user has not downloaded, newest first, with the causes.
    pub(crate) unsaved: ReadSignal<Vec<(Kept, Error)>>,
    /// Its readers hear when the kept runs change, or which of them is open.
    pub(crate) changed: Trigger,
    set_unsaved: WriteSignal<Vec<(Kept, Error)>>,
}
context!(Library);

impl Library {
    pub(super) fn new() -> Self {
        let (unsaved, set_unsaved) = signal(Vec::new());
        Self { unsaved, set_unsaved, changed: Trigger::new() }
    }

    /// The kept runs, newest first. They are kept up to date for as long as the calling component lasts.
    pub(crate) fn list(self, on_error: impl Fn(Error) + Copy + 'static) -> ReadSignal<Vec<Kept>> {
        let (all, set_all) = signal(Vec::new());
        Effect::new(move || {
            self.changed.track();
            spawn_local(async move {
                shelf::settled().await.map_or_else(on_error, |listed| drop(set_all.try_set(listed)))
            });
        });
        all
    }

    /// Keeps the latest file of a run, a sweep or a search.
    pub(crate) fn put(self, entry: &Entry, label: Label, file: Rc<Vec<u8>>) {
        entry.put(label, None, file);
        entry.note_open();
        spawn_local(self.flush());
    }

    pub(crate) async fn flush(self) {
        shelf::flush().await;
        self.refresh();
    }

    /// Call this after any change of the shelf.
    pub(crate) fn refresh(self) {
        self.set_unsaved.set(shelf::at_risk());
        self.changed.notify();
    }

    pub(crate) async fn download(self, id: &str, name: &str, file: &[u8]) -> Result<()> {
        if files::download(name, ".rollick", file).await? {
            shelf::note_downloaded(id);
            self.refresh();
        }
        Ok(())
    }

    pub(crate) async fn download_kept(self, kept: &Kept) -> Result<()> {
        self.download(&kept.id, &kept.name(), &shelf::read(&kept.id).await?).await
    }
}
