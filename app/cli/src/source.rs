//! From a SOURCE and its `--set`s to an experiment.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rollick_core::experiment::Override;
use rollick_core::gallery::Example;
use rollick_core::{Environment, Error, Experiment, Result, limits};

#[derive(clap::Args)]
pub(crate) struct Source {
    /// An experiment file, or the name of an example or environment.
    pub(crate) source: PathBuf,
    /// Change a setting, such as learner.gamma=0.9. May be repeated.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl Source {
    pub(crate) fn overrides(&self) -> Result<Vec<Override>> {
        self.set.iter().map(|set| set.parse()).collect()
    }

    pub(crate) fn experiment(&self) -> Result<Experiment> {
        let name = self.source.to_string_lossy();
        if self.source.exists() && !self.source.is_dir() {
            return Experiment::parse(&name, &read(&self.source)?, &self.overrides()?);
        }
        if let Some(example) = Example::find(&name) {
            return example.experiment(&self.overrides()?);
        }
        match Environment::find(&name) {
            Ok(environment) => Experiment::preset(&environment.id, &self.overrides()?),
            Err(_) if self.source.is_dir() => {
                Err(Error::new(format!("`{name}` is a folder, not an experiment file")))
            }
            Err(_) if name.contains(['.', '/', '\\']) => {
                Err(Error::new(format!("there is no file `{name}`")))
            }
            Err(_) => {
                let known = Environment::all().iter().map(|environment| environment.id.as_str());
                let known = known.chain(Example::all().map(|example| example.id));
                Err(Error::new(format!("`{name}` is not a file, an example or an environment"))
                    .suggesting(&name, known))
            }
        }
    }
}

fn read(path: &Path) -> Result<String> {
    let name = path.display();
    let mut bytes = Vec::new();
    // One byte past the limit is enough to refuse a file.
    (File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)))
    .map_err(|error| Error::new(format!("cannot read `{name}`: {error}")))?;
    limits::check_file_size(&name.to_string(), bytes.len())?;
    String::from_utf8(bytes).map_err(|_| {
        Error::new(format!("`{name}` is not UTF-8 text")).with_help("save it as UTF-8")
    })
}
