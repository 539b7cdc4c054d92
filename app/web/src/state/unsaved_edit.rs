//! The engine saves nothing while an edit compiles. So that a reload does not lose that edit, each tab
//! remembers a run's settings as they were saved and as they are wanted, until the two are the same.

use rollick_core::Experiment;

use crate::browser::WebStorage;
use crate::browser::shelf::Entry;

/// TOML never has this character.
const SEPARATOR: char = '\0';

pub(super) struct UnsavedEdit {
    key: String,
}

impl UnsavedEdit {
    pub(super) fn of(entry: &Entry) -> Self {
        Self { key: format!("rollick.edit.{}", entry.id()) }
    }

    /// `present` counts as saved, unless an earlier edit is still waiting.
    pub(super) fn note(&self, present: &Experiment, wanted: &Experiment) {
        let saved = self.read().map_or_else(|| present.to_toml(), |[saved, _]| saved);
        self.write(&saved, &wanted.to_toml());
    }

    /// Storage now has a file with these settings.
    pub(super) fn note_saved(&self, saved: &str) {
        self.read().into_iter().for_each(|[_, wanted]| self.write(saved, &wanted));
    }

    /// The settings before and after it.
    pub(super) fn take(&self) -> Option<(Experiment, Experiment)> {
        let [saved, wanted] = self.read()?.map(|text| Experiment::parse("edit", &text, &[]).ok());
        self.forget();
        saved.zip(wanted)
    }

    pub(super) fn forget(&self) {
        WebStorage::Session.remove(&self.key);
    }

    fn read(&self) -> Option<[String; 2]> {
        let both: String = WebStorage::Session.read(&self.key)?;
        both.split_once(SEPARATOR).map(|(saved, wanted)| [saved.into(), wanted.into()])
    }

    fn write(&self, saved: &str, wanted: &str) {
        match saved == wanted {
            true => self.forget(),
            false => WebStorage::Session.write(&self.key, &format!("{saved}{SEPARATOR}{wanted}")),
        }
    }
}
