//! Trains a sweep or a shard.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish};
use rollick_core::Experiment;
use rollick_core::experiment::sweep::label;
use rollick_core::message::{Adapter, Command, Event, SweepCommand, SweepEvent};
use rollick_core::metrics::RunResult;
use rollick_core::number::{compact, counted};
use rollick_core::run_file::SweepFile;
use rollick_core::shelf::Label;
use rollick_engine::host::Options;

use super::Trained;
use super::progress::style;
use super::saver::Saver;
use crate::source::Opened;
use crate::{Result, adapter, engine, interrupt, output};

/// Says where training goes on from, if it has begun. Returns the adapter that it was on.
pub(super) fn announce(file: &SweepFile) -> Option<Adapter> {
    let adapter = file.parts.values().next()?.manifest.adapter.clone();
    output::note(match file.is_finished() {
        true if file.experiment.sweep.contains_key("steps") => "These runs have had their steps.".into(),
        true => "These runs have had their steps, or have stopped. To go further, add `--set steps=...`.".into(),
        false => format!("Going on from {} steps, over all runs.", compact(file.steps() as f64)),
    });
    Some(adapter)
}

/// Shows how a sweep goes, and gathers its results.
pub(crate) struct Follower {
    bar: ProgressBar,
    experiment: Option<Experiment>,
    pub(crate) results: BTreeMap<u32, RunResult>,
    /// Those that had been taken before.
    first_steps: Option<u64>,
    steps_per_second: f64,
}

impl Follower {
    pub(crate) fn new(title: String) -> Self {
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear).with_prefix(title);
        let bar = bar.with_style(style("{prefix} {bar:20.cyan} {msg} · {eta} left"));
        Self {
            bar,
            experiment: None,
            results: BTreeMap::new(),
            first_steps: None,
            steps_per_second: 0.0,
        }
    }

    pub(crate) fn follow(&mut self, event: &SweepEvent) {
        match event {
            SweepEvent::Opened { experiment, .. } => self.experiment = Some(*experiment.clone()),
            &SweepEvent::Progress { steps, total, seconds } => {
                // After a lost device, seconds count from 0 again.
                let first = self.first_steps.filter(|_| seconds > 0.0).unwrap_or(steps);
                (self.first_steps, self.steps_per_second) =
                    (Some(first), (steps - first) as f64 / seconds.max(1e-9));
                self.bar.set_length(total);
                self.bar.set_position(steps);
                self.bar.set_message(format!("{} steps/s", compact(self.steps_per_second)));
            }
            SweepEvent::Results(results) => {
                results.iter().for_each(|result| self.note_failure(result));
                self.results.extend(results.iter().map(|result| (result.run, result.clone())));
            }
            _ => {}
        }
    }

    fn note_failure(&self, RunResult { run, outcome, .. }: &RunResult) {
        if let (Some(stop), Some(experiment)) = (outcome.failure(), &self.experiment) {
            let variant = label(&experiment.swept((run / experiment.seeds) as usize));
            let variant = if variant.is_empty() { variant } else { format!(" of “{variant}”") };
            self.note(format!(
                "error: seed {}{variant} stopped with its last good weights: {stop}",
                outcome.seed
            ));
        }
    }

    fn note(&self, text: String) {
        self.bar.suspend(|| output::note(text));
    }
}

pub(super) fn train(
    file: SweepFile,
    until: Option<f32>,
    mut saver: Option<&mut Saver>,
    adapter: &adapter::Arguments,
) -> Result<Trained> {
    let (started, experiment) = (Instant::now(), file.experiment.clone());
    crate::check::hint_at(&experiment)?;
    let mut follower = Follower::new(counted(file.runs().len(), "run"));
    let (mut has_begun, mut is_stopping, mut has_finished) = (false, false, false);
    let options = Options { headless: true, saves: saver.is_some(), ..adapter.options() };
    let (adapter, ()) = engine::follow(Opened::Sweep(file.into()).command(), options, |event| {
        let Event::Sweep(event) = event else { return Ok(Continue(Vec::new())) };
        follower.follow(&event);
        let command = match (event, &mut saver) {
            (SweepEvent::Opened { .. }, saver) if !std::mem::replace(&mut has_begun, true) => {
                saver.iter_mut().for_each(|saver| saver.start_clock());
                Some(SweepCommand::Train { until })
            }
            (SweepEvent::Ended { .. }, None) => return Ok(Break(())),
            (SweepEvent::Ended { is_finished }, Some(_)) => {
                (has_finished, is_stopping) = (is_finished, true);
                Some(SweepCommand::Save)
            }
            (SweepEvent::Saved { is_asked, steps, file }, Some(saver)) => {
                // The list of kept runs tells a sweep by its lack of a hash.
                let label = Label {
                    title: format!("{} sweep", experiment.title()),
                    fragment: String::new(),
                    steps,
                    score: None,
                    weights_sha256: String::new(),
                    search: None,
                };
                saver.save(label, &file, is_asked).into_iter().for_each(|news| follower.note(news));
                match is_asked {
                    true if has_finished => return Ok(Break(())),
                    true => return Err(saver.interruption(steps)),
                    false => None,
                }
            }
            _ if interrupt::is_requested() && !std::mem::replace(&mut is_stopping, true) => {
                Some(SweepCommand::Stop)
            }
            _ => None,
        };
        Ok(Continue(command.into_iter().map(Command::Sweep).collect()))
    })?;
    let Follower { results, steps_per_second, .. } = follower;
    let (runs, seconds) = (results.into_values().collect(), started.elapsed().as_secs_f64());
    Ok(Trained { adapter, experiment, runs, seconds, compile_seconds: 0.0, steps_per_second })
}
