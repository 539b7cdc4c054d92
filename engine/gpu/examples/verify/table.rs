//! Every online learner's preset in every world for one agent. A cell must get most of the way from random play to
//! its row's best, unless its world has a caveat for that learner.

use rollick_core::experiment::LearnerKind;
use rollick_core::number::significant;
use rollick_core::{Environment, Experiment};

use crate::training::{OTHER_SEEDS, TEN_SEEDS, parse, train_experiment};

const SHARE_OF_THE_WAY: f64 = 0.8;
const NEEDED: usize = 9;
/// These presets were chosen with `TEN_SEEDS` in view, so they are judged on as many from `OTHER_SEEDS` on.
const SEEN: [(&str, LearnerKind); 6] = [
    ("ball-and-beam", LearnerKind::Sac),
    ("hopper", LearnerKind::Grpo),
    ("mountain-car-continuous", LearnerKind::Td3),
    ("t-maze", LearnerKind::Pqn),
    ("t-maze", LearnerKind::Es),
    ("walker", LearnerKind::Grpo),
];

fn learners() -> impl Iterator<Item = LearnerKind> {
    LearnerKind::ALL.into_iter().filter(|kind| !kind.is_offline())
}

struct Cell {
    /// A run that stopped before the end has none.
    scores: Vec<f64>,
    seconds: f64,
}

fn mean(scores: &[f64]) -> f64 {
    scores.iter().sum::<f64>() / scores.len() as f64
}

fn preset(world: &Environment, settings: &str) -> Experiment {
    parse(&format!(
        "env = '{}'\nevaluation = {{ every = 100000, episodes = 1000 }}\n{settings}",
        world.id
    ))
}

impl Cell {
    /// The seeds train in pairs, since ten replay buffers may be more than one buffer can hold.
    fn of(world: &Environment, kind: LearnerKind) -> Self {
        let experiment = preset(world, &format!("learner.kind = '{}'", kind.name()));
        let mut cell = Self { scores: Vec::new(), seconds: 0.0 };
        let first = if SEEN.contains(&(&world.id, kind)) { OTHER_SEEDS } else { TEN_SEEDS }.start;
        for seed in (first..).take(TEN_SEEDS.len()).step_by(2) {
            let trained =
                train_experiment(Experiment { seed, seeds: 2, ..experiment.clone() }, Vec::new());
            cell.scores.extend(
                (0..2)
                    .filter(|run| trained.lasted(*run))
                    .map(|run| f64::from(trained.last(run).score)),
            );
            cell.seconds += trained.seconds / TEN_SEEDS.len() as f64;
        }
        cell
    }
}

/// It is the score of an untrained policy's training episodes, whose choices are uniform and whose controls are normal.
fn random_play(world: &Environment) -> f64 {
    let settings = "steps = 1\nlearner = { kind = 'grpo', noise_hold = 1, action_std = 1, std_mode = 'fixed' }";
    let trained = train_experiment(preset(world, settings), Vec::new());
    let scores = trained
        .metrics
        .iter()
        .flat_map(|metrics| &metrics.episodes)
        .map(|means| means.score.into());
    mean(&Vec::from_iter(scores))
}

/// Prints the rows of these worlds, or of all, and returns whether every cell is good enough.
pub(crate) fn check(ids: &[String]) -> bool {
    println!(
        "| Environment | Random | `{}` |",
        Vec::from_iter(learners().map(LearnerKind::name)).join("` | `")
    );
    println!("|{}", " --- |".repeat(learners().count() + 2));
    let is_chosen =
        |world: &Environment| world.agents.is_none() && (ids.is_empty() || ids.contains(&world.id));
    let worlds = Environment::all().iter().filter(|world| is_chosen(world));
    worlds.filter(|world| !check_row(world)).count() == 0
}

fn check_row(world: &Environment) -> bool {
    let cells =
        Vec::from_iter(learners().map(|kind| kind.fits(world).then(|| Cell::of(world, kind))));
    let best = cells.iter().flatten().map(|cell| mean(&cell.scores)).fold(f64::MIN, f64::max);
    let (random, mut holds) = (random_play(world), true);
    let bar = random + SHARE_OF_THE_WAY * (best - random);
    let mut describe = |kind: LearnerKind, Cell { scores, seconds }: &Cell| {
        let met = scores.iter().filter(|score| **score >= bar).count();
        let remark = match (met >= NEEDED, world.caveats.contains_key(kind.name())) {
            (true, _) => "",
            (false, true) => " †",
            (false, false) => " **FAILED**",
        };
        holds &= !remark.contains("FAILED");
        format!("{}, {met}{remark}, {:.0} s", significant(mean(scores), 3), seconds.ceil())
    };
    let row = learners()
        .zip(&cells)
        .map(|(kind, cell)| cell.as_ref().map_or(String::new(), |cell| describe(kind, cell)));
    println!(
        "| `{}` | {} | {} |",
        world.id,
        significant(random, 3),
        Vec::from_iter(row).join(" | ")
    );
    holds
}
