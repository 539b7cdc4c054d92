//! The recurrent layer: its state through episodes, rollouts and resumes, and its gradient through time.

use fastrand::Rng;
use rollick_core::Plan;
use rollick_core::experiment::LearnerKind;
use rollick_core::message::{Command, Event, Goal, Replay, View, Viewed};

use super::support::host::load;
use super::support::rig::{Rig, open_gpu};
use super::support::sample::{BOOTSTRAPPED, GOES_ON, Sample};
use super::support::slopes::{
    check_padding, check_slopes, in_chunks, not_held, random_twin, uniform,
};
use super::support::tasks::{Actions, add_term, preset, probe};
use super::support::twin::Twin;
use super::support::{assert_close, mean};
use crate::experience::play;
use crate::runtime::Tuning;

/// No size fills a block, and each minibatch ends in the middle of a lane's steps.
const LANES: usize = 63;
const HORIZON: usize = 11;
const UNITS: usize = 10;

/// Episodes end in both ways, and at many lengths.
fn plan(kind: LearnerKind, actions: Actions, hidden: &[u32]) -> Plan {
    probe(actions, |experiment| {
        (experiment.env.count, experiment.env.max_steps) = (LANES as u32, HORIZON as u32 + 3);
        experiment.end.terminate = "t > 6 and wander > 0".into();
        add_term(experiment, "wandering", "wander");
        let learner = &mut experiment.learner;
        (learner.kind, learner.memory, learner.hidden) = (kind, UNITS as u32, hidden.into());
        (learner.horizon, learner.minibatches, learner.group_size) = (HORIZON as u32, 2, 3);
        (learner.entropy_coef, learner.kl_coef) = (0.3, 0.2);
    })
}

/// Each sample's observation becomes its episode so far, as the twin takes that. `open` has those of the rollout before.
fn with_episodes(mut samples: Vec<Sample>, open: &mut [Vec<f32>]) -> Vec<Sample> {
    let last_step = samples.len() - LANES;
    for (at, sample) in samples.iter_mut().enumerate() {
        let episode = &mut open[at % LANES];
        episode.extend(&sample.observation);
        sample.observation = [&[0.0; UNITS], &episode[..]].concat();
        sample.next_observation = [&sample.observation[..], &sample.next_observation].concat();
        if sample.ending != GOES_ON && (at < last_step || sample.ending != BOOTSTRAPPED) {
            episode.clear();
        }
    }
    samples
}

/// Plays two rollouts, and returns the second.
fn play(rig: &Rig, twin: &Twin) -> Vec<Sample> {
    let (mut open, layout) = (vec![Vec::new(); LANES], rig.shape().array("lanes").record);
    rig.set_weights(&twin.weights);
    rig.run(0, play::collect);
    with_episodes(rig.samples(), &mut open);
    let lanes = rig.read(&rig.batch.buffers["lanes"]);
    for (episode, lane) in open.iter_mut().zip(lanes.chunks(layout.words())) {
        if layout.whole(lane, "phase") == crate::environment::lane::ENDED {
            episode.clear();
        }
    }
    rig.run(1, play::collect);
    with_episodes(rig.samples(), &mut open)
}

/// The samples at these places. The state from before the rollout or the minibatch is a constant to the gradient.
fn minibatch(twin: &Twin, samples: &[Sample], places: &[Sample]) -> Vec<Sample> {
    let (width, mut steps) = (twin.weights["actor.memory.gate.weight"].len() / UNITS, 0);
    let cut = |(place, dealt): (usize, &Sample)| {
        let (at, mut sample) = (dealt.shuffled as usize, samples[dealt.shuffled as usize].clone());
        let goes_on = place > 0 && at >= LANES && samples[at - LANES].ending == GOES_ON;
        steps = if goes_on { steps + 1 } else { 1 };
        let (before, since) = sample.observation.split_at(sample.observation.len() - steps * width);
        if before.len() > UNITS {
            let (_, state) = twin.remembered("actor", before);
            sample.observation = state.iter().map(|&x| x as f32).chain(since.to_vec()).collect();
        }
        sample
    };
    places.iter().enumerate().map(cut).collect()
}

fn check_gradient(rig: &Rig, twin: &Twin, rng: &mut Rng, loss: impl Fn(&Twin, &[Sample]) -> f64) {
    let played = play(rig, twin);
    // The states that the rollout kept are wiped, so the gradient must find them again.
    let scored = |sample: Sample| Sample {
        advantage: uniform(rng, 2.0),
        value: uniform(rng, 2.0),
        ..sample
    };
    rig.set_samples(&Vec::from_iter(rig.samples().into_iter().map(scored)));
    rig.differentiate();
    let dealt = rig.samples();
    let samples = Vec::from_iter(
        played
            .into_iter()
            .zip(&dealt)
            .map(|(old, new)| Sample { observation: old.observation, ..new.clone() }),
    );
    let count = if rig.shape().is_episodic() { rig.record().kept as usize } else { dealt.len() };
    let last = minibatch(twin, &samples, &dealt[dealt.len().div_ceil(2)..][..count / 2]);
    assert!(last.iter().any(|sample| sample.observation.len() > 40), "some sequences are long");
    check_slopes(&[rig.gradient()], twin, rng, |twin, _| loss(twin, &last));
    check_padding(rig);
}

#[test]
fn ppo_has_the_twins_outputs_and_slopes_through_time_on_each_back_end() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(3));
    let plan = plan(LearnerKind::Ppo, Actions::Controls(2), &[13, 6]);
    let narrow = Tuning { held_blocks: 2, split_rows: 4, ..not_held(gpu.tuning) };
    for tuning in [Tuning::SOFTWARE, Tuning::SWIFTSHADER, Tuning::GPU, gpu.tuning, narrow] {
        let rig = Rig::tuned(&gpu, plan.clone(), in_chunks(&plan, tuning, LANES * HORIZON));
        let twin = random_twin(rig.shape(), &mut rng);
        let samples = play(&rig, &twin);
        rig.run_only(1, &["Values"]);
        assert!(
            samples[..LANES].iter().any(|sample| sample.observation.len() > 40),
            "states carry over"
        );
        for (sample, valued) in samples.iter().zip(rig.samples()) {
            assert_close("log probability", &[sample.log_prob], &[twin.log_prob(sample)]);
            assert_close("value", &[valued.value], &twin.head("critic", &sample.observation));
            if sample.ending == BOOTSTRAPPED {
                assert_close(
                    "next",
                    &[valued.next_value],
                    &twin.head("critic", &sample.next_observation),
                );
            }
        }
        let rig = Rig::tuned(&gpu, plan.clone(), rig.shape().tuning);
        check_gradient(&rig, &twin, &mut rng, |twin, last| {
            twin.actor_loss(last, &[]) + twin.critic_loss(last)
        });
    }
}

#[test]
fn pqn_has_the_twins_slopes_through_time() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(4));
    let rig = Rig::new(&gpu, plan(LearnerKind::Pqn, Actions::Choices(3), &[7]));
    let twin = random_twin(rig.shape(), &mut rng);
    check_gradient(&rig, &twin, &mut rng, |twin, last| {
        mean(last.iter().map(|sample| {
            let value = twin.head("actor", &sample.observation)[sample.action[0] as usize];
            0.5 * (value - f64::from(sample.value) - f64::from(sample.advantage)).powi(2)
        }))
    });
}

#[test]
fn grpo_has_the_twins_slopes_through_whole_episodes_and_a_reference_with_its_own_memory() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(5));
    let rig = Rig::new(&gpu, plan(LearnerKind::Grpo, Actions::Choices(3), &[7]));
    let twin = random_twin(rig.shape(), &mut rng);
    rig.set_weights(&twin.weights);
    rig.run(0, play::collect);
    rig.differentiate();
    let dealt = rig.samples();
    let samples = with_episodes(dealt.clone(), &mut vec![Vec::new(); LANES]);
    let kept = rig.record().kept as usize;
    assert!(kept < dealt.len(), "some episodes are short");
    let places = &dealt[dealt.len().div_ceil(2)..][..kept / 2];
    for sample in places.iter().map(|place| &samples[place.shuffled as usize]) {
        assert_close("reference", &[sample.reference_log_prob], &[twin.reference_log_prob(sample)]);
    }
    let last = minibatch(&twin, &samples, places);
    check_slopes(&[rig.gradient()], &twin, &mut rng, |twin, _| {
        mean(last.iter().map(|sample| {
            let log_ratio = f64::from(sample.reference_log_prob) - twin.log_prob(sample);
            let penalty = twin.learner.kl_coef * (log_ratio.exp() - 1.0 - log_ratio);
            f64::from(sample.value)
                * (twin.clipped_loss(sample, sample.advantage.into(), [0.2; 2]) + penalty)
        }))
    });
}

#[test]
fn a_recurrent_run_learns_what_it_must_remember_resumes_to_the_same_hash_and_replays_its_evaluation()
 {
    let set = ["env.params.corridor=5", "env.count=128", "learner.horizon=16", "steps=61440"];
    let host = load(preset("t-maze", &set));
    let whole = host.train(Goal::default());
    let (evaluation, _) = whole.outcomes[0].evaluation.clone().unwrap();
    assert!(evaluation.mean.score > 0.95, "{evaluation:?}");

    let start = evaluation.typical.id;
    let Viewed::Replay(Replay { steps, .. }) = host.view(View::Replay { checkpoint: None, start })
    else {
        panic!()
    };
    assert_eq!(steps.len() as f32, evaluation.typical.totals.length);
    let Viewed::Actor(actor) = host.view(View::Actor { checkpoint: 30 }) else { panic!() };
    for (t, step) in steps.iter().enumerate() {
        let actor = actor.after(steps[..t].iter().map(|step| &step.observation[..]));
        let logits = actor.activations(&step.observation).pop().unwrap();
        let total: f32 = logits.iter().map(|logit| logit.exp()).sum();
        let chances = Vec::from_iter(logits.iter().map(|logit| f64::from(logit.exp() / total)));
        assert_close("probabilities", &step.policy, &chances);
    }

    host.obey(Command::Load(preset("t-maze", &set).into()), |event| {
        matches!(event, Event::Loaded { .. })
    });
    (0..3).for_each(|_| host.obey(Command::SingleUpdate, |event| matches!(event, Event::Paused)));
    host.obey(Command::Open(host.save()), |event| matches!(event, Event::Restored { .. }));
    assert_eq!(host.train(Goal::default()).hash(), whole.hash());
}
