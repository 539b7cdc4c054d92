//! The reward that is learned from answers: its loss, its teachers, and runs that repeat with them.

use fastrand::Rng;
use rollick_core::experiment::LearnerKind::{self, Ppo, Sac};
use rollick_core::experiment::teaching::{Answer, Choice};
use rollick_core::message::{Command, Event, Goal, View, Viewed};
use rollick_core::metrics::{ANSWERS, HELD_OUT_ACCURACY, SCRIPTED_ANSWERS};
use rollick_core::run_file::RunFile;
use rollick_core::{Experiment, Plan};

use super::repeats::{again_from, resume, saves};
use super::support::host::{Host, load, train};
use super::support::reference::{self, assert_gradient, number, numbers, rows, tensors};
use super::support::rig::{Rig, open_gpu};
use super::support::slopes::{check_slopes, random_twin, uniform};
use super::support::tasks::{preset, small};
use super::support::{Tensors, assert_close, mean};
use crate::experience::preferences::{HOLD_OUT, learn, write_answers};
use crate::runtime::Tuning;

const PAIRS: usize = 12;
const CLIP_STEPS: usize = 6;
/// The mountain car's two observations and three choices.
const INPUTS: usize = 5;
const NETWORKS: [&str; 3] = ["reward1", "reward2", "reward3"];

/// Its one minibatch has each answer that is not held out, once.
fn plan(size_coef: f64) -> Plan {
    plan_with(size_coef, &[])
}

fn plan_with(size_coef: f64, first: &[&str]) -> Plan {
    let preferences = format!(
        "preferences={{ answers = 15, clip_steps = {CLIP_STEPS}, pairs = {PAIRS}, minibatches = 1, size_coef = {size_coef} }}"
    );
    let learner = "learner={ hidden = [16, 16], activation = 'tanh' }";
    let set = ["env.count=64", "reward.liked.learned=preferences", learner, &preferences];
    Plan::new(preset("mountain-car", &[first, &set].concat())).unwrap()
}

fn answer(clips: [Vec<f32>; 2], label: f64) -> Answer {
    let choices = [Choice::Left, Choice::Right, Choice::Equal];
    let choice = choices.into_iter().find(|choice| f64::from(choice.label()) == label).unwrap();
    Answer { choice, clips, update: 0, undone: None }
}

/// The ensemble's gradient, with `held_out` in each place that is kept from it.
fn differentiate(rig: &Rig, learned: &[Answer], held_out: &Answer) -> Tensors {
    let all = learned.chunks(HOLD_OUT as usize - 1).flat_map(|some| some.iter().chain([held_out]));
    write_answers(rig.gpu, &rig.batch, all);
    rig.run(0, |pass| {
        learn(pass);
        pass.dispatches.retain(|one| one.kernel.name() != "Adam");
    });
    rig.gradient_of(rig.shape().ensemble())
}

#[test]
fn the_loss_and_its_gradients_match_the_reference_and_ignore_held_out_answers() {
    let (gpu, reference) = (open_gpu(), reference::load("bradley_terry"));
    let (rig, want) = (Rig::new(&gpu, plan(0.0)), &reference["outputs"]);
    let clips = rows(&reference["inputs"]["segments"], CLIP_STEPS * INPUTS);
    let answers: Vec<_> = (clips.chunks(2).zip(numbers(&reference["inputs"]["labels"])))
        .map(|(pair, label)| answer([pair[0].clone(), pair[1].clone()], label))
        .collect();
    let of_each =
        |value| NETWORKS.iter().flat_map(|name| tensors(&format!("{name}."), value)).collect();
    rig.set_weights(&of_each(&reference["weights"]));

    let lead = numbers(&want["logits"])[0];
    for (label, agreed) in [(1.0, lead > 0.0), (0.0, lead < 0.0)] {
        let gradient = differentiate(&rig, &answers, &answer(answers[0].clips.clone(), label));
        assert_gradient("bradley_terry", &gradient, &of_each(&want["gradients"]));
        let record = rig.record();
        let losses = rig.shape().ensemble().map(|at| record.losses[at as usize][0]);
        assert_close("loss", &Vec::from_iter(losses), &[number(&want["loss"]); 3]);
        assert_eq!((record.decided, record.agreed), (3.0, 3.0 * f32::from(agreed)));
    }
}

#[test]
fn clips_that_end_early_and_the_loss_on_size_have_the_twins_slopes() {
    const SIZE_COEF: f64 = 0.3;
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(3));
    let rigs = [Tuning::GPU, gpu.tuning].map(|tuning| Rig::tuned(&gpu, plan(SIZE_COEF), tuning));
    let twin = random_twin(rigs[0].shape(), &mut rng);
    let mut clip =
        |_| Vec::from_iter((0..rng.usize(1..=CLIP_STEPS) * INPUTS).map(|_| uniform(&mut rng, 1.0)));
    let answers: Vec<_> =
        (0..PAIRS).map(|at| answer([0, 1].map(&mut clip), (at % 3) as f64 / 2.0)).collect();

    let gradients = rigs.each_ref().map(|rig| {
        rig.set_weights(&twin.weights);
        differentiate(rig, &answers, &answers[0])
    });
    check_slopes(&gradients, &twin, &mut rng, |twin, tensor| {
        let network = tensor.split_once('.').unwrap().0;
        mean(answers.iter().map(|Answer { choice, clips, .. }| {
            let [left, right] = clips.each_ref().map(|clip| {
                Vec::from_iter(clip.chunks(INPUTS).map(|step| twin.head(network, step)[0]))
            });
            let lead = left.iter().sum::<f64>() - right.iter().sum::<f64>();
            let squares: f64 = left.iter().chain(&right).map(|reward| reward * reward).sum();
            lead.exp().ln_1p() - f64::from(choice.label()) * lead
                + SIZE_COEF * squares / (2 * CLIP_STEPS) as f64
        }))
    });
}

/// A workgroup then takes eight samples at a time, whatever the size of its subgroup.
#[test]
fn a_population_with_eight_lanes_for_a_member_leaves_the_gradient_as_it_is() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(4));
    let plan = plan_with(0.3, &["learner.kind=es", "learner.group_size=8"]);
    let mut clip = |_| Vec::from_iter((0..CLIP_STEPS * INPUTS).map(|_| uniform(&mut rng, 1.0)));
    let answers: Vec<_> =
        (0..PAIRS).map(|at| answer([0, 1].map(&mut clip), (at % 2) as f64)).collect();
    let [want, got] = [Tuning::SOFTWARE, gpu.tuning].map(|tuning| {
        differentiate(&Rig::tuned(&gpu, plan.clone(), tuning), &answers, &answers[0])
    });
    assert_gradient("population", &got, &want);
}

/// The pendulum, paid the learned reward alone.
fn taught(kind: LearnerKind, set: &[&str]) -> Experiment {
    let learned = [
        "reward.right.weight=0",
        "reward.liked.learned=preferences",
        "preferences={ clip_steps = 2, answers = 120, learning_rate = 0.02 }",
    ];
    small(kind, &[&learned, set].concat())
}

const TEACHER: &str = "preferences.teacher=torque";

/// With the pendulum on each side.
fn torques(host: &Host) -> Vec<f32> {
    match host.view(View::Probe { states: vec![vec![-1.5, 0.0], vec![1.5, 0.0]] }) {
        Viewed::Probe(steps) => steps.iter().map(|step| step.action[0]).collect(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_scripted_teacher_is_followed_and_its_errors_show_in_the_accuracy() {
    let accuracy = |error_rate: f64| {
        let host = load(taught(Sac, &[TEACHER, &format!("preferences.error_rate={error_rate}")]));
        let measures = host.train(Goal::default()).metrics.pop().unwrap().measures;
        assert_eq!((measures[SCRIPTED_ANSWERS], measures.get(ANSWERS)), (120.0, None));
        (measures[HELD_OUT_ACCURACY], torques(&host))
    };
    let (faultless, torques) = accuracy(0.0);
    assert!(
        faultless > 0.75 && torques.iter().all(|&torque| torque > 1.0),
        "{faultless} {torques:?}"
    );
    let (guessing, _) = accuracy(0.5);
    assert!(guessing < 0.75, "{guessing}");
}

#[test]
fn a_scripted_run_resumes_and_rewinds_to_the_same_weights() {
    // The replay buffer then also keeps what is hidden, for the learned reward.
    let set = [TEACHER, "env.hide=cos_theta", "env.history=2"];
    let whole = train(taught(Sac, &set));
    let host = load(taught(Sac, &set));
    for (updates, file) in saves(&host, &[3, 20]) {
        assert_eq!(resume(&host, file).hash(), whole.hash(), "from update {updates}");
    }
    drop(host);
    let host = load(taught(Sac, &set));
    host.train(Goal::default());
    assert_eq!(again_from(&host, 8), whole.hash());
}

/// For the clip with more torque.
fn answer_pair(host: &Host, number: u32) {
    let Viewed::Pair(pair) = host.view(View::Pair { number }) else { panic!("not a pair") };
    assert!(
        pair.iter()
            .all(|clip| !clip.drawings.is_empty() && clip.inputs.len() == 4 * clip.drawings.len())
    );
    let clips = pair.map(|clip| clip.inputs);
    let [left, right] =
        clips.each_ref().map(|clip| clip.chunks(4).map(|step| step[3]).sum::<f32>());
    let choice = if left > right { Choice::Left } else { Choice::Right };
    host.obey(Command::Answer { clips, choice }, |event| matches!(event, Event::Edited { .. }));
}

#[test]
fn a_persons_answers_teach_and_repeat_from_the_run_file_to_the_same_weights() {
    let host = load(taught(Ppo, &["constraint.effort.limit=1e9"]));
    let undo = || host.obey(Command::UndoAnswer, |event| matches!(event, Event::Edited { .. }));
    let mut files = Vec::new();
    for turn in 0..4 {
        (0..8).for_each(|pair| answer_pair(&host, 8 * turn + pair));
        // One that no update has met, and then one that an update has.
        undo();
        saves(&host, &[1]);
        undo();
        files.push(host.save());
    }
    let live = host.train(Goal::default());
    assert_eq!(live.metrics.last().unwrap().measures[ANSWERS], 24.0);
    assert!(torques(&host).iter().all(|&torque| torque > 1.0), "{:?}", torques(&host));

    let saved = RunFile::read(&host.save()).unwrap().experiment;
    assert_eq!(again_from(&host, 12), live.hash(), "rewound");
    assert_eq!(resume(&host, files.pop().unwrap()).hash(), live.hash(), "resumed");
    assert_ne!(resume(&host, files.pop().unwrap()).hash(), live.hash(), "with fewer answers");
    drop(host);
    assert_eq!(train(saved).hash(), live.hash(), "repeated");
}
