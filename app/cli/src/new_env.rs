//! `rollick new-env`.

use std::fs;
use std::path::PathBuf;

use rollick_core::environment::{Source, TOML_FILE, WGSL_FILE};
use rollick_core::{Environment, Error};
use serde_json::json;

use crate::destination::Destination;
use crate::{Problem, Result, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder, which is made if it is missing.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Copy this built-in environment, in place of a small example.
    #[arg(long, value_name = "ID")]
    from: Option<String>,
}

pub(crate) fn run(Arguments { folder, from }: &Arguments, json: bool) -> Result<()> {
    let source = match from {
        Some(id) => Environment::find(id)?.source.clone(),
        None => Source::template(),
    };
    let files = [(folder.join(TOML_FILE), source.toml), (folder.join(WGSL_FILE), source.wgsl)];
    let taken = files.iter().map(|(path, _)| path).find(|path| path.symlink_metadata().is_ok());
    if let Some(path) = taken.or(folder.is_file().then_some(folder)) {
        return Err(Error::new(format!("`{}` is there already", path.display()))
            .with_help("name another folder")
            .into());
    }
    fs::create_dir_all(folder).map_err(|error| Problem::Write(folder.clone(), error))?;
    let write = |(path, text): &(PathBuf, String)| Destination::file(path)?.write(text.as_bytes());
    write(&files[0])?;
    // Half of the pair would be in the way of a second try.
    write(&files[1]).inspect_err(|_| drop(fs::remove_file(&files[0].0)))?;
    let [toml, wgsl] = files.map(|(path, _)| path.display().to_string());
    match json {
        true => output::print_json(&json!({ "files": [toml, wgsl] })),
        false => output::print(format!(
            "Wrote {toml} and {wgsl}. To train on it:\n  rollick train {}",
            output::quoted(folder)
        )),
    }
}
