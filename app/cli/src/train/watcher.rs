//! Lets a host that embeds the command look at each evaluation, and then edit the run or stop it.

use std::rc::Rc;

use rollick_core::message::{Command, Event};
use rollick_core::metrics::{Evaluations, Point};
use rollick_core::{Experiment, Plan};

use super::progress::Progress;
use crate::Result;
use crate::host::{self, Context, Watch};

pub(super) struct Watcher {
    context: Rc<Context>,
    /// The settings that now hold.
    current: Experiment,
}

impl Watcher {
    /// There is none unless a host wants to watch.
    pub(super) fn new(experiment: &Experiment) -> Option<Self> {
        let context = host::current().filter(|context| context.host.is_watching())?;
        Some(Self { context, current: experiment.clone() })
    }

    /// The commands that follow from an event of a plain experiment.
    pub(super) fn answer(&mut self, event: &Event, progress: &Progress) -> Result<Vec<Command>> {
        match event {
            Event::Loaded { experiment: current, .. }
            | Event::Restored { current, .. }
            | Event::Edited { current, .. } => self.current.clone_from(current),
            Event::Evaluated(all) => return progress.hidden_while(|| self.evaluated(all)),
            _ => {}
        }
        Ok(Vec::new())
    }

    fn evaluated(&self, all: &Evaluations) -> Result<Vec<Command>> {
        let means = || all.runs.iter().map(|run| run.as_ref().map(|run| &run.mean));
        let term = |(at, (name, weight)): (usize, (&String, &f64))| {
            (name.clone(), means().map(|mean| Some(weight * f64::from(mean?.terms[at]))).collect())
        };
        let mut watch = Watch {
            steps: all.steps(),
            scores: means().map(|mean| Some(mean?.score)).collect(),
            terms: all.prices.iter().enumerate().map(term).collect(),
            plan: Some(Plan::new(Experiment { edit: Vec::new(), ..self.current.clone() })?),
            ..Watch::default()
        };
        self.context.host.watch(&mut watch);
        // An edit that no update would train under is left out of the record.
        let is_due =
            |plan: &Plan| watch.is_edited && u64::from(all.updates) < plan.experiment.updates();
        Ok(match watch.plan.clone().filter(is_due) {
            _ if watch.is_stopped => vec![Command::Finish],
            Some(plan) => vec![Command::Edit(plan.experiment.into())],
            None => Vec::new(),
        })
    }

    /// Shows the host an evaluation of one batch of a sweep, and returns whether it asks to stop.
    pub(super) fn stops_sweep(&self, steps: u64, found: &[(u32, Point)]) -> bool {
        let mut scores = vec![None; self.current.run_count() as usize];
        found.iter().for_each(|(run, point)| scores[*run as usize] = Some(point.score));
        let mut watch = Watch { steps, scores, ..Watch::default() };
        self.context.host.watch(&mut watch);
        watch.is_stopped
    }
}
