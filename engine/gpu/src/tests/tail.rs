//! The cap on returns by which a learner of whole episodes raises their CVaR.

use rollick_core::experiment::LearnerKind;

use super::support::rig::{Episode, Rig, open_gpu};
use super::support::tasks::{Actions, probe};

#[test]
fn returns_are_capped_at_the_best_of_the_worst_share_which_falls_from_all_of_them() {
    const LANES: usize = 400;
    let plan = probe(Actions::Choices(2), |experiment| {
        (experiment.env.count, experiment.env.max_steps) = (LANES as u32, 2);
        let learner = &mut experiment.learner;
        (learner.kind, learner.worst_share, learner.worst_share_updates) =
            (LearnerKind::Grpo, 0.2, 4);
    });
    let (gpu, mut rng) = (open_gpu(), fastrand::Rng::with_seed(5));
    let rig = Rig::new(&gpu, plan);
    for (update, worst) in [(0, 320), (1, 240), (3, 80), (50, 80)] {
        for (scale, levels) in [(1e-3, 1 << 20), (1e30, 1 << 20), (1.0, 3)] {
            let paid = |_| scale * (rng.u32(..levels) as f32 / levels as f32 - 0.5);
            let returns = Vec::from_iter((0..LANES).map(paid));
            rig.set_episodes(&Vec::from_iter(
                returns.iter().map(|&paid| Episode { length: 1, paid }),
            ));

            rig.run_only(update, &["CapReturns"]);

            let mut ranked = returns.clone();
            ranked.sort_by(f32::total_cmp);
            let cap = ranked[worst - 1];
            let got = rig.returns_and_states().into_iter().map(|lane| lane[0]);
            assert!(got.eq(returns.iter().map(|paid| paid.min(cap))), "update {update}, {scale}");
            assert_eq!(rig.record().return_cap, cap);
        }
    }
}
