//! The learning checks that are too slow for the tests. Prints a Markdown table, and fails if a
//! check does. Give a name, or the start of some, to run only those, or `table` for the table of
//! learners by environments, and after that the ids of any worlds whose rows alone are wanted.

mod ball_and_beam;
mod connect_four;
mod driver;
mod hard_rewards;
mod inventory;
mod kuhn;
mod learners;
mod lessons;
mod memory;
mod presets;
mod rewards;
mod search;
mod table;
mod teaching;
mod training;
mod worlds;

use std::process::ExitCode;

use rollick_core::gallery::Example;

use crate::training::Trained;

/// How many of the seeds must meet a claim, unless it says otherwise.
const MOST: usize = 4;

pub(crate) struct Check {
    name: &'static str,
    run: fn() -> Report,
}

pub(crate) struct Report {
    claim: String,
    /// For each seed: what was measured, and whether it meets the claim.
    seeds: Vec<(String, bool)>,
    needed: usize,
    trained: Trained,
}

impl Report {
    /// `judge` is given each run's number.
    fn new(
        claim: String,
        trained: Trained,
        judge: impl Fn(&Trained, usize) -> (String, bool),
    ) -> Self {
        let seeds = (0..trained.runs()).map(|run| judge(&trained, run)).collect();
        Self { claim, seeds, needed: MOST, trained }
    }
}

fn figure(number: f32) -> String {
    rollick_core::number::significant(number.into(), 3)
}

/// Gives each of its reports a name.
type Work = Box<dyn Fn() -> Vec<(String, Report)>>;

fn checks() -> impl Iterator<Item = (String, Work)> {
    let single = |check: &'static Check| -> (String, Work) {
        (check.name.into(), Box::new(|| vec![(check.name.into(), (check.run)())]))
    };
    let lesson = |Example { id, .. }| -> (String, Work) {
        let named = move |(step, report)| (format!("{id}, step {step}"), report);
        (
            format!("lesson-{id}"),
            Box::new(move || lessons::walk(id).into_iter().map(named).collect()),
        )
    };
    [
        presets::CHECKS,
        worlds::CHECKS,
        ball_and_beam::CHECKS,
        inventory::CHECKS,
        connect_four::CHECKS,
        kuhn::CHECKS,
        rewards::CHECKS,
        hard_rewards::CHECKS,
        search::CHECKS,
        learners::CHECKS,
        memory::CHECKS,
        teaching::CHECKS,
    ]
    .into_iter()
    .flatten()
    .map(single)
    .chain(Example::lessons().map(lesson))
}

fn main() -> ExitCode {
    rollick_engine::host::allow_wide_vectors();
    let prefix = std::env::args().nth(1).unwrap_or_default();
    if prefix == "table" {
        let holds = table::check(&Vec::from_iter(std::env::args().skip(2)));
        return if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let chosen: Vec<_> = checks().filter(|(name, _)| name.starts_with(&prefix)).collect();
    if chosen.is_empty() {
        let names: Vec<_> = checks().map(|(name, _)| name).collect();
        eprintln!("No check is named `{prefix}`. There are: {}", names.join(", "));
        return ExitCode::from(2);
    }

    println!("| Check | Claim | Each seed | Met | Seconds a run |");
    println!("| --- | --- | --- | --- | --- |");
    let (mut failures, mut adapter) = (0, String::new());
    for (name, Report { claim, seeds, needed, trained }) in
        chosen.iter().flat_map(|(_, work)| work())
    {
        let met = seeds.iter().filter(|(_, met)| *met).count();
        let verdict = if met >= needed { "" } else { " **FAILED**" };
        let figures: Vec<_> = seeds.iter().map(|(figure, _)| figure.as_str()).collect();
        let seconds = trained.seconds / seeds.len() as f64;
        println!(
            "| `{name}` | {claim} | {} | {met} of {}{verdict} | {seconds:.0} |",
            figures.join("; "),
            seeds.len()
        );
        failures += usize::from(met < needed);
        adapter = trained.adapter;
    }
    println!("\nAdapter: {adapter}");
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
