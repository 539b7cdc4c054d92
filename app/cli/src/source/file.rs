//! Finds and reads the files that a command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rollick_core::run_file::{self, SweepFile};
use rollick_core::{Error, Result, limits};

/// A path that a `--set` gives starts from the working folder, and any other from `home`.
pub(super) fn home_unless(is_set: bool, home: &Path) -> &Path {
    if is_set { Path::new("") } else { home }
}

/// An experiment may have been written on any system.
pub(super) fn path_from(home: &Path, written: &str) -> PathBuf {
    home.join(written.replace('\\', "/"))
}

pub(crate) fn is_csv(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["csv", "tsv"].iter().any(|csv| ending.eq_ignore_ascii_case(csv)))
}

/// Of either kind.
pub fn read_run_file(path: &Path) -> Result<SweepFile> {
    match read(path)? {
        Contents::Run(bytes) => parse_run_file(path, &bytes),
        Contents::Text(_) => Err(Error::new(format!("`{}` is not a run file", path.display()))
            .with_help("make one with `rollick train SOURCE --out FILE.rollick`")),
    }
}

pub(super) fn parse_run_file(path: &Path, bytes: &[u8]) -> Result<SweepFile> {
    SweepFile::read(bytes).map_err(|error| error.followed_by(&format!("(`{}`)", path.display())))
}

pub(super) enum Contents {
    Text(Vec<u8>),
    Run(Vec<u8>),
}

pub(super) fn read(path: &Path) -> Result<Contents> {
    let name = path.display();
    let unreadable = |error| Error::new(format!("cannot read `{name}`: {error}"));
    // One byte past a limit is enough to refuse a file.
    let (mut file, mut bytes) = read_start(path, limits::FILE_BYTES + 1).map_err(unreadable)?;
    if run_file::looks_like_one(&name.to_string(), &bytes) {
        file.read_to_end(&mut bytes).map_err(unreadable)?;
        return Ok(Contents::Run(bytes));
    }
    Ok(Contents::Text(bytes))
}

/// Opens a file, and reads at most this many bytes of it.
pub(crate) fn read_start(path: &Path, most: usize) -> io::Result<(File, Vec<u8>)> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    (&mut file).take(most as u64).read_to_end(&mut bytes)?;
    Ok((file, bytes))
}
