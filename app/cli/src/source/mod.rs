//! From a SOURCE and its `--set`s to an experiment or a run file.

mod file;
mod folder;
pub(crate) mod log;
mod tables;

use std::path::{Path, PathBuf};

use rollick_core::environment::{TOML_FILE, WGSL_FILE};
use rollick_core::experiment::{Outside, Override, text_of};
use rollick_core::message::{Command, SweepCommand};
use rollick_core::run_file::{RunFile, SweepFile};
use rollick_core::{Error, Experiment, Result, Table, gallery, limits, link};

pub use self::file::read_run_file;
use self::file::{Contents, home_unless, parse_run_file, path_from, read};
pub(crate) use self::file::{is_csv, read_start};
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Source {
    /// An experiment file, a link, a run file, a log in CSV, an environment's folder, or the name of an example or environment.
    pub(crate) source: PathBuf,
    /// Change a setting, such as learner.gamma=0.9. May be repeated.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub(crate) enum Opened {
    Experiment(Box<Experiment>),
    Run(Box<RunFile>),
    /// A sweep or a shard, begun or not.
    Sweep(Box<SweepFile>),
}

impl Opened {
    pub(crate) fn experiment(&self) -> &Experiment {
        match self {
            Self::Experiment(experiment) => experiment,
            Self::Run(file) => &file.experiment,
            Self::Sweep(file) => &file.experiment,
        }
    }

    /// The one that gives it to the engine.
    pub(crate) fn command(self) -> Command {
        match self {
            Self::Experiment(experiment) => Command::Load(experiment),
            Self::Run(file) => Command::Open(file.to_bytes().into()),
            Self::Sweep(file) => Command::Sweep(SweepCommand::Open(file.to_bytes().into())),
        }
    }
}

impl Source {
    pub(crate) fn overrides(&self) -> Result<Vec<Override>> {
        self.set.iter().map(|set| set.parse()).collect()
    }

    /// Of a run file, the experiment that trains it from the start.
    pub(crate) fn experiment(&self) -> Result<Experiment> {
        match self.find()? {
            Opened::Experiment(experiment) => Ok(*experiment),
            file => self.restarted(file.experiment().clone()),
        }
    }

    /// Gives a run file's experiment the `--set`s. It keeps its teaching and its tables' rows, unless they name others.
    fn restarted(&self, saved: Experiment) -> Result<Experiment> {
        let here = Path::new("");
        let read = |outside: Outside| self.read_outside(outside, here, self.folder());
        let mut experiment =
            Experiment::parse_saved(&saved.to_toml(), &self.overrides()?, Some(&read))?;
        let (ours, theirs) = (&experiment.start, &saved.start);
        let is_other_start = (&ours.file, ours.run) != (&theirs.file, theirs.run);
        (experiment.teaching, experiment.table_data) = (saved.teaching, saved.table_data);
        tables::fill(&mut experiment, here, &self.overrides()?)?;
        let experiment = self.with_log(experiment, self.folder())?;
        if is_other_start || experiment.lacks_start() {
            self.with_start(experiment, here)
        } else {
            Ok(experiment)
        }
    }

    fn folder(&self) -> &Path {
        self.source.parent().unwrap_or(Path::new(""))
    }

    /// A log is found from `home`, unless a `--set` names it.
    fn home_of_log<'a>(&self, home: &'a Path) -> Result<&'a Path> {
        Ok(home_unless(self.overrides()?.iter().any(Override::is_log_file), home))
    }

    fn with_log(&self, experiment: Experiment, home: &Path) -> Result<Experiment> {
        log::attach(experiment, self.home_of_log(home)?)
    }

    /// Reads the log of a run file's experiment, and refuses one that has moved or changed.
    pub(crate) fn read_log_of(&self, experiment: &Experiment) -> Result<()> {
        self.with_log(experiment.clone(), self.folder()).map(drop)
    }

    fn read_outside(
        &self,
        outside: Outside,
        folders_home: &Path,
        logs_home: &Path,
    ) -> Result<rollick_core::environment::Source> {
        match outside {
            Outside::Folder(path) => folder::read(&path_from(folders_home, path)),
            Outside::Log(data) => {
                Ok(log::read(data, self.home_of_log(logs_home)?)?.environment(data.file_name()))
            }
        }
    }

    /// With what `start.file` holds, which is found from `home` unless a `--set` names it.
    fn with_start(&self, experiment: Experiment, home: &Path) -> Result<Experiment> {
        if experiment.start.file.is_empty() {
            return Ok(experiment);
        }
        let is_set = self.overrides()?.iter().any(|set| set.sets(["start", "file"]));
        let path = path_from(home_unless(is_set, home), &experiment.start.file);
        let started = experiment.starting_from(&read_run_file(&path)?);
        started.map_err(|error| error.followed_by(&format!("(`{}`)", path.display())))
    }

    /// To train, so without a lesson. In a run file, the changes hold from where it was saved.
    pub(crate) fn open(&self) -> Result<Opened> {
        let mut opened = self.find()?;
        match &mut opened {
            Opened::Experiment(experiment) => experiment.lesson = None,
            Opened::Run(file) => {
                file.thaw();
                let edits = file.experiment.edit.len();
                file.change(&self.overrides()?)?;
                self.read_log_of(&file.experiment)?;
                let (first, last) = (file.resumes_at(), file.manifest.updates);
                if file.experiment.edit.len() > edits && first < last {
                    output::note(format!(
                        "These runs stopped between updates {first} and {last}. Each takes the change at update {last}."
                    ));
                }
            }
            Opened::Sweep(file) if file.is_untrained() => {
                return Ok(Opened::Experiment(self.restarted(file.experiment.clone())?.into()));
            }
            Opened::Sweep(file) => {
                file.parts.values_mut().for_each(RunFile::thaw);
                file.change(&self.overrides()?)?;
                self.read_log_of(&file.experiment)?;
            }
        }
        Ok(opened)
    }

    /// To look at. A plain run file has the settings that its first run last trained under, with the changes.
    pub(crate) fn look(&self) -> Result<Opened> {
        let mut opened = self.find()?;
        if let Opened::Run(file) = &mut opened {
            self.settle(file, 0)?;
        }
        Ok(opened)
    }

    /// To take single steps in: under the starting values, or under those that a run file last trained under.
    pub(crate) fn to_step(&self) -> Result<Opened> {
        match self.look()? {
            Opened::Experiment(experiment) => {
                let experiment =
                    Experiment { seeds: 1, edit: Vec::new(), lesson: None, ..*experiment };
                Ok(Opened::Experiment(experiment.into()))
            }
            Opened::Sweep(_) => {
                let message = "this run file holds a sweep or shards, and `step` needs a plain one";
                Err(Error::new(message).with_help("unzip it: each file of `runs/` is one"))
            }
            run => Ok(run),
        }
    }

    /// Gives a run file the settings that `run` last trained under, with the `--set`s and any table that they
    /// name. Returns those settings.
    pub(crate) fn settle(&self, file: &mut RunFile, run: u32) -> Result<Experiment> {
        let overrides = self.overrides()?;
        file.settle(run, &overrides)?;
        tables::fill(&mut file.experiment, Path::new(""), &overrides)?;
        Ok(file.experiment.clone())
    }

    /// The run file that it names, if it names one. The `--set`s are left to the caller.
    pub(crate) fn run_file(&self) -> Result<Option<SweepFile>> {
        match self.source.is_file().then(|| read(&self.source)).transpose()? {
            Some(Contents::Run(bytes)) => parse_run_file(&self.source, &bytes).map(Some),
            Some(Contents::Text(_)) | None => Ok(None),
        }
    }

    /// A run file is left as it is.
    fn find(&self) -> Result<Opened> {
        let name = self.source.to_string_lossy();
        let parse = |text: &str, home: &Path| self.parse(&name, text, home);
        let here = Path::new("");
        let is_part = [TOML_FILE, WGSL_FILE].iter().any(|name| {
            self.source.ends_with(name) && self.source.with_file_name(WGSL_FILE).is_file()
        });
        let folder = if is_part { self.source.parent().unwrap_or(here) } else { &self.source };
        let mut home = here;
        let mut experiment = if folder::is_one(folder) {
            // Read first, so that a fault is not blamed on the line below, which the user never wrote.
            folder::read(folder)?;
            parse("env.path = ''", folder)?
        } else if self.source.is_file() && is_csv(&self.source) {
            parse(&Table::from_iter([("data".into(), name.as_ref().into())]).to_string(), here)?
        } else if self.source.exists() && !self.source.is_dir() {
            match read(&self.source)? {
                Contents::Run(bytes) => {
                    let file = parse_run_file(&self.source, &bytes)?.into_plain();
                    return Ok(file.map_or_else(Opened::Sweep, |file| Opened::Run(file.into())));
                }
                Contents::Text(bytes) => {
                    limits::check_file_size(&name, bytes.len())?;
                    home = self.source.parent().unwrap_or(here);
                    parse(text_of(&name, &bytes)?, home)?
                }
            }
        } else if link::is_link(&name) {
            self.changed(|overrides| link::read(&name, overrides))?
        } else if name.contains(['.', '/', '\\']) && !self.source.is_dir() {
            return Err(Error::new(format!("there is no file `{name}`")));
        } else if self.source.is_dir() && gallery::named(&name, &[]).is_err() {
            return Err(Error::new(format!("`{name}` is a folder, not an experiment file"))
                .with_help(format!("an environment's folder has an `{TOML_FILE}`")));
        } else {
            self.changed(|overrides| gallery::named(&name, overrides))?
        };
        let own = experiment.env.source.as_ref().filter(|_| experiment.environment().can_play());
        let inspection = own.map(rollick_inspect::inspect).transpose()?;
        if let Some(cause) = inspection.and_then(|inspection| inspection.unportable) {
            output::note(format_args!("warning: {}, so it will not run there.", cause.message));
        }
        tables::fill(&mut experiment, home, &self.overrides()?)?;
        let experiment = self.with_log(experiment, home)?;
        Ok(Opened::Experiment(self.with_start(experiment, home)?.into()))
    }

    /// A folder is found from `home`, unless a `--set` names it.
    fn parse(&self, name: &str, text: &str, home: &Path) -> Result<Experiment> {
        let overrides = self.overrides()?;
        let folders_home = home_unless(overrides.iter().any(Override::is_path), home);
        let read = |outside: Outside| self.read_outside(outside, folders_home, home);
        Experiment::parse_among(name, text, &overrides, Some(&read))
    }

    /// What `read` gives with the `--set`s, even if one names a folder.
    fn changed(&self, read: impl Fn(&[Override]) -> Result<Experiment>) -> Result<Experiment> {
        let overrides = self.overrides()?;
        match overrides.iter().any(Override::is_path) {
            true => {
                let plain = read(&[])?;
                let changed = self.parse("experiment", &plain.to_toml(), Path::new(""))?;
                Ok(Experiment { table_data: plain.table_data, ..changed })
            }
            false => read(&overrides),
        }
    }
}
