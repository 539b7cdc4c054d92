//! The kept runs, in a folder: `ID.rollick`, and beside it `ID.json` with what the list shows.
//! It keeps to the same rules as the page's `js/shelf.ts`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;
use rollick_core::run_file::file_stem;
use rollick_core::shelf::{Kept, Label, Place};
use uuid::Uuid;

use crate::Result;

pub(crate) struct Shelf {
    pub(crate) folder: PathBuf,
}

impl Shelf {
    /// A run whose file was removed by hand is left out.
    pub(crate) fn list(&self) -> Result<Vec<Kept>> {
        let _turn = self.turn()?;
        let files = fs::read_dir(&self.folder)?.flatten();
        Ok(files
            .filter_map(|file| self.find(file.file_name().to_str()?.strip_suffix(".rollick")?))
            .collect())
    }

    pub(crate) fn read(&self, id: &str) -> Result<Vec<u8>> {
        Ok(fs::read(self.path(id, "rollick")?)?)
    }

    /// To a new place, if `place` has been written or deleted since.
    pub(crate) fn write(&self, place: Option<Place>, label: Label, file: &[u8]) -> Result<Place> {
        let _turn = self.turn()?;
        let found =
            place.and_then(|place| self.find(&place.id).filter(|kept| kept.place() == place));
        let (id, revision, name) = match found {
            Some(kept) => (kept.id, kept.revision + 1, kept.name),
            None => (
                format!("{}-{:08x}", file_stem(&label.title), Uuid::new_v4().as_fields().0),
                1,
                None,
            ),
        };
        replace(&self.path(&id, "rollick")?, file)?;
        let saved_at = SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as f64;
        let kept = Kept { id, revision, label, name, bytes: file.len() as u64, saved_at };
        self.describe(&kept)?;
        Ok(kept.place())
    }

    pub(crate) fn rename(&self, id: &str, name: String) -> Result<()> {
        let _turn = self.turn()?;
        self.find(id).map_or(Ok(()), |kept| self.describe(&Kept { name: Some(name), ..kept }))
    }

    pub(crate) fn remove(&self, id: &str) -> Result<()> {
        let _turn = self.turn()?;
        ["rollick", "json"]
            .iter()
            .try_for_each(|ending| Ok(fs::remove_file(self.path(id, ending)?)?))
    }

    fn find(&self, id: &str) -> Option<Kept> {
        let kept = serde_json::from_slice(&fs::read(self.path(id, "json").ok()?).ok()?).ok()?;
        Some(Kept { id: id.into(), ..kept })
    }

    fn describe(&self, kept: &Kept) -> Result<()> {
        Ok(replace(&self.path(&kept.id, "json")?, &serde_json::to_vec(kept)?)?)
    }

    fn path(&self, id: &str, ending: &str) -> Result<PathBuf> {
        let name = format!("{id}.{ending}");
        let is_plain = Path::new(&name).file_name() == Some(name.as_ref());
        Ok(is_plain.then(|| self.folder.join(&name)).ok_or("that is not the name of a run")?)
    }

    /// Other windows wait until it is dropped.
    fn turn(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::create(self.folder.join(".lock"))?;
        lock.lock()?;
        Ok(lock)
    }
}

/// Whatever happens, the file is either as it was or wholly new.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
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
        }
    }

    #[test]
    fn two_windows_never_replace_each_others_training() {
        let folder = tempfile::tempdir().unwrap();
        let shelf = Shelf { folder: folder.path().join("runs") };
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
        let shelf = Shelf { folder: folder.path().join("runs") };
        assert!(shelf.remove("../other").is_err() && shelf.read("../other").is_err());
        assert!(folder.path().join("other.rollick").exists());
    }
}
