//! A file or a folder that one process at a time replaces, and only as a whole.
//!
//! Its writer locks `.NAME.rollick-lock` beside it, and prepares each version as `.NAME.rollick-new`.
//! The system frees the lock of a writer that is killed, and the next writer in that folder clears
//! away what it left.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::Duration;

use same_file::Handle;

const LOCK: &str = ".rollick-lock";
const NEW: &str = ".rollick-new";
/// A folder waits under this name while its successor moves in.
const OLD: &str = ".rollick-old";
/// A neighbour that is clearing away holds a lock for a moment, which is no reason to give up.
const TRIES: u32 = 10;
const PAUSE: Duration = Duration::from_millis(30);

pub struct Target {
    path: PathBuf,
    /// The mutex is held during a write.
    lock: Mutex<File>,
}

/// Whatever happens, the file is either as it was or wholly new.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Target::claim(path)?.write(bytes)
}

impl Target {
    /// Fails with `ResourceBusy` while another writer has it. A symbolic link is followed.
    pub fn claim(path: &Path) -> io::Result<Self> {
        let path = followed(path);
        let written = path.as_os_str().as_encoded_bytes();
        if !path.file_name().is_some_and(|name| written.ends_with(name.as_encoded_bytes())) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "that is the name of a folder"));
        }
        for _ in 0..TRIES {
            if let Some(target) = Self::try_claim(&path)? {
                target.clear_neighbours();
                return Ok(target);
            }
            sleep(PAUSE);
        }
        Err(io::Error::new(ErrorKind::ResourceBusy, "another Rollick command is writing it"))
    }

    fn try_claim(path: &Path) -> io::Result<Option<Self>> {
        let name = beside(path, LOCK);
        let lock =
            File::options().read(true).write(true).create(true).truncate(false).open(&name)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            // Some clusters' file systems have no locks, and runs must still be saved there.
            Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => {
                return Err(error);
            }
            _ => {}
        }
        // The last writer may have removed the file between its opening and its locking.
        if Handle::from_path(&name).ok() != Some(Handle::from_file(lock.try_clone()?)?) {
            return Ok(None);
        }
        let target = Self { path: path.into(), lock: lock.into() };
        target.tidy();
        Ok(Some(target))
    }

    /// Claiming and dropping a dead writer's target clears it.
    fn clear_neighbours(&self) {
        for entry in fs::read_dir(self.folder()).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let owner = name.to_str().and_then(|name| name.strip_prefix('.')?.strip_suffix(LOCK));
            let is_free = || {
                let lock = File::options().write(true).open(entry.path());
                lock.is_ok_and(|lock| lock.try_lock().is_ok())
            };
            if let Some(owner) = owner.filter(|_| is_free()) {
                drop(Self::try_claim(&self.path.with_file_name(owner)));
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The new file keeps the old one's permissions.
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        self.replace_with(|new| {
            let mut file = File::create_new(new)?;
            if let Ok(old) = self.path.metadata() {
                file.set_permissions(old.permissions())?;
            }
            file.write_all(bytes)?;
            file.sync_all()
        })
    }

    /// Makes it a folder of just these files, each given with its path within.
    pub fn write_folder(&self, files: &[(String, Vec<u8>)]) -> io::Result<()> {
        self.replace_with(|new| {
            fs::create_dir(new)?;
            for (name, bytes) in files {
                let path = new.join(name);
                fs::create_dir_all(path.parent().unwrap_or(new))?;
                fs::write(path, bytes)?;
            }
            // A rename cannot replace a folder that holds anything.
            match self.path.exists() {
                true => fs::rename(&self.path, beside(&self.path, OLD)),
                false => Ok(()),
            }
        })
    }

    fn replace_with(&self, prepare: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        let (_turn, new) = (self.turn(), beside(&self.path, NEW));
        let moved = prepare(&new).and_then(|()| fs::rename(&new, &self.path));
        self.tidy();
        moved?;
        // The rename outlasts a power cut only once the folder is on disk. Windows cannot open one.
        if cfg!(unix) { File::open(self.folder())?.sync_all() } else { Ok(()) }
    }

    /// Gives it up, for a process that is about to end without dropping it. No later write begins.
    pub fn abandon(&self) {
        std::mem::forget(self.turn());
        drop(fs::remove_file(beside(&self.path, LOCK)));
    }

    /// Undoes a write that did not end. What cannot be removed now is tried again by the next.
    fn tidy(&self) {
        let [new, old] = [NEW, OLD].map(|ending| beside(&self.path, ending));
        drop(fs::remove_file(&new).or_else(|_| fs::remove_dir_all(&new)));
        drop(match self.path.exists() {
            true => fs::remove_dir_all(old),
            false => fs::rename(old, &self.path),
        });
    }

    fn turn(&self) -> MutexGuard<'_, File> {
        self.lock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        drop(fs::remove_file(beside(&self.path, LOCK)));
    }
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([path.file_name().unwrap_or_default(), ending.as_ref()]);
    path.with_file_name(name)
}

/// Where a write lands, also through a link to a file that is still to be made.
fn followed(path: &Path) -> PathBuf {
    let link = || Some(path.parent()?.join(path.read_link().ok()?));
    path.canonicalize().ok().or_else(link).unwrap_or(path.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<OsString> {
        let mut names: Vec<_> =
            fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        names
    }

    #[test]
    fn a_second_writer_is_refused_until_the_first_is_done() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let first = Target::claim(&path).unwrap();
        first.write(b"first").unwrap();
        replace(&folder.path().join("b"), b"a neighbour").unwrap();
        assert_eq!(replace(&path, b"second").unwrap_err().kind(), ErrorKind::ResourceBusy);
        assert_eq!(fs::read(&path).unwrap(), b"first");
        drop(first);
        replace(&path, b"second").unwrap();
        assert_eq!(names(folder.path()), ["a", "b"]);
    }

    #[test]
    fn the_next_writer_undoes_what_killed_ones_left() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::create_dir(at(".logs.rollick-old")).unwrap();
        fs::create_dir(at(".logs.rollick-new")).unwrap();
        for name in [
            ".a.backup",
            ".a.rollick-lock",
            ".a.rollick-new",
            ".logs.rollick-lock",
            ".logs.rollick-old/earlier",
        ] {
            fs::write(at(name), "").unwrap();
        }
        replace(&at("b"), b"").unwrap();
        assert_eq!(names(folder.path()), [".a.backup", "b", "logs"]);
        assert_eq!(names(&at("logs")), ["earlier"]);
    }

    #[test]
    fn a_folder_that_cannot_be_written_stays_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let target = Target::claim(&folder.path().join("logs")).unwrap();
        target.write_folder(&[("earlier".into(), vec![1])]).unwrap();
        target.write_folder(&[("x".into(), vec![2]), ("x/y".into(), vec![3])]).unwrap_err();
        assert_eq!(names(target.path()), ["earlier"]);
        drop(target);
        assert_eq!(names(folder.path()), ["logs"]);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_to_a_file_that_is_still_to_be_made_is_followed() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("file", &link).unwrap();
        let first = Target::claim(&file).unwrap();
        assert_eq!(replace(&link, b"second").unwrap_err().kind(), ErrorKind::ResourceBusy);
        drop(first);
        replace(&link, b"third").unwrap();
        assert_eq!(std::fs::read(file).unwrap(), b"third");
    }
}
