//! The inventory is learned to near its optimum, and the guide's policy beats the guide's rule.

use rollick_core::Experiment;
use rollick_core::experiment::tables::TableData;
use rollick_core::message::{View, Viewed};
use rollick_core::scores::{EpisodeSet, Scores};
use rollick_core::spreadsheet::Spreadsheet;

use crate::training::{SEEDS, example, parse, train_experiment};
use crate::{Check, Report};

pub(crate) const CHECKS: &[Check] = &[
    // The optima are those of Zipkin (2008), to more digits.
    Check { name: "world-inventory", run: || nears("env = 'inventory'", 4.7285) },
    Check {
        name: "example-inventory-against-a-rule",
        run: || nears(example("inventory-against-a-rule"), 6.8359),
    },
    Check { name: "guide-own-problem", run: guide },
];

/// Over so many periods, the start moves an episode's mean cost by less than 0.1%.
const PERIODS: u32 = 4_000;

/// Each run plays the same fresh episodes.
fn fresh() -> View {
    View::Evaluations(vec![EpisodeSet::fresh(1); SEEDS.len()])
}

fn scores(viewed: &Viewed, run: usize) -> &Scores {
    let Viewed::Evaluations(all) = viewed else { panic!("{viewed:?}") };
    all[run].as_ref().expect("every step is defined")
}

/// Training is the experiment's own. An edit after its last update lengthens the episodes of the evaluation alone.
fn nears(toml: &str, optimum: f32) -> Report {
    let update = parse(toml).updates();
    let edit = format!("\n[[edit]]\nupdate = {update}\nset.env.max_steps = {PERIODS}");
    let trained = train_experiment(parse(&(toml.to_owned() + &edit)), vec![fresh()]);
    let claim =
        format!("Costs within 1% of the optimum, {optimum} a period, over {PERIODS} periods");
    Report::new(claim, trained, |trained, run| {
        let mean = &scores(&trained.viewed[0], run).evaluation.mean;
        let cost = -mean.terms.iter().sum::<f32>() / mean.length;
        (format!("{cost:.3}"), mean.length == PERIODS as f32 && cost <= 1.01 * optimum)
    })
}

fn guide() -> Report {
    let page = include_str!("../../../../docs/guides/own-problem.md");
    let toml = page.split("```").find_map(|block| block.strip_prefix("toml")).expect("it has one");
    let (csv, shop) = (include_bytes!("../../../../docs/guides/sales.csv"), parse(toml));
    let sheet = Spreadsheet::read("sales.csv", csv).expect("it is a CSV file");
    let table_data = TableData::read(&shop.unread(), &shop.environment(), &sheet).expect("it fits");
    let rule = View::Baseline(shop.baseline["mine"].clone(), fresh().into());
    let trained = train_experiment(Experiment { table_data, ..shop }, vec![fresh(), rule]);
    let claim =
        "On held-out days, the policy beats the rule by over twice the standard error".into();
    Report::new(claim, trained, |trained, run| {
        let gain = scores(&trained.viewed[0], run).minus(scores(&trained.viewed[1], run));
        (gain.to_string(), gain.mean > 2.0 * gain.error)
    })
}
