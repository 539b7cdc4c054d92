//! A run's deterministic policy as one C99 header, which allocates nothing.

use rollick_core::experiment::{Activation, Layer};
use rollick_core::run_file::RunFile;
use rollick_core::{Error, Result};

use crate::policy::{Normaliser, Policy};

pub(crate) const OPENING: &str = "/* A policy, exported by Rollick ";
const NUMBERS_IN_A_LINE: usize = 8;

pub fn c_header(file: &RunFile, run: u32) -> Result<Vec<u8>> {
    let policy = Policy::of(file, run)?;
    let mixed = if policy.plan.draws_choices() {
        format!("\n{}", include_str!("mixed.h"))
    } else {
        String::new()
    };
    let parts = [
        description(&policy),
        "#ifndef ROLLICK_POLICY_H\n#define ROLLICK_POLICY_H\n".into(),
        "#include <math.h>\n#include <string.h>\n".into(),
        sizes(&policy),
        include_str!("layers.h").into(),
        action_arrays(&policy)? + &network(&policy)?,
        include_str!("interface.h").to_owned() + &mixed,
        "#endif\n".into(),
    ];
    Ok(parts.join("\n").into_bytes())
}

fn description(policy: &Policy) -> String {
    let (environment, version) = (&policy.plan.environment, env!("CARGO_PKG_VERSION"));
    let mut lines = vec![
        format!("Environment: {}", as_comment(policy.environment())),
        format!("Seconds for each step: {}", environment.step_seconds),
        format!("Seed: {}", policy.seed),
        format!("weights_sha256: {}", as_comment(policy.weights_sha256)),
        String::new(),
    ];
    let observations = policy.plan.latest_names().into_iter().enumerate();
    lines
        .extend(observations.map(|(at, name)| format!("observation[{at}]: {}", as_comment(&name))));
    lines.extend(policy.action_names().into_iter().enumerate().map(|(at, name)| {
        match environment.controls.get(name).map(|control| control.range) {
            Some([low, high]) => {
                format!("action[{at}]: {}, from {low} to {high}", as_comment(name))
            }
            None => format!("action[0] == {at}: {}", as_comment(name)),
        }
    }));
    if environment.action_mask {
        let advice = "Not every choice is always allowed, so call policy_act_allowed in the place of policy_act.";
        lines.extend([String::new(), advice.into()]);
    }
    if policy.plan.draws_choices() {
        let advice = "This policy is mixed, so draw its choice by policy_probabilities. Its likeliest one may be easy to beat.";
        lines.extend([String::new(), advice.into()]);
    }
    let lines = lines.iter().map(|line| format!(" * {line}").trim_end().to_owned() + "\n");
    format!(
        "{OPENING}{version}. Its functions are at the end.\n *\n{} */\n",
        String::from_iter(lines)
    )
}

/// Spells out each character that could end a comment, join two lines, form a trigraph or reorder what is shown.
fn as_comment(name: &str) -> String {
    let spelled = |letter: char| match letter.is_alphanumeric() || " _-+.,:'()[]".contains(letter) {
        true => letter.into(),
        false => format!("<U+{:04X}>", u32::from(letter)),
    };
    name.chars().map(spelled).collect()
}

fn sizes(policy: &Policy) -> String {
    let (plan, environment) = (&policy.plan, &policy.plan.environment);
    let sizes = [
        ("OBSERVATIONS", plan.latest_width()),
        ("ACTIONS", environment.action_width()),
        ("CHOICES", environment.choices.len()),
        ("HISTORY", plan.experiment.env.history as usize),
        ("MEMORY", plan.experiment.learner.memory_units()),
        ("INPUTS", plan.observations()),
        ("OUTPUTS", environment.policy_outputs()),
    ];
    sizes.map(|(name, size)| format!("#define POLICY_{name} {size}\n")).concat()
}

/// Only those that `interface.h` will read, since a compiler warns of any other.
fn action_arrays(policy: &Policy) -> Result<String> {
    let mut code = String::new();
    if policy.plan.history_width() > 0 {
        code += &array("policy_idle_action", &policy.plan.idle_action())?;
    }
    if !policy.plan.environment.is_discrete() {
        code += &array("policy_action_low", &policy.of_controls(|[low, _]| low))?;
        code += &array("policy_action_high", &policy.of_controls(|[_, high]| high))?;
    }
    Ok(code)
}

/// The weights, and `policy_network`, which overwrites its inputs. Any hidden state follows those, and is moved on.
fn network(policy: &Policy) -> Result<String> {
    let (mut arrays, mut calls) = (String::new(), Vec::new());
    let (mut values, mut width) = ("inputs".to_owned(), policy.plan.observations());
    if let Some(Normaliser { means, scales, clip }) = policy.normaliser()? {
        arrays += &(array("policy_mean", &means)? + &array("policy_scale", &scales)?);
        calls.push(format!(
            "policy_normalize(inputs, {width}, policy_mean, policy_scale, {clip:e}f);"
        ));
    }
    let mut remembered = None;
    for (number, layer) in policy.plan.policy().into_iter().enumerate() {
        let mut weights = |name: &str, shape: &[usize]| -> Result<String> {
            let [weight, bias] =
                ["weight", "bias"].map(|part| format!("policy_{}_{part}", name.replace('.', "_")));
            arrays += &array(&weight, &policy.tensor(&format!("actor.{name}.weight"), shape)?)?;
            arrays += &array(&bias, &policy.tensor(&format!("actor.{name}.bias"), &shape[..1])?)?;
            Ok(format!("{weight}, {bias}"))
        };
        match layer {
            Layer::Memory { inputs, units } => {
                calls.push(format!("float sums[2][{units}];"));
                for (at, name) in Layer::MEMORY_PARTS.into_iter().enumerate() {
                    let weights = weights(name, &[units, inputs])?;
                    calls.push(format!(
                        "policy_linear(inputs, {inputs}, sums[{at}], {units}, {weights});"
                    ));
                }
                calls.push(format!(
                    "policy_remember(inputs + {inputs}, {units}, sums[0], sums[1]);"
                ));
                remembered = Some(units);
            }
            Layer::Linear { name, inputs, outputs } => {
                let (weights, units) =
                    (weights(&name, &[outputs, inputs])?, format!("units_{number}"));
                calls.push(format!("float {units}[{outputs}];"));
                calls.push(format!(
                    "policy_linear({values}, {inputs}, {units}, {outputs}, {weights});"
                ));
                let add = |count| format!("policy_add({units}, {count}, inputs + {inputs});");
                calls.extend(remembered.take().map(add));
                (values, width) = (units, outputs);
            }
            Layer::LayerNorm { name, width } => {
                let (weights, epsilon) = (weights(&name, &[width])?, Layer::NORM_EPSILON);
                calls.push(format!(
                    "policy_layer_norm({values}, {width}, {weights}, {epsilon:e}f);"
                ));
            }
            Layer::Activation(Activation::Relu) => {
                calls.push(format!("policy_relu({values}, {width});"))
            }
            Layer::Activation(Activation::Tanh) => {
                calls.push(format!("policy_tanh({values}, {width});"))
            }
        }
    }
    calls.push(format!("memcpy(outputs, {values}, sizeof {values});"));
    let signature = "static void policy_network(float *inputs, float *outputs)";
    Ok(format!("{arrays}{signature} {{\n    {}\n}}\n", calls.join("\n    ")))
}

/// Each number has the fewest digits that give back its very bits.
fn array(name: &str, numbers: &[f32]) -> Result<String> {
    if !numbers.iter().all(|number| number.is_finite()) {
        return Err(Error::new(
            "this policy has a weight that is not finite, which C cannot spell",
        )
        .with_help("export another run, with `--run`"));
    }
    let line = |numbers: &[f32]| {
        format!("   {}\n", String::from_iter(numbers.iter().map(|number| format!(" {number:e}f,"))))
    };
    let lines = String::from_iter(numbers.chunks(NUMBERS_IN_A_LINE).map(line));
    Ok(format!("static const float {name}[{}] = {{\n{lines}}};\n\n", numbers.len()))
}
