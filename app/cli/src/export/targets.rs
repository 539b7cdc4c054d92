//! Where an export may go. It replaces an earlier export of its kind, and nothing else.

use std::path::{Path, PathBuf, absolute};
use std::{fs, io};

use rollick_core::Error;
use rollick_export::{Kind, is_tensorboard_entry};

use crate::destination::Destination;
use crate::source::read_start;
use crate::{Problem, Result};

pub(crate) struct ExportFile {
    pub(crate) name: PathBuf,
    /// A pipe or a device has none, since it holds nothing to replace.
    destination: Option<Destination>,
}

impl ExportFile {
    pub(crate) fn claim(path: Option<&PathBuf>, kind: Kind) -> Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Ok(Some(Self { name: path.clone(), destination: None }));
        }
        let (destination, start) =
            (Destination::file(path)?, read_start(path, Kind::TELLING_BYTES));
        if destination.is_vacant() || start.is_ok_and(|(_, start)| kind.matches(&start)) {
            return Ok(Some(Self { name: path.clone(), destination: Some(destination) }));
        }
        Err(would_lose(path).with_help("choose another name, or delete that file first").into())
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        match &self.destination {
            Some(destination) => destination.write(bytes),
            None => fs::write(&self.name, bytes)
                .map_err(|error| Problem::Write(self.name.clone(), error)),
        }
    }
}

fn would_lose(path: &Path) -> Error {
    let name = path.display();
    Error::new(format!("`{name}` is no earlier export of this kind, and would be lost"))
}

/// The export takes the place of the whole folder.
pub(super) fn claim_tensorboard(folder: &Path) -> Result<Destination> {
    let help = "give TensorBoard's export a folder of its own, such as `logs/NAME`";
    let here = Path::new(".").canonicalize().ok();
    if folder.canonicalize().is_ok_and(|folder| here.is_some_and(|here| here.starts_with(folder))) {
        return Err(Error::new("the working folder cannot be replaced").with_help(help).into());
    }
    let destination = Destination::folder(folder)?;
    let found = match folder.exists() {
        true => first_foreign(folder).map_err(|error| Problem::Write(folder.into(), error))?,
        false => None,
    };
    found.map_or(Ok(destination), |path| Err(would_lose(&path).with_help(help).into()))
}

fn first_foreign(folder: &Path) -> io::Result<Option<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Some(folder.into()));
    }
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, is_folder) = (entry.file_name(), entry.file_type()?.is_dir());
        // macOS leaves this file in any folder that it has shown.
        if name != ".DS_Store" && !is_tensorboard_entry(&name.to_string_lossy(), is_folder) {
            return Ok(Some(entry.path()));
        }
        if is_folder && let Some(path) = first_foreign(&entry.path())? {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

/// Refuses exports that would replace each other.
pub(super) fn check_apart(files: &[&PathBuf], tensorboard: Option<&Path>) -> Result<()> {
    let whole = |path: &Path| absolute(path).unwrap_or(path.into());
    for (index, path) in files.iter().enumerate() {
        let name = path.display();
        let fault = if files[..index].iter().any(|other| whole(other) == whole(path)) {
            "is named for two exports"
        } else if tensorboard.is_some_and(|folder| whole(path).starts_with(whole(folder))) {
            "is within the folder that TensorBoard's export replaces"
        } else {
            continue;
        };
        return Err(Error::new(format!("`{name}` {fault}"))
            .with_help("choose another name")
            .into());
    }
    Ok(())
}
