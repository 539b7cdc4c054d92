//! Keeping work within a time budget and the adapter's limits.

use std::collections::VecDeque;
use std::rc::Rc;

use rollick_core::Plan;
use rollick_core::message::{Command, Event, Goal};

use super::support::host;
use super::support::rig::{Rig, open_gpu};
use super::support::tasks::{Actions, pendulum, probe};
use crate::shape::Shape;
use crate::task::{Dispatch, Pass};
use crate::train::evaluation::{self, Verdict};
use crate::train::learner;
use crate::tuning::Tuning;

const MAX_GROUPS: u32 = 65_535;
/// The most that any adapter is asked for.
const LARGEST_BUFFER: u64 = 2 << 30;

fn groups(dispatch: &Dispatch) -> u64 {
    dispatch.grid.map(u64::from).iter().product()
}

/// To one column of workgroups in a dispatch.
fn cut_finely(pass: &mut Pass) {
    let tuning = Tuning { parallelism: 1, ..pass.shape.tuning };
    pass.shape = Rc::new(Shape { tuning, ..Shape::clone(&pass.shape) });
    let pieces: VecDeque<_> = std::iter::from_fn(|| pass.take(0.0)).map(|(one, _)| one).collect();
    assert!(pieces.iter().all(|piece| piece.grid[0] == 1 && piece.grid[2] == 1));
    pass.dispatches = pieces;
}

#[test]
fn cutting_dispatches_changes_no_bit() {
    let gpu = open_gpu();
    let train = |cut: fn(&mut Pass)| {
        let rig = Rig::new(&gpu, Plan::new(pendulum(&["seeds=3"])).unwrap());
        for update in 0..2 {
            rig.run(update, |pass| {
                learner::update(pass);
                cut(pass);
            });
        }
        rig.run(2, |pass| {
            pass.bindings = rig.batch.bind(&gpu, &rig.batch.evaluation_lanes);
            evaluation::play(pass, Verdict::None);
            cut(pass);
        });
        let (batch, state) = (&rig.batch, &rig.batch.state);
        [&state.runs, &state.weights, &state.optimiser, &state.lanes, &batch.evaluation_lanes]
            .map(|buffer| rig.read::<u32>(buffer))
    };
    assert!(train(cut_finely) == train(|_| ()));
}

#[test]
fn the_largest_experiments_are_cut_to_the_budget_and_the_limit_on_workgroups() {
    const DEEPEST: &str = "learner.hidden=[256, 256, 256, 256]";
    let largest: [&[&str]; 4] = [
        &["env.count=1048576", "learner.minibatches=1", "learner.hidden=[96, 96]"],
        &["env.count=1048576", "learner.minibatches=1", DEEPEST],
        &["env.count=256", "seeds=4096", "learner.hidden=[64, 64]", "learner.minibatches=64"],
        &["learner.horizon=4096", "env.max_steps=100000", "evaluation.episodes=16384", DEEPEST],
    ];
    // About one submission's work on each kind of adapter, and no budget at all.
    let budgets = [
        (Tuning::SOFTWARE, 2e9),
        (Tuning::RESIDENT, 2e9),
        (Tuning::GPU, 5e10),
        (Tuning::GPU, f64::MAX),
    ];
    let gpu = open_gpu();
    // Nothing is submitted, so a small batch lends its bindings.
    let rig = Rig::new(&gpu, probe(Actions::Choices(2), |_| ()));

    for (set, (tuning, budget)) in largest.iter().flat_map(|set| budgets.map(|one| (set, one))) {
        let shape = Shape::new(Plan::new(pendulum(set)).unwrap(), tuning);
        shape.check_fits(LARGEST_BUFFER).unwrap();
        let mut pass = Pass { runs: 0..shape.runs(), shape: Rc::new(shape), ..rig.pass(0) };
        learner::update(&mut pass);
        evaluation::play(&mut pass, Verdict::None);

        let mut groups_left: u64 = pass.dispatches.iter().map(groups).sum();
        while let Some((piece, cost)) = pass.take(budget) {
            assert!(cost - tuning.dispatch_cost <= budget, "{set:?}: {piece:?} costs {cost:e}");
            let is_allowed = |size| (1..=MAX_GROUPS).contains(size);
            assert!(piece.grid.iter().all(is_allowed), "{set:?}: {piece:?}");
            groups_left -= groups(&piece);
        }
        assert_eq!(groups_left, 0, "{set:?}");
    }
}

#[test]
fn an_experiment_past_the_buffer_limit_is_refused_with_its_size_and_the_way_out() {
    let host = host::load(pendulum(&[]));
    let too_large = pendulum(&["env.count=1048576", "learner.horizon=32"]);

    let loaded = |event| matches!(event, Event::Loaded { .. }).then_some(());
    let error = host.ask(Command::Load(too_large.into()), loaded).unwrap_err();

    let message = "the rollout would need a buffer of 2560 MiB, and this adapter allows 128 MiB";
    assert_eq!(error.message, message);
    assert!(error.help.as_ref().is_some_and(|help| help.contains("`env.count`")), "{error}");
    assert_eq!(host.train(Goal::default()).metrics.len(), 8, "what was loaded still trains");
}
