//! Deleted runs, which stay in memory so that they can be brought back.

use leptos::prelude::*;
use rollick_core::Result;

use crate::browser::shelf::{self, Entry, Kept};
use crate::navigation::Opener;
use crate::state::Library;

/// The latest deleted run stays whatever its size, and earlier ones stay within this many bytes.
const MOST_BYTES: u64 = 256 << 20;

/// The runs are in the order of their deletion, each with its file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trash(StoredValue<Vec<(Kept, Vec<u8>)>>);
context!(Trash);

impl Trash {
    /// A run that is open stays so, and gets a new entry if it changes again.
    pub(super) async fn delete(self, kept: Kept) -> Result<()> {
        let found = shelf::open(&kept.id).await;
        shelf::remove(&kept.id).await?;
        // A run that cannot be read can still be deleted.
        if let Ok((_, label, file)) = found {
            let deleted = &mut self.0.write_value();
            let bytes = |all: &[(Kept, Vec<u8>)]| all.iter().map(|it| it.0.bytes).sum::<u64>();
            while !deleted.is_empty() && bytes(deleted) + kept.bytes > MOST_BYTES {
                deleted.remove(0);
            }
            deleted.push((Kept { label, ..kept }, file));
        }
        // There may now be room for what storage refused.
        shelf::flush().await;
        Ok(())
    }

    /// The name of the run that `restore` brings back.
    pub(super) fn latest(self) -> Option<String> {
        self.0.read_value().last().map(|(kept, _)| kept.name())
    }

    pub(super) async fn restore(self, opener: Opener, library: Library) {
        shelf::flush().await;
        let Some((kept, file)) = self.0.write_value().pop() else { return };
        let entry = match opener.open_entries().into_iter().find(|entry| entry.id() == kept.id) {
            // The run has changed since, and that newer file is in memory under the same id.
            Some(_) if !shelf::is_stored(&kept.id) => Entry::default(),
            Some(open) => open,
            None => Entry::at(kept.place()),
        };
        entry.put(kept.label, kept.name, file.into());
        library.flush().await;
    }
}
