//! Lets a host that embeds the command look at each evaluation, and then edit the run or stop it.

use std::rc::Rc;

use rollick_core::experiment::{Effect, Override};
use rollick_core::message::{Command, Event};
use rollick_core::metrics::{Evaluations, Point};
use rollick_core::{Error, Experiment, Plan};

use super::progress::Progress;
use crate::Result;
use crate::embedded::context::{self, Context};

/// One evaluation, and what a host makes of it.
#[derive(Clone, Default)]
pub struct Watch {
    /// The mean of the steps that the evaluated runs have played.
    pub steps: u64,
    /// Each run's mean score. One that has stopped has none, nor has one in another batch of a sweep.
    pub scores: Vec<Option<f32>>,
    /// Each term's name, with its weighted part of each run's return. A sweep has none.
    pub terms: Vec<(String, Vec<Option<f64>>)>,
    pub is_stopped: bool,
    /// The settings to go on with, unless runs train as a sweep does.
    plan: Option<Plan>,
    is_edited: bool,
}

impl Watch {
    /// Changes settings from the next update on. If that is refused, none has changed.
    pub fn edit(&mut self, overrides: &[Override]) -> rollick_core::Result<()> {
        let now = self.plan.as_ref().ok_or_else(|| {
            Error::new("a sweep, or several seeds of a Gymnasium environment, cannot be edited while training")
                .with_help("write the change beforehand, as an `edit` with its `update`")
        })?;
        let wanted = now.overridden(overrides)?;
        if now.change_to(&wanted).0 == Effect::Restart || !wanted.experiment.sweep.is_empty() {
            return Err(Error::new(
                "that change needs a fresh start, so a run cannot take it while training",
            ));
        }
        (self.plan, self.is_edited) = (Some(wanted), true);
        Ok(())
    }
}

pub(super) struct Watcher {
    context: Rc<Context>,
    /// The settings that now hold.
    current: Experiment,
}

impl Watcher {
    /// There is none unless a host wants to watch.
    pub(super) fn new(experiment: &Experiment) -> Option<Self> {
        let context = context::current().filter(|context| context.host.is_watching())?;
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
