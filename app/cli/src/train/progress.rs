//! The progress bar, and messages while training.

use indicatif::{ProgressBar, ProgressStyle};
use rollick_core::Experiment;
use rollick_core::message::Event;
use rollick_core::metrics::{Episode, Hint, Stop};
use rollick_core::number::{compact, significant};

use crate::output;

pub(super) struct Progress {
    bar: ProgressBar,
    first_seed: u32,
    /// It is empty until there is one.
    score: String,
    /// Each is printed once.
    hinted: Vec<Hint>,
}

pub(crate) fn style(template: &str) -> ProgressStyle {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    style.progress_chars("━╸ ")
}

impl Progress {
    pub(super) fn new(experiment: &Experiment) -> Self {
        let bar = output::progress_bar(Some(experiment.updates()));
        Self {
            bar: bar.with_style(style("{msg}")),
            first_seed: experiment.seed,
            score: String::new(),
            hinted: Vec::new(),
        }
    }

    pub(super) fn show(&mut self, event: &Event) {
        match event {
            Event::Compiling { done, total } => {
                self.bar.set_message(format!("Compiling shaders: {done} of {total}"))
            }
            Event::Loaded { .. } => {
                self.bar.set_style(style("{bar:20.cyan} {msg} · {eta} left"));
                self.bar.reset_eta();
            }
            Event::Restored { updates, .. } => {
                self.bar.set_position((*updates).into());
                self.bar.reset_eta();
            }
            Event::DeviceLost { steps } => {
                self.note(format!(
                    "The GPU was lost. Training goes on from its last checkpoint, at {} steps.",
                    compact(*steps as f64)
                ));
            }
            Event::Evaluated(evaluations) => {
                let scores: Vec<_> = evaluations
                    .runs
                    .iter()
                    .flatten()
                    .map(|run| f64::from(run.mean.score))
                    .collect();
                let mean = scores.iter().sum::<f64>() / scores.len() as f64;
                self.score = format!(" · score {}", significant(mean, 4));
            }
            Event::Progress(progress) => {
                let rate = progress.steps_by_run.iter().sum::<u64>() as f64 / progress.seconds;
                let (steps, rate) = (compact(progress.steps() as f64), compact(rate));
                self.bar.set_message(format!("{steps} steps{} · {rate} steps/s", self.score));
                self.bar.set_position(progress.updates.into());
            }
            Event::Stopped { run, stop } if *stop != Stop::Reached => {
                self.note(format!(
                    "error: seed {} stopped with its last good weights: {stop}",
                    self.first_seed + run
                ));
            }
            Event::Hints(hints) => {
                let is_new = |hint: &&Hint| !self.hinted.iter().any(|given| given.is_like(hint));
                let new = Vec::from_iter(hints.iter().filter(is_new).cloned());
                self.bar.suspend(|| new.iter().for_each(output::hint));
                self.hinted.extend(new);
            }
            Event::Alert { run, alert: Some(alert) } => {
                let (seed, steps) = (self.first_seed + run, compact(alert.steps as f64));
                let Episode { id, totals } = &alert.episode;
                self.note(format!(
                    "alert: seed {seed}, at {steps} steps: {alert}\n       \
                     Episode {} of that evaluation shows it, with a score of {}.",
                    id.index,
                    significant(totals.score.into(), 3),
                ));
            }
            Event::Alert { run, alert: None } => {
                self.note(format!("The alert for seed {} no longer holds.", self.first_seed + run));
            }
            _ => {}
        }
    }

    pub(super) fn note(&self, text: String) {
        self.hidden_while(|| output::note(text));
    }

    pub(super) fn hidden_while<T>(&self, printing: impl FnOnce() -> T) -> T {
        self.bar.suspend(printing)
    }
}
