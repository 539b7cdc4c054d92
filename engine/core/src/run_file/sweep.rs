//! The run file of a sweep or a shard: a plain run file for each stretch of one variant's runs.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use toml::Table;

use super::archive::{Archive, pack};
use super::manifest::newer;
use super::{EXPERIMENT, MANIFEST, RunFile, Shard, damaged};
use crate::experiment::Override;
use crate::experiment::tables::TableData;
use crate::experiment::teaching::Teaching;
use crate::metrics::RunResult;
use crate::order::gathered;
use crate::{Error, Experiment, Result, terminal};

const FORMAT: u32 = 2;
/// Its parts leave out the teaching that they share with the sweep.
const FORMAT_WITH_TEACHING: u32 = 3;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    version: String,
    shard: Shard,
    /// Each part's first run.
    parts: Vec<u32>,
}

#[derive(Deserialize)]
struct AnyManifest {
    format: u32,
}

#[derive(Clone, Debug)]
pub struct SweepFile {
    pub experiment: Experiment,
    pub shard: Shard,
    /// By first run. Runs that have not begun have none.
    pub parts: BTreeMap<u32, RunFile>,
}

fn part_name(first: u32) -> String {
    format!("runs/{first:04}.rollick")
}

impl SweepFile {
    /// With nothing trained.
    pub fn new(experiment: Experiment, shard: Shard) -> Result<Self> {
        shard.check(experiment.run_count())?;
        let experiment =
            Experiment { lesson: None, table_data: experiment.used_table_data(), ..experiment };
        Ok(Self { experiment, shard, parts: BTreeMap::new() })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (version, parts) =
            (env!("CARGO_PKG_VERSION").into(), self.parts.keys().copied().collect());
        let (teaching, none) = (&self.experiment.teaching, Teaching::default());
        let format = if teaching.is_empty() { FORMAT } else { FORMAT_WITH_TEACHING };
        let manifest = Table::try_from(Manifest { format, version, shard: self.shard, parts });
        let heads = [
            (MANIFEST, manifest.expect("it has a TOML spelling").to_string()),
            (EXPERIMENT, self.experiment.to_toml()),
        ];
        let parts = self.parts.iter().map(|(first, part)| {
            let own = &part.experiment.teaching;
            let own = if own.is_same(teaching) { &none } else { own };
            (part_name(*first), part.pack(own, &TableData::default(), self.parts.len()))
        });
        let all = heads
            .into_iter()
            .map(|(name, text)| (name, text.into()))
            .chain(teaching.to_parts())
            .chain(self.experiment.table_data.to_parts())
            .map(|(name, bytes)| (name.into(), bytes))
            .chain(parts);
        pack(&all.collect::<Vec<_>>(), 1)
    }

    /// Reads either kind of run file. A plain one becomes the only part.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut archive = Archive::open(bytes)?;
        let (text, unreadable) =
            (archive.text(MANIFEST)?, |error: toml::de::Error| damaged(MANIFEST, error.message()));
        let table: Table = text.parse().map_err(unreadable)?;
        let manifest: Manifest =
            match table.clone().try_into::<AnyManifest>().map_err(unreadable)?.format {
                ..FORMAT => return RunFile::unpack(archive).map(Self::from),
                FORMAT | FORMAT_WITH_TEACHING => table.try_into().map_err(unreadable)?,
                _ => return Err(newer()),
            };
        let mut file = Self::new(archive.experiment()?, manifest.shard)?;
        let (mut free, seeds) = (file.runs(), file.experiment.seeds);
        for &first in &manifest.parts {
            let name = part_name(first);
            let mut part =
                RunFile::unpack(Archive::one_of(&archive.part(&name)?, manifest.parts.len())?)?;
            let end = first.saturating_add(part.experiment.seeds);
            if !free.contains(&first) || end > free.end || first / seeds != (end - 1) / seeds {
                return Err(damaged(&name, "it does not fit the sweep"));
            }
            // In format 2 each part has a copy, of which memory then keeps only one.
            let (own, shared) = (&mut part.experiment.teaching, &file.experiment.teaching);
            if own.is_empty() || own == shared {
                own.clone_from(shared);
            }
            part.experiment.table_data.clone_from(&file.experiment.table_data);
            file.parts.insert(first, part);
            free.start = end;
        }
        Ok(file)
    }

    /// The plain run file that this is, unless it is more or less than one.
    pub fn into_plain(mut self) -> std::result::Result<RunFile, Box<Self>> {
        let is_plain = self.experiment.sweep.is_empty() && self.shard == Shard::WHOLE;
        match self.parts.first_entry() {
            Some(only) if is_plain && only.get().experiment.seeds == self.experiment.seeds => {
                Ok(only.remove())
            }
            _ => Err(self.into()),
        }
    }

    /// Those of its shard.
    pub fn runs(&self) -> Range<u32> {
        self.shard.runs(self.experiment.run_count())
    }

    /// The part that holds a run, with the run's place in it.
    pub fn part_of(&self, run: u32) -> Result<(&RunFile, u32)> {
        let found = self.parts.range(..=run).next_back().map(|(first, part)| (part, run - first));
        found.filter(|(part, place)| *place < part.experiment.seeds).ok_or_else(|| {
            match self.runs() {
                runs if runs.contains(&run) => Error::new(format!("run {run} has not begun")),
                runs => Error::new(format!("there is no run {run}")).with_help(format!(
                    "this file's runs count from {} to {}",
                    runs.start,
                    runs.end - 1
                )),
            }
        })
    }

    /// Returns a copy of the part that holds a run, or else the file's first run, with the run's place in it.
    pub fn pick(&self, run: Option<u32>) -> Result<(RunFile, u32)> {
        self.part_of(run.unwrap_or(self.runs().start)).map(|(part, place)| (part.clone(), place))
    }

    /// The stretches of runs that have not begun, each within one variant.
    pub fn missing(&self) -> Vec<Range<u32>> {
        let missing: Vec<_> = self.runs().filter(|run| self.part_of(*run).is_err()).collect();
        let stretches =
            missing.chunk_by(|run, next| run + 1 == *next && next % self.experiment.seeds != 0);
        stretches.map(|runs| runs[0]..runs[runs.len() - 1] + 1).collect()
    }

    pub fn is_finished(&self) -> bool {
        self.parts.values().all(RunFile::is_finished) && self.missing().is_empty()
    }

    /// Over all runs.
    pub fn steps(&self) -> u64 {
        self.parts.values().map(RunFile::all_steps).sum()
    }

    /// Whether no run has had more updates than a budget of these steps gives it.
    pub fn is_within(&self, steps: u64) -> bool {
        let budget = |part: &RunFile| steps.div_ceil(part.experiment.steps_per_update());
        self.parts.values().all(|part| u64::from(part.manifest.updates) <= budget(part))
    }

    /// Whether each run of `other` has come at least as far here.
    pub fn covers(&self, other: &Self) -> bool {
        let updates = |file: &Self, run| {
            file.part_of(run).map_or(0, |(part, place)| part.manifest.runs[place as usize].updates)
        };
        other.runs().all(|run| updates(self, run) >= updates(other, run))
    }

    /// Whether it is `earlier`, or what training that on has made of it.
    pub fn continues(&self, earlier: &Self) -> bool {
        let (ours, theirs) = (&self.experiment, &earlier.experiment);
        let (steps, edit) = (ours.steps, ours.edit.clone());
        self.shard == earlier.shard
            && ours.edit.starts_with(&theirs.edit)
            && *ours == Experiment { steps, edit, ..theirs.clone() }
            && self.covers(earlier)
    }

    /// Whether it holds only an experiment and its teaching, as `rollick check --out` writes them.
    pub fn is_untrained(&self) -> bool {
        self.parts.is_empty() && self.shard == Shard::WHOLE
    }

    pub fn results(&self) -> Vec<RunResult> {
        self.parts.iter().flat_map(|(first, part)| part.results(*first)).collect()
    }

    /// Names the file that holds its log now. The hash tells whether that is the same log.
    pub fn move_log(&mut self, file: &str) {
        let parts = self.parts.values_mut().map(|part| &mut part.experiment);
        parts
            .chain([&mut self.experiment])
            .for_each(|experiment| experiment.data.file = file.into());
    }

    /// Its runs go on to another number of steps, or with a log that has moved. Nothing else can change.
    pub fn change(&mut self, overrides: &[Override]) -> Result<()> {
        let wanted = Experiment::parse_saved(&self.experiment.to_toml(), overrides, None)?;
        let Experiment { teaching, table_data, .. } = self.experiment.clone();
        let wanted = Experiment { teaching, table_data, ..wanted };
        if !self.experiment.data.file.is_empty() && !wanted.data.file.is_empty() {
            self.move_log(&wanted.data.file);
        }
        if (Experiment { steps: self.experiment.steps, ..wanted.clone() }) != self.experiment {
            return Err(Error::new("the run file of a sweep or of shards can take no change but of `steps`, if that is not swept")
                .with_help("to start over with it, add `--repeat`"));
        }
        if wanted != self.experiment {
            if !self.is_within(wanted.steps) {
                return Err(Error::new("some of these runs have had more `steps` already"));
            }
            self.parts.values_mut().for_each(|part| part.experiment.steps = wanted.steps);
        }
        self.experiment = wanted;
        Ok(())
    }

    /// Joins all the shards of one experiment. Each comes with its name.
    pub fn merge(shards: Vec<(String, Self)>) -> Result<Self> {
        let (first_name, first) =
            shards.first().ok_or_else(|| Error::new("there is nothing to merge"))?;
        let (mut faults, of) = (Vec::new(), first.shard.of);
        let mut holders = BTreeMap::<u32, Vec<&str>>::new();
        for (name, file) in &shards {
            if file.experiment != first.experiment {
                faults.push(format!("`{name}` is of another experiment than `{first_name}`"));
            } else if file.shard.of != of {
                faults.push(format!(
                    "`{name}` is shard {}, but `{first_name}` is one of {of}",
                    file.shard
                ));
            } else {
                holders.entry(file.shard.number).or_default().push(name);
                if !file.is_finished() {
                    let (shard, name) = (file.shard, terminal::quoted(name));
                    faults.push(format!(
                        "shard {shard} is unfinished: go on with `rollick train {name} --out {name}`"
                    ));
                }
            }
        }
        let name = |number| match (Shard { number, of }) {
            shard if number == of && of > 1 => format!("{shard} (or 0/{of})"),
            shard => shard.to_string(),
        };
        for (number, names) in holders.iter().filter(|(_, names)| names.len() > 1) {
            faults.push(format!("shard {} is doubled: `{}`", name(*number), names.join("`, `")));
        }
        match (1..=of).filter(|number| !holders.contains_key(number)).map(name).collect::<Vec<_>>()
            [..]
        {
            [] => {}
            [ref only] => faults.push(format!("shard {only} is missing")),
            ref several => faults.push(format!("shards {} are missing", several.join(", "))),
        }
        if !faults.is_empty() {
            let faults = faults.join("\n  - ");
            return Err(Error::new(format!("these shards cannot be merged:\n  - {faults}")));
        }
        let experiment = first.experiment.clone();
        let parts = gathered(shards.into_iter().flat_map(|(_, file)| file.parts));
        Ok(Self { experiment, shard: Shard::WHOLE, parts })
    }
}

impl From<RunFile> for SweepFile {
    fn from(file: RunFile) -> Self {
        Self { experiment: file.experiment.clone(), shard: Shard::WHOLE, parts: [(0, file)].into() }
    }
}
