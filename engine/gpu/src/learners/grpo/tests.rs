//! GRPO's advantages, loss and gradient, against the reference and the twin.

use std::collections::HashSet;

use fastrand::Rng;
use rollick_core::Plan;
use rollick_core::experiment::{Activation, Average, LearnerKind, Term};
use rollick_core::metrics::{EQUAL_GROUPS, PASS_AT_1, PASS_AT_K, REFERENCE_KL};

use crate::experience::Run;
use crate::experience::update;
use crate::runtime::Tuning;
use crate::tests::support::reference::{assert_gradient, load, number, numbers, rows, tensors};
use crate::tests::support::rig::{Episode, Rig, open_gpu};
use crate::tests::support::sample::Sample;
use crate::tests::support::slopes::{
    check_padding, check_slopes, in_chunks, random_sample, random_twin, uniform,
};
use crate::tests::support::tasks::{Actions, PROBE_STATE, add_term, probe};
use crate::tests::support::twin::Twin;
use crate::tests::support::{assert_close, mean, variance};

#[test]
fn each_way_to_compare_and_average_matches_the_reference() {
    let (gpu, reference) = (open_gpu(), load("grpo"));
    let input = |key: &str| numbers(&reference["inputs"][key]);
    let [lengths, returns, actions, log_probs] =
        ["lengths", "returns", "actions", "old_log_probs"].map(input);
    let episode =
        |(&length, &paid): (&f64, &f64)| Episode { length: length as u32, paid: paid as f32 };
    let episodes: Vec<_> = lengths.iter().zip(&returns).map(episode).collect();
    let sample = |(index, observation): (usize, _)| Sample {
        observation,
        action: vec![actions[index] as f32],
        log_prob: log_probs[index] as f32,
        ..Sample::default()
    };
    let observations = rows(&reference["inputs"]["obs"], PROBE_STATE.len());
    let samples: Vec<_> = observations.into_iter().enumerate().map(sample).collect();

    for want in reference["outputs"].as_array().unwrap() {
        let case = &want["config"];
        let plan = probe(Actions::Choices(3), |experiment| {
            experiment.learner.kind = LearnerKind::Grpo;
            experiment.learner.group_size = number(&reference["config"]["group_size"]) as u32;
            experiment.env.count = episodes.len() as u32;
            experiment.env.max_steps = (samples.len() / episodes.len()) as u32;
            let mut learner = serde_json::to_value(&experiment.learner).unwrap();
            learner.as_object_mut().unwrap().extend(case.as_object().unwrap().clone());
            experiment.learner = serde_json::from_value(learner).unwrap();
        });
        let rig = Rig::new(&gpu, plan);
        rig.set_weights(&tensors("", &reference["weights"]));
        rig.set_episodes(&episodes);
        rig.set_samples(&samples);
        rig.differentiate();

        let got: Vec<_> =
            rig.samples()[..episodes.len()].iter().map(|first| first.advantage).collect();
        assert_close(&format!("{case}: advantages"), &got, &numbers(&want["advantages"]));
        let metrics = update::metrics(rig.shape(), &rig.record());
        for (key, got) in [
            ("policy_loss", metrics.policy_loss),
            ("entropy", metrics.entropy),
            ("clip_fraction", metrics.clipfrac),
        ] {
            assert_close(&format!("{case}: {key}"), &[got.unwrap()], &[number(&want[key])]);
        }
        assert_gradient(&case.to_string(), &rig.gradient(), &tensors("actor.", &want["gradients"]));
    }
}

#[test]
fn a_groups_lanes_share_their_luck_but_not_their_choices_and_each_plays_one_episode() {
    let gpu = open_gpu();
    let plan = probe(Actions::Controls(1), |experiment| {
        (experiment.env.count, experiment.env.max_steps) = (30, 6);
        let learner = &mut experiment.learner;
        (learner.kind, learner.hidden, learner.group_size) = (LearnerKind::Grpo, vec![7], 3);
        learner.gamma = 0.5;
        add_term(experiment, "action", "raw_action");
        experiment.end.terminate = "origin < 0.5 and t == 2".into();
    });
    let rig = Rig::new(&gpu, plan);
    let mut seen = HashSet::new();
    for update in 0..2 {
        rig.run_only(update, &["Collect"]);
        let (lanes, samples) = (rig.returns_and_states(), rig.samples());
        for (index, lane) in lanes.iter().enumerate() {
            let [paid, origin, clock, ..] = lane[..] else { panic!("{lane:?}") };
            assert_eq!(clock, if origin < 0.5 { 2.0 } else { 6.0 });
            assert_eq!(lane[1..], lanes[index - index % 3][1..]);
            assert_eq!(seen.insert(origin.to_bits()), index % 3 == 0, "groups start apart");
            assert!(seen.insert(paid.to_bits()), "lanes choose apart");

            let steps = samples[index..].iter().step_by(lanes.len()).take(clock as usize);
            let discounted =
                steps.zip(0..).map(|(step, t)| f64::from(step.action[0]) * 0.5f64.powi(t));
            assert_close("return", &[paid], &[discounted.sum()]);
        }
    }
}

/// The longest episodes take more than one dispatch.
#[test]
fn a_steps_reward_to_go_is_compared_with_the_episodes_that_last_as_long_and_has_no_potential() {
    const SIZE: usize = 4;
    let plan = probe(Actions::Controls(1), |experiment| {
        (experiment.env.count, experiment.env.max_steps) = (6 * SIZE as u32, 140);
        let learner = &mut experiment.learner;
        (learner.kind, learner.hidden, learner.gamma) = (LearnerKind::Grpo, vec![7], 0.9);
        (learner.group_size, learner.own.grpo.reward_to_go) = (SIZE as u32, true);
        add_term(experiment, "action", "raw_action");
        let potential = Term { potential: Some("raw_action".into()), ..Term::default() };
        experiment.reward.insert("shaping".into(), potential);
        experiment.end.terminate = "raw_action > 2.4".into();
    });
    let gpu = open_gpu();
    let rig = Rig::new(&gpu, plan);
    rig.run_only(0, &["Collect", "Groups", "RewardToGo", "Deal"]);

    let (lanes, samples) = (rig.returns_and_states(), rig.samples());
    let lengths = Vec::from_iter(lanes.iter().map(|lane| lane[2] as usize));
    assert!(lengths.contains(&140) && lengths.iter().any(|length| *length < 100), "{lengths:?}");
    let step = |lane: usize, t: usize| &samples[t * lanes.len() + lane];
    let to_go = |lane: usize, t: usize| {
        let rewards = (t..lengths[lane]).map(|t| f64::from(step(lane, t).action[0]));
        rewards.rfold(0.0, |later, reward| reward + 0.9 * later)
    };
    for (lane, &length) in lengths.iter().enumerate() {
        let advantage = |t| {
            let group = (lane - lane % SIZE..).take(SIZE).filter(|other| t < lengths[*other]);
            let returns = Vec::from_iter(group.map(|other| to_go(other, t)));
            if returns.len() == 1 { 0.0 } else { standardised(to_go(lane, t), &returns) }
        };
        let got = Vec::from_iter((0..length).map(|t| step(lane, t).advantage));
        assert_close("advantages", &got, &Vec::from_iter((0..length).map(advantage)));
    }
}

/// More groups than the workgroup that numbers their samples has invocations.
const GROUPS: usize = 67;
const GROUP_SIZE: usize = 3;
const LANES: usize = GROUPS * GROUP_SIZE;
const MAX_STEPS: usize = 7;
const MINIBATCHES: usize = 2;
const PASS_SCORE: f32 = 1.5;

fn ragged_plan() -> Plan {
    probe(Actions::Controls(5), |experiment| {
        (experiment.env.count, experiment.env.max_steps) = (LANES as u32, MAX_STEPS as u32);
        let learner = &mut experiment.learner;
        (learner.kind, learner.group_size) = (LearnerKind::Grpo, GROUP_SIZE as u32);
        (learner.hidden, learner.activation) = (vec![7], Activation::Relu);
        (learner.minibatches, learner.own.grpo.pass_score) =
            (MINIBATCHES as u32, PASS_SCORE.into());
        (learner.own.grpo.average_by, learner.own.grpo.drop_equal_groups) =
            (Average::Episode, true);
        (learner.own.grpo.clip_high, learner.kl_coef) = (0.28, 0.4);
        (learner.entropy_coef, learner.bounds_coef) = (0.3, 0.7);
    })
}

/// A minibatch then ends inside a chunk, and has further chunks that are empty.
#[test]
fn ragged_minibatches_have_the_twins_slopes_over_several_chunks_and_none_with_every_group_dropped()
{
    let (gpu, plan, mut rng) = (open_gpu(), ragged_plan(), Rng::with_seed(5));
    let rigs = [Tuning::GPU, gpu.tuning]
        .map(|tuning| Rig::tuned(&gpu, plan.clone(), in_chunks(&plan, tuning, 250)));
    let mut twin = random_twin(rigs[0].shape(), &mut rng);
    // A reference near the policy keeps their odds in proportion.
    for (name, tensor) in
        twin.weights.clone().into_iter().filter(|(name, _)| !name.starts_with("ref"))
    {
        let near = tensor.iter().map(|&weight| f64::from(weight as f32 + uniform(&mut rng, 0.03)));
        twin.weights
            .insert(format!("reference.{}", name.trim_start_matches("actor.")), near.collect());
    }
    let is_dropped = |lane: usize| lane / GROUP_SIZE % 5 == 1;
    let episode = |lane| Episode {
        length: rng.u32(1..=MAX_STEPS as u32),
        paid: if is_dropped(lane) { 0.1 } else { uniform(&mut rng, 2.0) },
    };
    let episodes: Vec<_> = (0..LANES).map(episode).collect();
    let is_kept =
        |at: usize| !is_dropped(at % LANES) && at / LANES < episodes[at % LANES].length as usize;
    // Any use of a sample that is not kept would spoil the whole gradient.
    let sample = |at| match is_kept(at) {
        true => random_sample(&twin, &["actor"], &mut rng),
        false => Sample { observation: vec![f32::NAN; 5], log_prob: f32::NAN, ..Sample::default() },
    };
    let samples: Vec<_> = (0..LANES * MAX_STEPS).map(sample).collect();

    let gradients = rigs.each_ref().map(|rig| {
        rig.set_weights(&twin.weights);
        rig.set_episodes(&episodes);
        rig.set_samples(&samples);
        rig.differentiate();
        rig.gradient()
    });
    let kept: Vec<_> = (0..samples.len()).filter(|&at| is_kept(at)).collect();
    let order: Vec<_> = rigs[0].samples().iter().map(|place| place.shuffled as usize).collect();
    let first = &order[..kept.len().div_ceil(MINIBATCHES)];
    let last = &order[samples.len().div_ceil(MINIBATCHES)..][..kept.len() / MINIBATCHES];
    let mut dealt = [first, last].concat();
    dealt.sort_unstable();
    assert_eq!(dealt, kept, "an epoch takes each kept sample once");
    assert!(last.len() > 250);

    let kept_episodes = (0..LANES).filter(|&lane| !is_dropped(lane)).count();
    let mean_length = kept.len() as f64 / kept_episodes as f64;
    check_slopes(&gradients, &twin, &mut rng, |twin, _| {
        mean(last.iter().map(|&at| {
            let weight = mean_length / f64::from(episodes[at % LANES].length);
            weight * step_loss(twin, &samples[at], advantage(&episodes, at % LANES))
        }))
    });

    let share = |holds: &dyn Fn(&[Episode]) -> bool, size| {
        mean(episodes.chunks(size).map(|some| f64::from(holds(some))))
    };
    let passes = |some: &[Episode]| some.iter().any(|episode| episode.paid >= PASS_SCORE);
    let distance =
        |&at: &usize| f64::from(samples[at].log_prob) - twin.reference_log_prob(&samples[at]);
    let measures = [
        (EQUAL_GROUPS, 1.0 - kept_episodes as f64 / LANES as f64),
        (PASS_AT_1, share(&passes, 1)),
        (PASS_AT_K, share(&passes, GROUP_SIZE)),
        (REFERENCE_KL, mean(first.iter().map(distance))),
    ];
    for rig in &rigs {
        let got = update::metrics(rig.shape(), &rig.record()).measures;
        for (name, want) in measures {
            assert_close(name, &[got[name]], &[want]);
        }
        check_padding(rig);
        check_every_group_dropped(rig);
    }
}

/// The sums of the minibatch before are still there, to be mistaken for new ones.
fn check_every_group_dropped(rig: &Rig) {
    rig.set_episodes(&[Episode { length: 4, paid: 0.1 }; LANES]);
    rig.differentiate();
    assert!(rig.gradient().values().flatten().all(|&slope| slope == 0.0));
    rig.run_only(1, &["Adam"]);

    let metrics = update::metrics(rig.shape(), &rig.record());
    assert_eq!(rig.record().status, Run::TRAINING);
    assert_eq!((metrics.policy_loss, metrics.measures[EQUAL_GROUPS]), (None, 1.0));
}

fn advantage(episodes: &[Episode], lane: usize) -> f64 {
    let group = &episodes[lane - lane % GROUP_SIZE..][..GROUP_SIZE];
    let returns: Vec<_> = group.iter().map(|episode| f64::from(episode.paid)).collect();
    standardised(returns[lane % GROUP_SIZE], &returns)
}

fn standardised(own: f64, returns: &[f64]) -> f64 {
    let size = returns.len() as f64;
    (own - mean(returns.iter().copied())) / (variance(returns) * size / (size - 1.0)).sqrt()
}

fn step_loss(twin: &Twin, sample: &Sample, advantage: f64) -> f64 {
    let log_odds = twin.reference_log_prob(sample) - twin.log_prob(sample);
    let clips = [twin.learner.own.grpo.clip_low, twin.learner.own.grpo.clip_high];
    twin.clipped_loss(sample, advantage, clips)
        + twin.learner.kl_coef * (log_odds.exp() - log_odds - 1.0)
}
