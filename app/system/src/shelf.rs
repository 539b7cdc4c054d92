//! The kept runs, in a folder: `ID.rollick`, and beside it `ID.json` with what the list shows.
//! It keeps to the same rules as the page's `js/shelf.ts`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rollick_core::run_file::file_stem;
use rollick_core::shelf::{Kept, Label, Place};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::replace;

/// The one that `ROLLICK_DATA` names, or else `rollick` in the user's own.
pub fn data_folder() -> Option<PathBuf> {
    let named = std::env::var_os("ROLLICK_DATA").filter(|name| !name.is_empty());
    named.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("rollick")))
}

pub struct Shelf {
    folder: PathBuf,
}

/// What all automatic copies together may take.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub copies: usize,
    pub bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct Record {
    #[serde(flatten)]
    kept: Kept,
    /// The command made it unasked, and nobody has named it or trained it on since.
    #[serde(default)]
    automatic: bool,
}

impl Shelf {
    pub fn new(data_folder: &Path) -> Self {
        Self { folder: data_folder.join("runs") }
    }

    /// A run whose file was removed by hand is left out.
    pub fn list(&self) -> io::Result<Vec<Kept>> {
        let _turn = self.turn()?;
        Ok(self.records()?.into_iter().map(|record| record.kept).collect())
    }

    pub fn run_file(&self, id: &str) -> io::Result<PathBuf> {
        self.path(id, "rollick")
    }

    pub fn read(&self, id: &str) -> io::Result<Vec<u8>> {
        fs::read(self.run_file(id)?)
    }

    /// It goes to a new place, if `place` has been written or deleted since.
    pub fn write(&self, place: Option<Place>, label: Label, file: &[u8]) -> io::Result<Place> {
        let _turn = self.turn()?;
        self.store(place, label, file, false)
    }

    /// Writes an automatic copy, and removes the oldest others until all are within the allowance.
    pub fn write_automatic(
        &self,
        place: Option<Place>,
        label: Label,
        file: &[u8],
        allowance: Allowance,
    ) -> io::Result<Place> {
        let _turn = self.turn()?;
        let place = self.store(place, label, file, true)?;
        let mut others = self.records()?;
        others.retain(|other| other.kept.id != place.id && self.is_disposable(other));
        others.sort_by(|a, b| b.kept.saved_at.total_cmp(&a.kept.saved_at));
        let mut bytes = file.len() as u64;
        for (copies, Record { kept, .. }) in (2..).zip(others) {
            bytes += kept.bytes;
            if copies > allowance.copies || bytes > allowance.bytes {
                // The new copy is safe, and the next write tries this again.
                drop(self.delete(&kept.id));
            }
        }
        Ok(place)
    }

    pub fn rename(&self, id: &str, name: String) -> io::Result<()> {
        let _turn = self.turn()?;
        self.find(id).map_or(Ok(()), |Record { kept, .. }| {
            self.describe(&Record { kept: Kept { name: Some(name), ..kept }, automatic: false })
        })
    }

    pub fn remove(&self, id: &str) -> io::Result<()> {
        let _turn = self.turn()?;
        self.delete(id)
    }

    fn store(
        &self,
        place: Option<Place>,
        label: Label,
        file: &[u8],
        automatic: bool,
    ) -> io::Result<Place> {
        let found = place
            .and_then(|place| self.find(&place.id).filter(|found| found.kept.place() == place));
        let (id, revision, name) = match found {
            Some(Record { kept, .. }) => (kept.id, kept.revision + 1, kept.name),
            None => (
                format!("{}-{:08x}", file_stem(&label.title), Uuid::new_v4().as_fields().0),
                1,
                None,
            ),
        };
        replace(&self.run_file(&id)?, file)?;
        let saved_at = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as f64;
        let record = Record {
            automatic: automatic && name.is_none(),
            kept: Kept { id, revision, label, name, bytes: file.len() as u64, saved_at },
        };
        self.describe(&record)?;
        Ok(record.kept.place())
    }

    /// A copy that has changed since its record was written is one that `--out` has named.
    fn is_disposable(&self, Record { kept, automatic }: &Record) -> bool {
        let is_unchanged = || {
            let file = self.run_file(&kept.id)?.metadata()?;
            let record = self.path(&kept.id, "json")?.metadata()?;
            io::Result::Ok(file.len() == kept.bytes && file.modified()? <= record.modified()?)
        };
        *automatic && is_unchanged().unwrap_or(false)
    }

    fn delete(&self, id: &str) -> io::Result<()> {
        ["rollick", "json"].iter().try_for_each(|ending| fs::remove_file(self.path(id, ending)?))
    }

    fn records(&self) -> io::Result<Vec<Record>> {
        let files = fs::read_dir(&self.folder)?.flatten();
        Ok(files
            .filter_map(|file| self.find(file.file_name().to_str()?.strip_suffix(".rollick")?))
            .collect())
    }

    fn find(&self, id: &str) -> Option<Record> {
        let bytes = fs::read(self.path(id, "json").ok()?).ok()?;
        let mut record: Record = serde_json::from_slice(&bytes).ok()?;
        record.kept.id = id.into();
        Some(record)
    }

    fn describe(&self, record: &Record) -> io::Result<()> {
        replace(&self.path(&record.kept.id, "json")?, &serde_json::to_vec(record)?)
    }

    fn path(&self, id: &str, ending: &str) -> io::Result<PathBuf> {
        let name = format!("{id}.{ending}");
        match Path::new(&name).file_name() == Some(name.as_ref()) {
            true => Ok(self.folder.join(&name)),
            false => Err(io::Error::other("that is not the name of a run")),
        }
    }

    /// Other windows and commands wait until it is dropped.
    fn turn(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::create(self.folder.join(".lock"))?;
        lock.lock()?;
        Ok(lock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label(steps: u64) -> Label {
        Label {
            title: "../My run".into(),
            fragment: String::new(),
            steps,
            score: None,
            weights_sha256: String::new(),
            search: None,
        }
    }

    #[test]
    fn two_windows_never_replace_each_others_training() {
        let folder = tempfile::tempdir().unwrap();
        let shelf = Shelf::new(folder.path());
        let shared = shelf.write(None, label(1), b"start").unwrap();
        shelf.rename(&shared.id, "Mine".into()).unwrap();
        let first = shelf.write(Some(shared.clone()), label(2), b"first").unwrap();
        let second = shelf.write(Some(shared.clone()), label(3), b"second").unwrap();

        assert!(first.id == shared.id && first.id.starts_with("my-run-"));
        assert_eq!(
            [shelf.read(&first.id).unwrap(), shelf.read(&second.id).unwrap()],
            [&b"first"[..], b"second"]
        );
        shelf.remove(&second.id).unwrap();
        let left: Vec<_> =
            shelf.list().unwrap().iter().map(|kept| (kept.name(), kept.label.steps)).collect();
        assert_eq!(left, [("Mine".into(), 2)]);
    }

    #[test]
    fn an_id_reaches_nothing_outside_the_folder() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("other.rollick"), "").unwrap();
        let shelf = Shelf::new(folder.path());
        assert!(shelf.remove("../other").is_err() && shelf.read("../other").is_err());
        assert!(folder.path().join("other.rollick").exists());
    }

    #[test]
    fn only_the_oldest_untouched_automatic_copies_make_room() {
        let folder = tempfile::tempdir().unwrap();
        let shelf = Shelf::new(folder.path());
        let copy = |steps: u64, bytes: usize| {
            let allowance = Allowance { copies: 3, bytes: 100 };
            let place = shelf.write_automatic(None, label(steps), &vec![0; bytes], allowance);
            let mut record = shelf.find(&place.unwrap().id).unwrap();
            // Writes may fall within one millisecond, so the order is not left to the clock.
            record.kept.saved_at = steps as f64;
            shelf.describe(&record).unwrap();
            record.kept.id
        };
        let left = || {
            let mut steps: Vec<_> =
                shelf.list().unwrap().iter().map(|kept| kept.label.steps).collect();
            steps.sort();
            steps
        };
        shelf.write(None, label(0), &[0; 500]).unwrap();
        shelf.rename(&copy(1, 10), "Mine".into()).unwrap();
        replace(&shelf.run_file(&copy(2, 10)).unwrap(), b"trained further").unwrap();
        (3..7).for_each(|steps| drop(copy(steps, 10)));
        assert_eq!(left(), [0, 1, 2, 4, 5, 6]);
        copy(7, 85);
        assert_eq!(left(), [0, 1, 2, 6, 7]);
        copy(8, 101);
        assert_eq!(left(), [0, 1, 2, 8]);
    }

    #[test]
    fn a_released_record_is_listed_and_never_makes_room() {
        let folder = tempfile::tempdir().unwrap();
        let shelf = Shelf::new(folder.path());
        let record = r#"{"id":"a","revision":2,"name":null,"bytes":3,"saved_at":1.0,"label":
            {"title":"Old","fragment":"","steps":7,"score":1.5,"weights_sha256":"ab"}}"#;
        fs::create_dir(&shelf.folder).unwrap();
        fs::write(shelf.folder.join("a.rollick"), "run").unwrap();
        fs::write(shelf.folder.join("a.json"), record).unwrap();
        shelf.write_automatic(None, label(1), b"new", Allowance { copies: 1, bytes: 1 }).unwrap();
        let is_old = |kept: &Kept| kept.name() == "Old" && kept.label.score == Some(1.5);
        assert!(shelf.list().unwrap().iter().any(is_old));
    }
}
