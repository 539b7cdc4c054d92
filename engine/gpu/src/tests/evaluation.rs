//! Scoring a policy on fresh episodes.

use rollick_core::Plan;
use rollick_core::experiment::LearnerKind;
use rollick_core::message::{Goal, View, Viewed};
use rollick_core::metrics::Episode;

use super::support::rig::{Rig, open_gpu};
use super::support::slopes::random_twin;
use super::support::tasks::{Actions, pendulum, probe, small};
use super::support::{assert_close, host, mean};
use crate::experience::evaluation::{self, Purpose};
use crate::runtime::{Gpu, Tuning};

/// Half of its episodes last 10 steps, and the others 500. The score counts steps.
fn mixed_lengths(lanes: u32, episodes: u32) -> Plan {
    probe(Actions::Choices(3), |experiment| {
        (experiment.env.count, experiment.evaluation.episodes) = (lanes, episodes);
        experiment.env.max_steps = 500;
        experiment.end.terminate = "origin < 0.5 and t == 10".into();
    })
}

/// The mean score that is reported, and the episodes behind it.
fn evaluate(gpu: &Gpu, plan: Plan, updates: u32) -> (f32, Vec<Episode>) {
    let rig = Rig::new(gpu, plan);
    rig.run(updates, |pass| {
        evaluation::play(pass, Purpose::Pause);
    });
    let results = rig.read(&rig.batch.buffers["episodes"]);
    let episodes = evaluation::episodes(rig.shape(), &[rig.record()], &results).remove(0);
    (
        evaluation::summarize(&rig.batch.shape.plan.experiment, &rig.record(), &episodes)
            .mean
            .score,
        episodes,
    )
}

fn lengths(episodes: &[Episode]) -> Vec<f64> {
    episodes.iter().map(|episode| episode.totals.length.into()).collect()
}

#[test]
fn long_episodes_count_as_much_as_short_ones_at_any_lane_count() {
    let gpu = open_gpu();
    for (lanes, count) in [(1, 1001), (4096, 1001), (64, 100)] {
        let (score, episodes) = evaluate(&gpu, mixed_lengths(lanes, count), 0);

        let lengths = lengths(&episodes);
        assert_eq!(lengths.len(), count as usize);
        assert!(lengths.iter().all(|length| [10.0, 500.0].contains(length)), "{lengths:?}");
        assert_close("score", &[score], &[mean(lengths)]);
        let standard_error = 245.0 / (count as f32).sqrt();
        assert!((score - 255.0).abs() < 3.0 * standard_error, "{score} with {lanes} lanes");
    }
}

#[test]
fn each_evaluation_plays_fresh_episodes() {
    let gpu = open_gpu();
    let [first, second] = [0, 1].map(|updates| evaluate(&gpu, mixed_lengths(64, 100), updates).1);
    assert_ne!(lengths(&first), lengths(&second));
}

#[test]
fn a_replay_repeats_an_evaluations_episode() {
    let host = host::load(pendulum(&[]));
    let (evaluation, _) = host.train(Goal::default()).outcomes.remove(0).evaluation.unwrap();
    assert!(evaluation.worst.totals.score < evaluation.best.totals.score);

    for Episode { id, totals } in [evaluation.worst, evaluation.typical, evaluation.best] {
        let viewed = host.view(View::Replay { checkpoint: Some(id.updates), start: id });
        let Viewed::Replay(replay) = viewed else { panic!("{viewed:?}") };
        assert_close("score", &[replay.totals.score], &[totals.score.into()]);
    }
}

/// A replay takes one sample at a time through a network, as `Tuning::SOFTWARE` does in an evaluation.
#[test]
fn every_back_end_evaluates_an_episode_as_its_replay_plays_it() {
    let gpu = open_gpu();
    // PQN has LayerNorm.
    let cases = [
        (LearnerKind::Pqn, Tuning::LEAST_GPU),
        (LearnerKind::Ppo, Tuning::LEAST_GPU),
        (LearnerKind::Ppo, Tuning::SWIFTSHADER),
        (LearnerKind::Ppo, gpu.tuning),
        // A population's workgroups may have fewer samples than invocations.
        (LearnerKind::Es, gpu.tuning),
    ];
    for (kind, tuning) in cases {
        let mut experiment = small(kind, &["evaluation.episodes=101"]);
        experiment.learner.group_size = 8;
        let plan = Plan::new(experiment).unwrap();
        let [alone, together] = [Tuning::SOFTWARE, tuning].map(|tuning| {
            let rig = Rig::tuned(&gpu, plan.clone(), tuning);
            rig.set_weights(&random_twin(rig.shape(), &mut fastrand::Rng::with_seed(1)).weights);
            rig.run(0, |pass| evaluation::play(pass, Purpose::Pause));
            rig.read::<f32>(&rig.batch.buffers["episodes"])
        });
        assert!(alone.iter().any(|&figure| figure != 0.0));
        assert!(alone == together, "{kind:?} on {tuning:?}");
    }
}
