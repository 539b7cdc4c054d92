//! A path that a command writes. No other command can write it meanwhile.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rollick_core::Error;
use rollick_core::run_file::SweepFile;
use rollick_system::Target;

use crate::source::read_run_file;
use crate::{Problem, Result, interrupt};

pub(crate) struct Destination {
    /// Messages give the path as the user wrote it.
    pub(crate) name: PathBuf,
    target: Arc<Target>,
}

impl Destination {
    pub(crate) fn file(path: &Path) -> Result<Self> {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            let message = format!("`{}` is a folder or a device, not a file", path.display());
            return Err(Error::new(message).with_help("name a file").into());
        }
        Self::claim(path)
    }

    /// The folders above it are made if they are missing.
    pub(crate) fn folder(path: &Path) -> Result<Self> {
        // A slash at the end is right for a folder, but no part of its name.
        let path = path.components().as_path();
        std::fs::create_dir_all(path.parent().unwrap_or(path))
            .map_err(|error| Problem::Write(path.into(), error))?;
        Self::claim(path)
    }

    fn claim(path: &Path) -> Result<Self> {
        let target = Arc::new(Target::claim(path).map_err(|error| {
            let help = match error.kind() {
                ErrorKind::ResourceBusy => "wait for that to end, or choose another name",
                ErrorKind::IsADirectory => "add a file's name",
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied => {
                    "choose a folder that exists, and that you may write to"
                }
                _ => return Problem::Write(path.into(), error),
            };
            Error::new(format!("cannot write `{}`: {error}", path.display())).with_help(help).into()
        })?);
        interrupt::release_on_exit(&target);
        Ok(Self { name: path.into(), target })
    }

    /// Whether writing loses nothing, since the file is missing or empty.
    pub(crate) fn is_vacant(&self) -> bool {
        !self.name.metadata().is_ok_and(|found| found.len() > 0)
    }

    /// Returns the run file that is there, if `may_replace` allows it. Anything else is refused.
    pub(crate) fn replaced_run(
        &self,
        may_replace: impl FnOnce(&SweepFile) -> bool,
        help: &str,
    ) -> Result<Option<SweepFile>> {
        match read_run_file(&self.name).ok().filter(may_replace) {
            None if !self.is_vacant() => {
                let message = format!("`{}` already holds something else", self.name.display());
                Err(Error::new(message).with_help(help).into())
            }
            held => Ok(held),
        }
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        self.target.write(bytes).map_err(|error| Problem::Write(self.name.clone(), error))
    }

    pub(crate) fn write_folder(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        self.target.write_folder(files).map_err(|error| Problem::Write(self.name.clone(), error))
    }
}

pub(crate) const RENAME_OR_FORCE: &str = "choose another name, or add `--force` to replace it";
