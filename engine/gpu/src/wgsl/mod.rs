//! Composes a kernel from WGSL files and the parts that vary: sizes, tiles and expressions.

mod alone;
mod environment;
mod gradients;
mod judge;
mod passes;
mod resident;
mod tiles;

use std::collections::{HashMap, HashSet};

use rollick_core::experiment::{Activation, Beginning, Term};

pub(crate) use self::gradients::gradient_jobs;
pub(crate) use self::judge::describe_fault;
use crate::shape::Shape;

/// Appends a line to a `String`.
macro_rules! emit {
    ($code:expr, $($format:tt)*) => {{
        $code.push_str(&format!($($format)*));
        $code.push('\n');
    }};
}
use emit;

#[derive(Clone, Copy)]
pub(crate) enum Part {
    File(&'static str),
    /// The environment, the expressions and `transition`.
    Transition,
    /// `infer`: one sample's pass through a network.
    Infer,
    /// The same, for a workgroup whose invocations call it together, and `hold_weights` before it.
    InferTogether,
    /// `value_and_slopes`: a network's first output, with its derivatives by the inputs. It is called as
    /// `InferTogether` is, and after `hold_for_backward` if those are wanted.
    Slopes,
    /// `is_weight`: 1 where a slot holds one of the actor's weights, and 0 for padding.
    IsWeight,
    /// The rollout's samples.
    Sample,
    /// Reading a scripted state.
    Script,
    /// Between a finite environment's states and their numbers.
    Numbering,
    SignalCheck,
    /// The entry point that values a rollout, in the form that suits the shape.
    Values,
    /// The entry point that takes a learner's loss forward and back, in the form that suits the shape.
    Loss,
    LayerGradients,
}

pub(crate) fn file(path: &str) -> &'static str {
    rollick_shaders::file(path).unwrap_or_else(|| panic!("no shader file `{path}`"))
}

pub(crate) fn compose(parts: &[Part], shape: &Shape, group: u32) -> String {
    let mut code =
        ["common/records", "common/math", "common/random", "nn/blocks"].map(file).join("\n");
    let mut worlds_own = String::new();
    for part in parts {
        code.push('\n');
        code += &match part {
            Part::File(path) => file(path).into(),
            Part::Transition => {
                let environment = &shape.plan.environment;
                let is_trusted = !environment.is_own() || environment.inspected.get().is_some();
                assert!(is_trusted, "an environment is admitted before it is composed");
                let shader = environment.shader().expect("environments are inspected or tested");
                worlds_own = shader.text;
                let files = ["rollout/expression", "rollout/transition"].map(file).join("\n");
                [
                    environment.interface(),
                    files,
                    environment::glue(shape),
                    judge::judge(shape),
                    learned_reward(shape),
                ]
                .join("\n")
            }
            Part::Infer => alone::infer(shape, "infer"),
            Part::InferTogether if shape.is_resident() => resident_forward(shape),
            Part::InferTogether => alone::infer(shape, "infer") + file("nn/alone"),
            Part::Slopes if shape.is_resident() => [
                file("nn/slopes"),
                &resident_forward(shape),
                &resident::backward(shape),
                &resident::slopes(shape),
            ]
            .concat(),
            Part::Slopes => ["nn/slopes", "nn/alone"].map(file).concat() + &alone::slopes(shape),
            Part::IsWeight => gradients::is_weight(shape),
            Part::Sample if shape.plan.experiment.constraint.is_empty() => {
                ["rollout/sample", "rollout/reward_alone"].map(file).concat()
            }
            Part::Sample => ["rollout/sample", "rollout/reward_and_costs"].map(file).concat(),
            Part::Script => environment::scripted_state(shape),
            Part::SignalCheck => environment::first_bad_signal(shape),
            Part::Numbering => environment::numbering(shape),
            Part::Values if shape.is_resident() => {
                resident_forward(shape) + file("learners/resident_values")
            }
            Part::Values => {
                ["nn/rows", "nn/layer_norm", "learners/values"].map(file).join("\n")
                    + &passes::forward(shape)
            }
            Part::Loss if shape.is_resident() => {
                let files = ["nn/loss", "nn/resident_loss"].map(file).join("\n");
                [
                    files,
                    resident_forward(shape),
                    resident::backward(shape),
                    resident::gradient(shape),
                ]
                .join("\n")
            }
            Part::Loss => {
                let files =
                    ["nn/rows", "nn/layer_norm", "nn/loss", "nn/tiled_loss"].map(file).join("\n");
                [files, passes::forward(shape), passes::backward(shape)].join("\n")
            }
            Part::LayerGradients => gradients::layer_gradients(shape),
        };
    }
    constants(shape, group, &code) + &with_arrays_spelled_out(&code) + &worlds_own
}

/// naga takes two aliases of one array for two types, and then defines their helpers twice in HLSL,
/// which no Direct3D compiler accepts. Firefox uses naga too, so this is mended in the text.
fn with_arrays_spelled_out(code: &str) -> String {
    fn array_alias(line: &str) -> Option<(&str, &str)> {
        let alias = line.strip_prefix("alias ")?.trim_end().strip_suffix(';')?.split_once(" = ");
        alias.filter(|(_, ty)| ty.starts_with("array<"))
    }
    let arrays: HashMap<_, _> = code.lines().filter_map(array_alias).collect();
    let lines = code.split_inclusive('\n').filter(|line| array_alias(line).is_none());
    let mut spelled = String::with_capacity(code.len());
    for piece in lines.flat_map(|line| line.split_inclusive(ends_word)) {
        let (word, end) = piece.split_at(piece.find(ends_word).unwrap_or(piece.len()));
        spelled.extend([arrays.get(word).unwrap_or(&word), end]);
    }
    spelled
}

fn ends_word(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

fn learned_reward(shape: &Shape) -> String {
    if !shape.plan.experiment.learns_reward() {
        return file("rollout/unlearned").into();
    }
    let files = ["teaching/ensemble", "teaching/reward"].map(file).concat();
    files + &alone::infer(shape, "infer_alone") + &environment::reward_inputs(shape)
}

fn resident_forward(shape: &Shape) -> String {
    format!("{}\n{}", file("nn/resident"), resident::forward(shape))
}

/// Only those that `code` uses, so that a change of the others finds it already compiled.
fn constants(shape: &Shape, group: u32, code: &str) -> String {
    let (network, tuning) = (&shape.network, shape.tuning);
    let (environment, learner) = (&shape.plan.environment, &shape.plan.experiment.learner);
    let constraints = shape.plan.experiment.constraint.len() as u32;
    let preferences = &shape.plan.experiment.preferences;
    let terms_with = |has: fn(&Term) -> bool| {
        let terms = (0..).zip(shape.plan.experiment.reward.values());
        terms.map(|(bit, term)| u32::from(has(term)) << bit).sum()
    };
    let sizes = [
        ("GROUP", group),
        ("LANES", shape.lanes()),
        ("EPISODES", shape.episodes()),
        ("HORIZON", shape.horizon()),
        ("MINIBATCHES", shape.minibatches()),
        ("GROUP_SIZE", learner.group_size),
        ("MEMBERS", network.members),
        ("REPLAY_ROLLOUTS", shape.replay_rollouts()),
        ("NETWORKS", network.count()),
        ("FROZEN", network.trained()),
        ("STEPPED", shape.stepped()),
        ("NORM_BLOCKS", network.norm_blocks()),
        ("OBSERVATIONS", shape.plan.observations() as u32),
        ("CONSTRAINTS", constraints),
        // Only costs need it, and without them a change of terms finds more kernels compiled.
        ("REWARD_TERMS", if constraints > 0 { shape.terms() as u32 } else { 0 }),
        ("ANSWERS", preferences.answers),
        ("CLIP_STEPS", preferences.clip_steps),
        ("PAIRS", preferences.pairs),
        ("LEAD_IN", shape.lead_in()),
        // Without a scripted teacher, nothing reads the sum of this.
        ("TEACHER_TERM", shape.terms_and_costs().saturating_sub(1) as u32),
        ("LEARNED_TERMS", terms_with(|term| term.learned.is_some())),
        ("POTENTIAL_TERMS", terms_with(|term| term.potential.is_some())),
        ("OUTPUTS", environment.policy_outputs() as u32),
        ("INPUT_BLOCKS", network.first().inputs),
        ("HEAD_BLOCKS", network.head().outputs),
        ("ACTION_BLOCKS", shape.action_blocks()),
        ("STATE_BLOCKS", shape.state_blocks()),
        ("TERM_BLOCKS", shape.term_blocks()),
        ("MEMORY_SLOTS", shape.memory_slots() as u32),
        ("NETWORK_SIZE", network.size()),
        ("LOG_STD_AT", network.log_std_at()),
        ("HEAD_AT", network.head().outputs_at),
        ("ROW_BLOCKS", network.row_blocks()),
        ("BAND_ROWS", tuning.band_rows),
        ("CHUNK_BANDS", shape.chunk_bands()),
        ("TILES_ACROSS", tuning.gradient_group[0]),
        ("SPLITS_ACROSS", tuning.gradient_group[1]),
        ("SPLITS", shape.splits()),
        ("SPAN", tuning.span),
        ("SLOT_GROUPS", shape.slot_groups()),
        ("LEARNER_SCRATCH", shape.learner_scratch()),
        ("CROWD_SHAPES", environment.shapes.crowd),
        ("FOCUS_SHAPES", environment.shapes.focus),
    ];
    let flags = [
        ("DISCRETE", environment.is_discrete()),
        ("SCENERY", environment.scenery),
        ("NOISY", shape.plan.experiment.env.observation_noise > 0.0),
        ("CURRICULUM", !shape.plan.experiment.curriculum.is_empty()),
        ("RELU", learner.activation == Activation::Relu),
        ("NORMALIZE_OBSERVATIONS", learner.normalize_observations),
        ("NORMALIZE_RETURNS", learner.normalize_returns && !learner.kind.is_episodic()),
        ("EPISODIC", learner.kind.is_episodic()),
        ("FROM_SCRATCH", shape.plan.experiment.start.from == Beginning::Scratch),
        ("ANCHORED", shape.plan.is_anchored()),
    ];
    let all = (sizes.map(|(name, size)| (name, format!("{size}u"))).into_iter())
        .chain(flags.map(|(name, flag)| (name, flag.to_string())))
        .chain([("OBSERVATION_CLIP", float(learner.observation_clip as f32))]);

    let words: HashSet<_> = code.split(ends_word).collect();
    let mut lines = String::new();
    for (name, value) in all.filter(|(name, _)| words.contains(name)) {
        emit!(lines, "const {name} = {value};");
    }
    lines
}

/// Printed in full: browsers refuse a shortened literal that lies beyond the largest float.
fn float(number: f32) -> String {
    format!("{:e}f", f64::from(number))
}

/// An array of vec4s, padded with zeros.
fn packed(values: impl IntoIterator<Item = String>) -> String {
    let mut values: Vec<_> = values.into_iter().collect();
    values.resize(values.len().max(1).next_multiple_of(4), "0.0".into());
    let vectors: Vec<_> =
        values.chunks(4).map(|four| format!("vec4f({})", four.join(", "))).collect();
    format!("array({})", vectors.join(", "))
}

/// The place of a number in an array of vec4s.
fn unpacked(array: &str, index: usize) -> String {
    format!("{array}[{}][{}]", index / 4, index % 4)
}
