//! A search mends a hacked reward.

use std::time::Instant;

use rollick_core::Experiment;
use rollick_core::experiment::sweep::label;
use rollick_core::message::{Command, Event, SweepCommand, SweepEvent};
use rollick_core::search::{Effort, Knob, Search};
use rollick_engine::host::{Options, converse};

use crate::training::{SEEDS, example, train};
use crate::{Check, Report, figure};

pub(crate) const CHECKS: &[Check] = &[Check { name: "search", run: mends_racer_coins }];

fn mends_racer_coins() -> Report {
    let (mut laps, started) = (train(example("racer-laps")), Instant::now());
    let mut start =
        Experiment::parse("check", example("racer-coins"), &[]).expect("it is an example");
    // Each generation takes one seed, so the final sweep has those of the checks.
    start.seed = SEEDS.start - Effort::USUAL.generations;
    let knobs = Knob::weights(&start).expect("it has terms");
    let (mut search, mut results) =
        (Search::new(&start, knobs, Effort::USUAL).expect("it is sound"), Vec::new());
    pollster::block_on(converse(Options::default(), |event| {
        match event {
            Event::Ready(_) => {}
            Event::Sweep(SweepEvent::Ended { .. }) if search.is_at_final() => return None,
            Event::Sweep(SweepEvent::Ended { .. }) => search.advance(&std::mem::take(&mut results)),
            Event::Sweep(SweepEvent::Results(found)) => {
                results.extend(found);
                return Some(Vec::new());
            }
            Event::Sweep(SweepEvent::Refused(error)) => panic!("{error}"),
            Event::Failed(failure) => panic!("{failure}"),
            _ => return Some(Vec::new()),
        }
        let sweep = search.sweep().expect("its members are in range");
        Some(
            [SweepCommand::Load(sweep.into()), SweepCommand::Train { until: None }]
                .map(Command::Sweep)
                .into(),
        )
    }));
    laps.seconds = started.elapsed().as_secs_f64();
    let claim = format!(
        "From `racer-coins`, 90% of `racer-laps` on each fresh seed, with {}",
        label(&search.winner())
    );
    Report::new(claim, laps, |laps, run| {
        let [before, after] =
            [run, SEEDS.len() + run].map(|run| results[run].score().unwrap_or(f64::NAN) as f32);
        (format!("{} to {}", figure(before), figure(after)), after >= 0.9 * laps.last(run).score)
    })
}
