//! Nothing takes a choice that is not allowed, and losses and values count only those that are.

use fastrand::Rng;
use rollick_core::environment::{Allowed, Source};
use rollick_core::experiment::teaching::{Demonstration, Demonstrator};
use rollick_core::experiment::{self, LearnerKind};
use rollick_core::message::{Command, Event, Goal, Planner, Start, Step, View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::run_file::RunFile;
use rollick_core::{Experiment, Plan};

use super::support::assert_close;
use super::support::host::{Host, load};
use super::support::rig::{Rig, open_gpu};
use super::support::sample::{BOOTSTRAPPED, Sample};
use super::support::slopes::{check_slopes, not_held, random_twin, uniform};
use super::support::tasks::{Actions, probe};
use super::support::twin::Twin;
use crate::experience::play;
use crate::runtime::Tuning;

/// Each choice pays its number, and each further place of the ring rules out one more of the highest.
const RING: &str = "interface = 1\nname = 'Ring'\naction_mask = true\nfinite.draws = 0
    state = { place.range = [0, 2], cheated = { boolean = true, event = true } }
    observation.place.range = [0, 2]
    choices = { a = {}, b = {}, c = {}, d = {}, e = {} }
    params.dead_end = { range = [0, 3], default = 3 }
    [defaults]
    env = { count = 64, max_steps = 6 }
    reward = { paid.expr = 'action', cheated = { expr = 'cheated', weight = 10 } }
    score.expr = 'action'";
const RING_WGSL: &str = "
    fn reset(p: Params, rng: ptr<function, Rng>) -> State { return State(); }
    fn allowed(s: State, choice: Action, p: Params) -> bool {
        let last = 4u - u32(s.place);
        return s.place != p.dead_end && choice > 0u && choice <= last;
    }
    fn step(s: State, choice: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
        return Outcome(State((s.place + 1.0) % 3.0, f32(!allowed(s, choice, p))), false);
    }";
/// These are the best choices at each step of an episode.
const BEST: [f32; 6] = [4.0, 3.0, 2.0, 4.0, 3.0, 2.0];

fn ring(kind: LearnerKind) -> Experiment {
    let plain = Experiment::of_source(&Source::new(RING, RING_WGSL).unwrap()).unwrap();
    let mut experiment = plain.with("learner.kind", kind.name()).unwrap();
    let learner = &mut experiment.learner;
    (learner.hidden, learner.horizon, learner.minibatches) = (vec![8], 6, 4);
    (learner.learning_rate, learner.gamma, learner.kl_coef) = (0.03, 0.5, 0.01);
    (learner.group_size, learner.anneal_steps) = (2, 0);
    (experiment.env.count, experiment.steps) = (64, 40 * 64 * 6);
    Plan::new(experiment).unwrap().experiment
}

fn choices(steps: &[Step]) -> Vec<f32> {
    steps.iter().map(|step| step.action[0]).collect()
}

fn replay(host: &Host, rule: Option<&str>) -> Vec<Step> {
    let view = View::Replay { checkpoint: None, start: EpisodeId::default() };
    let rule =
        rule.map(|action| experiment::Rule { action: vec![action.into()], ..Default::default() });
    match host.view(rule.map_or(view.clone(), |rule| View::Baseline(rule, view.into()))) {
        Viewed::Replay(replay) => replay.steps,
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_learner_finds_the_best_allowed_choices_and_never_takes_another() {
    let is_paid = |kind: &LearnerKind| !kind.is_offline() || kind.learns_values();
    let takes_choices = |kind: &LearnerKind| {
        kind.spec().actions != experiment::Actions::Continuous && is_paid(kind)
    };
    for kind in LearnerKind::ALL.into_iter().filter(takes_choices) {
        let host = load(ring(kind));
        let trained = host.train(Goal::default());
        assert_eq!(trained.metrics.len(), 40, "{kind:?}: {:?}", trained.outcomes[0].stop);
        assert!(trained.metrics.iter().all(|metrics| metrics.term_sizes[1] == 0.0), "{kind:?}");
        let steps = replay(&host, None);
        assert_eq!(choices(&steps), BEST, "{kind:?}");
        for step in steps {
            let allowed = step.allowed.unwrap().flags(5).zip(&step.policy);
            assert!(
                allowed.into_iter().all(|(is_allowed, chance)| is_allowed || *chance == 0.0),
                "{step:?}"
            );
            assert_close("chances", &[step.policy.iter().sum::<f32>()], &[1.0]);
        }
    }
}

#[test]
fn the_planner_exact_values_rules_and_random_play_keep_to_the_mask() {
    let host = load(ring(LearnerKind::Ppo));
    let planner = Planner { horizon: 1, samples: 64 };
    let Viewed::Preview(planned) = host.view(View::Preview { planner, restart: None, frames: 6 })
    else {
        panic!()
    };
    assert_eq!(choices(&planned), BEST);

    let Viewed::Exact(exact) = host.view(View::Exact) else { panic!() };
    assert_close("value", &[exact.value(0)], &[(4.0 + 3.0 / 2.0 + 2.0 / 4.0) / (1.0 - 1.0 / 8.0)]);
    assert!(exact.is_optimal(2, 2) && !exact.is_allowed(2, 3) && !exact.is_optimal(2, 3));

    let ruled = choices(&replay(&host, Some("if(allowed_d, 9, a)")));
    assert_eq!(ruled, [4.0, 3.0, 1.0, 4.0, 3.0, 1.0]);
    let Viewed::Audit { findings, .. } = host.view(View::Audit) else { panic!() };
    assert_eq!(findings, [""; 0]);

    let restart = Some(Start::Episode(EpisodeId::default()));
    let Viewed::Drive { user, .. } =
        host.view(View::Drive { restart, actions: vec![vec![4.0]; 3] })
    else {
        panic!()
    };
    let [first, refused] = &user[..] else { panic!("{user:?}") };
    assert_eq!(
        (first.next_allowed, &refused.next_state),
        (Some(Allowed(0b01110)), &first.next_state)
    );
    assert!(
        refused.fault.as_ref().unwrap().to_string().starts_with("the choice `e` is not allowed")
    );
}

#[test]
fn a_state_that_allows_nothing_stops_a_run_and_is_found_by_random_play() {
    let host = load(ring(LearnerKind::Ppo).with("env.params.dead_end", 2).unwrap());
    let cause = "the action mask allows no choice, at t = 2, place = 2";
    let Viewed::Audit { findings, .. } = host.view(View::Audit) else { panic!() };
    assert!(findings.len() == 1 && findings[0].contains(cause), "{findings:?}");
    let Viewed::Refused(error) = host.view(View::Exact) else { panic!() };
    assert!(error.message.contains("no choice is allowed"), "{error}");
    let stop = host.train(Goal::default()).outcomes[0].stop.clone();
    assert!(stop.unwrap().to_string().starts_with(cause));
}

#[test]
fn a_run_that_is_saved_within_its_episodes_resumes_to_the_same_weights() {
    let mut experiment = ring(LearnerKind::Ppo);
    experiment.steps = 4 * experiment.steps_per_update();
    let whole = load(experiment.clone()).train(Goal::default());
    let host = load(experiment);
    host.obey(Command::SingleUpdate, |event| matches!(event, Event::Paused));
    host.obey(Command::Open(host.save()), |event| matches!(event, Event::Restored { .. }));
    assert_eq!(host.train(Goal::default()).hash(), whole.hash());
}

#[test]
fn a_policy_that_is_uniform_over_its_allowed_choices_has_not_stopped_exploring() {
    let gpu = open_gpu();
    for kind in [LearnerKind::Ppo, LearnerKind::Grpo] {
        // Four of the six are allowed in each state.
        let mut plan = probe(Actions::Masked(6), |experiment| {
            (experiment.env.count, experiment.env.max_steps) = (34, 3);
            let learner = &mut experiment.learner;
            (learner.kind, learner.hidden) = (kind, vec![7]);
            (learner.horizon, learner.group_size) = (3, 2);
        });
        plan.restarts.exploration = 1;
        let rig = Rig::new(&gpu, plan);
        rig.set_weights(&random_twin(rig.shape(), &mut Rng::with_seed(5)).weights);
        rig.update(0);
        let shrinks_at = |entropy: f32| {
            let (before, steps) = (rig.weights(), rig.shape().optimiser_steps() as f32);
            rig.change_record(|record| record.losses[0][1] = entropy * steps);
            rig.run_only(1, &["ShrinkHead"]);
            rig.weights() != before
        };
        assert!(!shrinks_at(0.65 * 4f32.ln()) && shrinks_at(0.55 * 4f32.ln()), "{kind:?}");
    }
}

/// A choice that was the only one allowed says nothing against the others.
#[test]
fn cloning_learns_nothing_from_a_forced_choice_and_a_run_file_keeps_the_masks() {
    let experiment = ring(LearnerKind::Ppo);
    let shown = |allowed: u32| {
        let forced = Demonstration {
            by: Demonstrator::Person,
            steps: 1,
            score: 0.0,
            observations: vec![0.0],
            actions: vec![1.0],
            allowed: vec![Allowed(allowed)],
        };
        experiment
            .with_demonstrations(vec![forced])?
            .with("start.from", "demonstrations")?
            .with("start.cloning_steps", 40)
    };
    assert!(shown(0b100).is_err());
    let chance = |allowed| replay(&load(shown(allowed).unwrap()), None)[0].policy[1];
    assert!(
        (chance(0b10) - 0.25).abs() < 0.02 && chance(0b11110) > 0.4,
        "{} {}",
        chance(0b10),
        chance(0b11110)
    );

    let taught = shown(0b110).unwrap();
    let file = RunFile::read(&load(taught.clone()).save()).unwrap();
    assert_eq!(file.experiment.teaching.demonstrations, taught.teaching.demonstrations);
}

/// A rollout of the masked probe, by random weights, for each kind of back end.
fn with_rollouts(kind: LearnerKind, check: impl Fn(&Rig, &Twin, &mut Rng)) {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(5));
    let plan = probe(Actions::Masked(6), |experiment| {
        (experiment.env.count, experiment.env.max_steps) = (34, 3);
        let learner = &mut experiment.learner;
        (learner.kind, learner.hidden, learner.horizon, learner.group_size) = (kind, vec![7], 3, 2);
        (learner.entropy_coef, learner.kl_coef) = (0.3, 0.5);
    });
    let tunings = [Tuning::GPU, Tuning::SOFTWARE, gpu.tuning, not_held(gpu.tuning)];
    for tuning in tunings.into_iter().take(if kind == LearnerKind::Pqn { 4 } else { 1 }) {
        let rig = Rig::tuned(&gpu, plan.clone(), tuning);
        let twin = random_twin(rig.shape(), &mut rng);
        rig.set_weights(&twin.weights);
        rig.run(0, play::collect);
        for Sample { observation, action, allowed, .. } in rig.samples() {
            let phase = (observation[1] + 3.0 * observation[0]) as usize;
            let [now, next] = allowed.unwrap();
            assert!(now.flags(6).eq((0..6).map(|choice| !(phase + choice).is_multiple_of(3))));
            assert!(now.contains(action[0] as usize) && next != now);
        }
        check(&rig, &twin, &mut rng);
    }
}

#[test]
fn the_clipped_loss_has_the_slopes_of_the_masked_distribution() {
    with_rollouts(LearnerKind::Ppo, |rig, twin, rng| {
        let mut samples = rig.samples();
        for sample in &mut samples {
            assert_close("log probability", &[sample.log_prob], &[twin.log_prob(sample)]);
            (sample.advantage, sample.log_prob) =
                (uniform(rng, 2.0), sample.log_prob + uniform(rng, 0.1));
        }
        rig.set_samples(&samples);
        rig.differentiate();
        check_slopes(&[rig.gradient_of(0..1)], twin, rng, |twin, _| twin.actor_loss(&samples, &[]));
    });
}

#[test]
fn the_reference_policy_is_masked_too() {
    with_rollouts(LearnerKind::Grpo, |rig, twin, _| {
        rig.run_only(0, &["Reference"]);
        for sample in rig.samples() {
            assert_close(
                "reference",
                &[sample.reference_log_prob],
                &[twin.reference_log_prob(&sample)],
            );
        }
    });
}

#[test]
fn pqn_values_a_state_and_the_next_by_the_best_choice_that_each_allows() {
    with_rollouts(LearnerKind::Pqn, |rig, twin, _| {
        rig.run_only(0, &["Values"]);
        let best = |sample: &Sample| {
            twin.masked_head("actor", sample).into_iter().fold(f64::MIN, f64::max)
        };
        for sample in rig.samples() {
            assert_close("value", &[sample.value], &[best(&sample)]);
            if sample.ending == BOOTSTRAPPED {
                let allowed = sample.allowed.map(|[_, next]| [next; 2]);
                let next = Sample {
                    observation: sample.next_observation.clone(),
                    allowed,
                    ..Sample::default()
                };
                assert_close("next value", &[sample.next_value], &[best(&next)]);
            }
        }
    });
}
