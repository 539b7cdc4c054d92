//! A search mends a hacked reward.

use std::time::Instant;

use rollick_core::Experiment;
use rollick_core::client::{self, Activity, Client};
use rollick_core::experiment::sweep::label;
use rollick_core::message::Event;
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
    let mut client = Client::default();
    let search = Search::new(&start, knobs, Effort::USUAL);
    search.and_then(|search| client.load_search(search)).expect("it is sound");
    client.train(None);
    pollster::block_on(converse(Options::default(), |event| {
        let report = match event {
            Event::Sweep(event) => client.receive(event),
            Event::Failed(failure) => panic!("{failure}"),
            _ => None,
        };
        if let Some(client::Report::Refused(error) | client::Report::Failed(error)) = report {
            panic!("{error}");
        }
        (client.activity() != Activity::Idle).then(|| client.take_commands())
    }));
    let (search, results) = (&client.search().expect("it was loaded").search, client.results());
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
