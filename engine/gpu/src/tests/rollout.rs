//! What lanes record as they play, end and start again.

use std::collections::HashSet;

use rollick_core::Experiment;
use rollick_core::experiment::{Param, StdMode};

use super::support::rig::{Rig, open_gpu};
use super::support::sample::{BOOTSTRAPPED, GOES_ON, Sample, TERMINAL};
use super::support::tasks::{Actions, PROBE_STATE, add_term, probe};
use super::support::{assert_close, mean, variance};
use crate::environment::lane;
use crate::experience::{self, update};
use crate::runtime::Gpu;

const LANES: usize = 250;
const HORIZON: usize = 16;
const MAX_STEPS: u32 = 10;
/// Places in an observation.
const ORIGIN: usize = 0;
const CLOCK: usize = 1;

/// Its policy's mean is 0, so an action is its noise.
fn rig(gpu: &Gpu, change: impl FnOnce(&mut Experiment)) -> Rig<'_> {
    let plan = probe(Actions::Controls(2), |experiment| {
        (experiment.env.count, experiment.learner.horizon) = (LANES as u32, HORIZON as u32);
        experiment.env.max_steps = MAX_STEPS;
        add_term(experiment, "remembering", "count(wander > 0) + prev(wander)");
        change(experiment);
    });
    let rig = Rig::new(gpu, plan);
    rig.set_weights(&[("actor.linear2.weight".into(), vec![0.0; 32])].into());
    rig
}

/// Some episodes terminate before the time limit, some at it, and some never.
fn vary_lifespans(experiment: &mut Experiment) {
    experiment.env.params.insert("lifespan".into(), Param::Range([5.0, 15.0]));
}

fn collect(rig: &Rig, update: u32) -> Vec<Sample> {
    rig.run(update, experience::play::collect);
    rig.samples()
}

/// Over several updates, as [step][lane].
fn play(rig: &Rig, updates: u32) -> Vec<Sample> {
    (0..updates).flat_map(|update| collect(rig, update)).collect()
}

/// Each sample, with its lane's next.
fn successive(samples: &[Sample]) -> impl Iterator<Item = (&Sample, &Sample)> {
    samples.iter().zip(&samples[LANES..])
}

fn is_start(sample: &Sample) -> bool {
    sample.observation[CLOCK] == 0.0
}

#[test]
fn a_time_limit_bootstraps_from_the_observation_before_the_reset() {
    let samples = play(&rig(&open_gpu(), |_| ()), 2);
    let cut_short: Vec<_> = successive(&samples).filter(|(_, next)| is_start(next)).collect();

    assert!(cut_short.len() > 2 * LANES);
    for (last, _) in cut_short {
        assert_eq!(last.ending, BOOTSTRAPPED);
        assert_eq!(last.next_observation[ORIGIN], last.observation[ORIGIN]);
        assert_eq!(last.next_observation[CLOCK], last.observation[CLOCK] + 1.0);
    }
}

#[test]
fn an_episode_goes_on_from_one_rollout_to_the_next() {
    let samples = play(&rig(&open_gpu(), |_| ()), 2);
    let going_on = successive(&samples).enumerate().filter(|(_, (_, next))| !is_start(next));

    for (index, (sample, next)) in going_on {
        assert_eq!(next.observation[CLOCK], sample.observation[CLOCK] + 1.0);
        if index / LANES == HORIZON - 1 {
            assert_eq!(
                (sample.ending, &sample.next_observation),
                (BOOTSTRAPPED, &next.observation)
            );
        } else {
            assert_eq!(sample.ending, GOES_ON);
        }
    }
    assert!(!samples[HORIZON * LANES..][..LANES].iter().all(is_start));
}

#[test]
fn terminating_at_the_time_limit_leaves_nothing_to_bootstrap() {
    let at_the_limit = |experiment: &mut Experiment| {
        experiment.env.params.insert("lifespan".into(), Param::Fixed(MAX_STEPS.into()));
    };
    let mut samples = play(&rig(&open_gpu(), at_the_limit), 2);
    samples.retain(|sample| sample.observation[CLOCK] == (MAX_STEPS - 1) as f32);

    assert!(samples.len() > LANES);
    assert!(samples.iter().all(|sample| sample.ending == TERMINAL));
}

#[test]
fn successive_starts_differ_and_follow_the_start_distribution() {
    let samples = play(&rig(&open_gpu(), vary_lifespans), 4);
    for (sample, next) in successive(&samples).filter(|(_, next)| is_start(next)) {
        assert_ne!(sample.observation[ORIGIN], next.observation[ORIGIN]);
    }
    let starts: Vec<_> = samples.iter().filter(|sample| is_start(sample)).collect();
    let bits = |start: &&Sample| bytemuck::cast_slice::<_, u32>(&start.observation).to_vec();
    assert_eq!(starts.iter().map(bits).collect::<HashSet<_>>().len(), starts.len());

    let mut origins: Vec<_> = starts.iter().map(|start| start.observation[ORIGIN]).collect();
    origins.sort_by(f32::total_cmp);
    let count = origins.len() as f32;
    for (rank, origin) in origins.into_iter().enumerate() {
        // Kolmogorov's test of uniformity, at a level of 0.1%.
        assert!((origin - rank as f32 / count).abs() < 1.95 / count.sqrt(), "{origin} at {rank}");
    }
}

#[test]
fn an_episode_is_the_same_whatever_came_before_it() {
    let gpu = open_gpu();
    let after = |earlier_updates| {
        let rig = rig(&gpu, vary_lifespans);
        play(&rig, earlier_updates);
        let mut lanes: Vec<u32> = rig.read(&rig.batch.buffers["lanes"]);
        let layout = lane::layout(&rig.shape().plan);
        lanes.chunks_mut(layout.words()).for_each(|one| layout.put(one, "phase", &[lane::ENDED]));
        gpu.write(&rig.batch.buffers["lanes"], &lanes);
        // What a rollout leaves unwritten would differ.
        rig.set_samples(&vec![Sample::default(); LANES * HORIZON]);
        (collect(&rig, 7), rig.read::<u32>(&rig.batch.buffers["lanes"]))
    };
    let after_nothing = after(0);
    assert!(after(1) == after_nothing);
    assert!(after(3) == after_nothing);
}

#[test]
fn first_episodes_are_staggered_and_those_cut_short_stay_out_of_the_metrics() {
    let gpu = open_gpu();
    let rig = rig(&gpu, |_| ());
    let samples = collect(&rig, 0);

    let last_steps = successive(&samples).filter(|(_, next)| is_start(next));
    let lengths: HashSet<_> =
        last_steps.map(|(last, _)| last.observation[CLOCK] as u32 + 1).collect();
    assert_eq!(lengths, (1..=MAX_STEPS).collect());

    let whole = samples.iter().filter(|sample| sample.observation[CLOCK] as u32 + 1 == MAX_STEPS);
    let metrics = update::metrics(rig.shape(), &rig.record());
    assert_eq!(metrics.episode_count as usize, whole.count());
    let means = metrics.episodes.unwrap();
    assert_close("length and score", &[means.length, means.score], &[MAX_STEPS.into(); 2]);
}

#[test]
fn noise_is_held_for_noise_hold_steps_of_an_episode() {
    let gpu = open_gpu();
    for hold in [1, 4] {
        let samples = play(&rig(&gpu, |experiment| experiment.learner.noise_hold = hold), 2);
        for (sample, next) in successive(&samples) {
            let is_fresh = (next.observation[CLOCK] as u32).is_multiple_of(hold);
            assert_eq!(next.action != sample.action, is_fresh, "held for {hold}: {next:?}");
        }
    }
}

#[test]
fn actions_spread_by_the_deviation_that_holds() {
    let gpu = open_gpu();
    for (mode, want) in [(StdMode::Learned, 3.0), (StdMode::Bounded, 0.5), (StdMode::Fixed, 0.2)] {
        let rig = rig(&gpu, |Experiment { learner, .. }| {
            (learner.std_mode, learner.max_std, learner.action_std) = (mode, 0.5, 0.2);
        });
        rig.set_weights(&[("log_std".into(), vec![3_f64.ln(); 2])].into());
        let actions = play(&rig, 2).into_iter().flat_map(|sample| sample.action);
        // From 16,000 draws, 2% is 3.6 standard errors.
        let deviation = mean(actions.map(|action| f64::from(action).powi(2))).sqrt();
        assert!((deviation / want - 1.0).abs() < 0.02, "{mode:?}: {deviation}");
    }
}

#[test]
fn the_observation_normaliser_holds_the_moments_of_all_rollouts() {
    let gpu = open_gpu();
    // So many lanes' tallies are folded before they are summed.
    let vary_lifespans = |experiment: &mut Experiment| {
        vary_lifespans(experiment);
        experiment.env.count = 2500;
    };
    let raw = play(&rig(&gpu, vary_lifespans), 3);
    // The probe ignores actions, so this meets the same states.
    let rig = rig(&gpu, |experiment| {
        vary_lifespans(experiment);
        experiment.learner.normalize_observations = true;
    });
    play(&rig, 3);

    let ended = raw[2 * raw.len() / 3..].iter().filter(|sample| {
        sample.ending == TERMINAL || sample.observation[CLOCK] as u32 + 1 == MAX_STEPS
    });
    assert_eq!(update::metrics(rig.shape(), &rig.record()).episode_count as usize, ended.count());
    let weights = rig.weights();
    for (index, name) in PROBE_STATE.into_iter().enumerate() {
        let seen: Vec<_> = raw.iter().map(|sample| sample.observation[index].into()).collect();
        let got = ["observation.mean", "observation.variance"].map(|key| weights[key][index]);
        assert_close(name, &got, &[mean(seen.iter().copied()), variance(&seen)]);
    }
}
