//! Keeping work within a time budget and the adapter's limits.

use std::collections::VecDeque;
use std::rc::Rc;

use rollick_core::Plan;
use rollick_core::message::{Command, Event, Goal};

use super::support::host;
use super::support::rig::{Rig, open_gpu};
use super::support::tasks::pendulum;
use crate::experience::Pass;
use crate::experience::evaluation::{self, Purpose};
use crate::learners::shape_of;
use crate::runtime::Dispatch;
use crate::runtime::Tuning;

const MAX_GROUPS: u32 = 65_535;
/// The most that any adapter is asked for.
const LARGEST_BUFFER: u64 = 2 << 30;

fn groups(dispatch: &Dispatch) -> u64 {
    dispatch.grid.map(u64::from).iter().product()
}

/// To one column of workgroups in a dispatch.
fn cut_finely(pass: &mut Pass) {
    let tuning = Tuning { parallelism: 1, ..pass.shape.tuning };
    let take = || Dispatch::take(&mut pass.dispatches, tuning, 0.0);
    let pieces: VecDeque<_> = std::iter::from_fn(take).map(|(one, _)| one).collect();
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
                pass.shape.learner.update(pass);
                cut(pass);
            });
        }
        rig.run(2, |pass| {
            evaluation::play(pass, Purpose::Pause);
            cut(pass);
        });
        ["runs", "weights", "optimiser", "lanes", "evaluation_lanes"]
            .map(|name| rig.read::<u32>(&rig.batch.buffers[name]))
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
        (Tuning::RESIDENT_512, 2e9),
        (Tuning::GPU, 5e10),
        (Tuning::GPU, f64::MAX),
    ];
    for (set, (tuning, budget)) in largest.iter().flat_map(|set| budgets.map(|one| (set, one))) {
        let shape = shape_of([Plan::new(pendulum(set)).unwrap()], tuning);
        shape.check_fits(LARGEST_BUFFER).unwrap();
        let mut pass = Rc::new(shape).pass(0);
        pass.shape.learner.update(&mut pass);
        evaluation::play(&mut pass, Purpose::Pause);

        let mut groups_left: u64 = pass.dispatches.iter().map(groups).sum();
        while let Some((piece, cost)) = Dispatch::take(&mut pass.dispatches, tuning, budget) {
            let name = (piece.kernel.file, piece.grid);
            assert!(cost - tuning.dispatch_cost <= budget, "{set:?}: {name:?} costs {cost:e}");
            let is_allowed = |size| (1..=MAX_GROUPS).contains(size);
            assert!(piece.grid.iter().all(is_allowed), "{set:?}: {name:?}");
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
