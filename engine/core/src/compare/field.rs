//! Who is compared: names the variants, and pools those that were run on several environments.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use crate::experiment::sweep::label;
use crate::metrics::RunResult;
use crate::order::Order;
use crate::run_file::SweepFile;
use crate::{Experiment, Result, wire};

/// The runs of one file or one sweep.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Of its file, say. It is used where the experiment's own name does not tell it apart.
    pub name: String,
    #[serde(with = "wire::as_toml")]
    pub experiment: Box<Experiment>,
    pub results: Vec<RunResult>,
    /// How many of its runs are still to finish, of all that it has, compared or not.
    pub unfinished: usize,
}

impl Entry {
    /// `results` are all that there are so far.
    pub fn new(name: &str, experiment: Experiment, results: Vec<RunResult>) -> Self {
        let finished = results.iter().filter(|run| run.is_finished).count();
        let unfinished = (experiment.run_count() as usize).saturating_sub(finished);
        Self { name: name.into(), experiment: experiment.into(), results, unfinished }
    }

    pub fn of_file(name: &str, file: &SweepFile) -> Self {
        Self::new(name, file.experiment.clone(), file.results())
    }
}

/// One variant of one entry.
pub struct Entrant {
    pub entry: usize,
    pub variant: usize,
    /// As they stood at the end.
    pub settings: Experiment,
    /// The most that a run had.
    pub(super) steps: u64,
    pub(super) alerts: usize,
    /// `None` for a run that failed.
    scores: Vec<Option<f64>>,
}

impl Entrant {
    /// Those that have a run with a result.
    pub fn all(entries: &[Entry]) -> Result<Vec<Self>> {
        let mut entrants = Vec::new();
        for (entry, Entry { experiment, results, .. }) in entries.iter().enumerate() {
            let variants = experiment.variants()?;
            let has_ended =
                |run: &&RunResult| run.outcome.failure().is_some() || run.score().is_some();
            let mut ended: Vec<_> = results.iter().filter(has_ended).collect();
            ended.order_by_key(|run| run.run);
            let variant_of = |run: &RunResult| (run.run / experiment.seeds) as usize;
            for runs in ended.chunk_by(|a, b| variant_of(a) == variant_of(b)) {
                let variant = variant_of(runs[0]);
                let steps = runs.iter().map(|run| run.outcome.steps).max().unwrap_or(0);
                let updates = runs.iter().map(|run| run.outcome.updates).max().unwrap_or(0);
                let mut settings = variants[variant].clone();
                settings.edit.truncate(settings.edits_trained(updates));
                let settings = settings.folded()?;
                let scores = runs.iter().map(|run| run.score()).collect();
                let alerts = runs.iter().filter(|run| !run.outcome.alerts.is_empty()).count();
                entrants.push(Self { entry, variant, settings, steps, alerts, scores });
            }
        }
        Ok(entrants)
    }

    /// Joins a name for its entry to the label of its variant. Either may be empty.
    fn label(&self, entry: &Entry, name: String) -> String {
        let parts = [name, label(&entry.experiment.swept(self.variant))];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(": ")
    }

    pub(super) fn has_score(&self) -> bool {
        self.scores.iter().any(Option::is_some)
    }

    /// What its score means.
    pub(super) fn task(&self) -> (String, String) {
        let score = self.settings.score.expr.split_whitespace().collect();
        (self.settings.environment().name.clone(), score)
    }
}

/// What is summarised as one.
pub(super) struct Pool {
    pub(super) label: String,
    pub(super) entrants: Vec<usize>,
    /// By task.
    pub(super) scores: Vec<Vec<f64>>,
    /// The same, with each failure below every score.
    pub(super) ranks: Vec<Vec<f64>>,
    pub(super) failed: usize,
}

pub(super) struct Field {
    pub(super) entrants: Vec<Entrant>,
    /// Each label's entrants, in order of task.
    groups: IndexMap<String, Vec<usize>>,
    pub(super) is_pooled: bool,
}

impl Field {
    pub(super) fn new(entries: &[Entry]) -> Result<Self> {
        let entrants = Entrant::all(entries)?;
        let tasks: Vec<_> = entrants.iter().map(Entrant::task).collect();
        let grouped = |name: &dyn Fn(&Entry) -> String| {
            let mut groups = IndexMap::<String, Vec<usize>>::new();
            for (place, entrant) in entrants.iter().enumerate() {
                let entry = &entries[entrant.entry];
                groups.entry(entrant.label(entry, name(entry))).or_default().push(place);
            }
            groups.values_mut().for_each(|group| group.order_by_key(|place| &tasks[*place]));
            groups
        };
        let mut all_tasks = Vec::from_iter(tasks.iter());
        all_tasks.order_by(Ord::cmp);
        all_tasks.dedup();
        let covers_all = |group: &Vec<usize>| {
            group.iter().map(|place| &tasks[*place]).eq(all_tasks.iter().copied())
        };
        let environments: IndexSet<_> = tasks.iter().map(|(environment, _)| environment).collect();
        let can_pool = environments.len() > 1 && environments.len() == all_tasks.len();

        // The shortest labels that will do.
        let namings: [&dyn Fn(&Entry) -> String; 3] =
            [&|_| String::new(), &|entry| entry.experiment.name.clone(), &|entry| {
                entry.name.clone()
            }];
        let candidates =
            || namings.iter().map(|name| grouped(name)).filter(|groups| !groups.contains_key(""));
        let pooled = candidates()
            .find(|groups| can_pool && groups.len() > 1 && groups.values().all(covers_all));
        let is_pooled = pooled.is_some();
        let apart = || candidates().find(|groups| groups.len() == entrants.len());
        let number = |(place, entrant): (usize, &Entrant)| {
            let entry = &entries[entrant.entry];
            let name = if entries.len() > 1 { entry.name.clone() } else { String::new() };
            (format!("{} ({})", entrant.label(entry, name), place + 1), vec![place])
        };
        let numbered = || entrants.iter().enumerate().map(number).collect();
        let groups = pooled.or_else(apart).unwrap_or_else(numbered);
        Ok(Self { entrants, groups, is_pooled })
    }

    /// A run that failed counts as the worst of its task, since leaving it out would flatter its variant.
    pub(super) fn pools(&self) -> Vec<Pool> {
        let mut ends = IndexMap::new();
        for entrant in &self.entrants {
            let (low, high) = ends.entry(entrant.task()).or_insert((f64::NAN, f64::NAN));
            for score in entrant.scores.iter().flatten() {
                (*low, *high) = (score.min(*low), score.max(*high));
            }
        }
        let scores = |place: &usize| {
            let entrant = &self.entrants[*place];
            let (low, high) = ends[&entrant.task()];
            let scaled = |score: Option<f64>| match score {
                _ if !self.is_pooled => score.unwrap_or(low),
                Some(score) if high > low => (score - low) / (high - low),
                _ => f64::from(score.is_some()),
            };
            entrant.scores.iter().copied().map(scaled).collect::<Vec<_>>()
        };
        let ranks = |place: &usize| {
            self.entrants[*place].scores.iter().map(|score| score.unwrap_or(f64::MIN)).collect()
        };
        let failed =
            |place: &usize| self.entrants[*place].scores.iter().filter(|it| it.is_none()).count();
        let pool = |(label, entrants): (&String, &Vec<usize>)| Pool {
            label: label.clone(),
            entrants: entrants.clone(),
            scores: entrants.iter().map(scores).collect(),
            ranks: entrants.iter().map(ranks).collect(),
            failed: entrants.iter().map(failed).sum(),
        };
        let is_finite = |pool: &Pool| pool.scores.iter().flatten().all(|score| score.is_finite());
        self.groups.iter().map(pool).filter(is_finite).collect()
    }

    /// Pools with the same can be ranked against each other.
    pub(super) fn league_of(&self, pool: &Pool) -> Option<(String, String)> {
        (!self.is_pooled).then(|| self.entrants[pool.entrants[0]].task())
    }
}
