//! A run's deterministic policy as an ONNX model, from raw observations to actions.

mod graph;
mod history;
mod proto;

use prost::Message;
use rollick_core::Result;
use rollick_core::experiment::{Activation, Layer};
use rollick_core::run_file::RunFile;

use self::history::History;
use self::proto::{BOOL, FLOAT, Graph, INT64, Model, OperatorSet, Property};
use crate::policy::{Normaliser, Policy};

/// Old enough for any runtime that is in use.
const IR_VERSION: i64 = 7;
const OPSET: i64 = 13;
/// A choice with this score has no chance, and is never the best.
const MASKED_OUT: f32 = -1e30;

pub fn onnx(file: &RunFile, run: u32) -> Result<Vec<u8>> {
    let policy = Policy::of(file, run)?;
    let properties = [
        ("environment", policy.environment().into()),
        ("observation_names", serde_json::json!(policy.plan.latest_names()).to_string()),
        ("action_names", serde_json::json!(policy.action_names()).to_string()),
        ("seed", policy.seed.to_string()),
        ("weights_sha256", policy.weights_sha256.into()),
    ];
    let model = Model {
        ir_version: IR_VERSION,
        producer_name: "rollick".into(),
        producer_version: env!("CARGO_PKG_VERSION").into(),
        graph: graph(&policy)?,
        opset_import: OperatorSet { version: OPSET },
        metadata_props: properties.map(|(key, value)| Property { key: key.into(), value }).into(),
    };
    Ok(model.encode_to_vec())
}

fn graph(policy: &Policy) -> Result<Graph> {
    let (plan, mut graph) = (&policy.plan, Graph { name: "policy".into(), ..Graph::default() });
    let observation = graph.add_input("observation", FLOAT, plan.latest_width());
    let history_width = History::width(plan);
    let state_width = history_width + plan.experiment.learner.memory_units();
    let state =
        if state_width > 0 { graph.add_input("state", FLOAT, state_width) } else { String::new() };
    let history =
        (history_width > 0).then(|| History::read(&mut graph, plan, &state, &observation));
    let mut hidden =
        (state_width > history_width).then(|| graph.columns(&state, history_width..state_width));
    let inputs = match &history {
        Some(history) => graph.side_by_side(&[&observation, &history.steps]),
        None => observation.clone(),
    };
    let outputs = network(&mut graph, policy, inputs, &mut hidden)?;
    let action = match plan.environment.is_discrete() {
        true => choose(&mut graph, policy, &outputs),
        false => control(&mut graph, policy, outputs),
    };
    if state_width > 0 {
        let history = history.map(|history| history.next(&mut graph, plan, &observation, &action));
        let next =
            graph.side_by_side(&Vec::from_iter(history.iter().chain(&hidden).map(String::as_str)));
        graph.add_output("next_state", &next, FLOAT, Some(state_width));
    }
    Ok(graph)
}

/// `hidden` is the state of any recurrent layer, which this moves on.
fn network(
    graph: &mut Graph,
    policy: &Policy,
    mut values: String,
    hidden: &mut Option<String>,
) -> Result<String> {
    if let Some(Normaliser { means, scales, clip }) = policy.normaliser()? {
        let mean = graph.constant("observation.mean", &[means.len()], means);
        let scale = graph.constant("observation.scale", &[scales.len()], scales);
        let low = graph.constant("observation.low", &[], vec![-clip]);
        let high = graph.constant("observation.high", &[], vec![clip]);
        values = graph.apply("Sub", &[&values, &mean]);
        values = graph.apply("Mul", &[&values, &scale]);
        values = graph.apply("Clip", &[&values, &low, &high]);
    }
    let mut remembered = None;
    for layer in policy.plan.policy() {
        values = match layer {
            Layer::Memory { inputs, units } => {
                let [gate, candidate] = Layer::MEMORY_PARTS
                    .map(|name| linear(graph, policy, &values, name, [units, inputs]));
                let state = hidden.as_mut().expect("a policy with memory has a state");
                let gate = graph.apply("Sigmoid", &[&gate?]);
                let distance = graph.apply("Sub", &[&candidate?, state]);
                let change = graph.apply("Mul", &[&gate, &distance]);
                *state = graph.apply("Add", &[state, &change]);
                remembered = Some((state.clone(), units));
                values
            }
            Layer::Linear { name, inputs, outputs } => {
                let sums = linear(graph, policy, &values, &name, [outputs, inputs])?;
                remembered.take().map_or(sums.clone(), |(state, units)| {
                    let places =
                        (0..units * outputs).map(|at| f32::from(at / outputs == at % outputs));
                    let places =
                        graph.constant("memory.places", &[units, outputs], places.collect());
                    graph.apply("Gemm", &[&state, &places, &sums])
                })
            }
            Layer::LayerNorm { name, width } => {
                let [weight, bias] = learned(graph, policy, &name, &[width])?;
                layer_norm(graph, &values, width, [&weight, &bias])
            }
            Layer::Activation(Activation::Relu) => graph.apply("Relu", &[&values]),
            Layer::Activation(Activation::Tanh) => graph.apply("Tanh", &[&values]),
        };
    }
    Ok(values)
}

/// A layer's weight, which has this shape, and its bias.
fn learned(
    graph: &mut Graph,
    policy: &Policy,
    layer: &str,
    shape: &[usize],
) -> Result<[String; 2]> {
    let mut tensor = |part: &str, shape: &[usize]| -> Result<String> {
        let name = format!("actor.{layer}.{part}");
        Ok(graph.constant(&name, shape, policy.tensor(&name, shape)?))
    };
    Ok([tensor("weight", shape)?, tensor("bias", &shape[..1])?])
}

fn linear(
    graph: &mut Graph,
    policy: &Policy,
    values: &str,
    layer: &str,
    shape: [usize; 2],
) -> Result<String> {
    let [weight, bias] = learned(graph, policy, layer, &shape)?;
    Ok(graph.apply_with("Gemm", &[values, &weight, &bias], &[("transB", 1)]))
}

/// From plain operators, since this opset has none for it.
fn layer_norm(graph: &mut Graph, values: &str, width: usize, [weight, bias]: [&str; 2]) -> String {
    let shares = vec![1.0 / width as f32; width];
    let averaging = graph.constant(&format!("{weight}.averaging"), &[width, 1], shares);
    let floor = graph.constant(&format!("{weight}.floor"), &[], vec![Layer::NORM_EPSILON]);
    let mean = graph.apply("MatMul", &[values, &averaging]);
    let centred = graph.apply("Sub", &[values, &mean]);
    let squares = graph.apply("Mul", &[&centred, &centred]);
    let variance = graph.apply("MatMul", &[&squares, &averaging]);
    let variance = graph.apply("Add", &[&variance, &floor]);
    let deviation = graph.apply("Sqrt", &[&variance]);
    let standard = graph.apply("Div", &[&centred, &deviation]);
    let scaled = graph.apply("Mul", &[&standard, weight]);
    graph.apply("Add", &[&scaled, bias])
}

/// Adds the outputs `action` and `probabilities`, and returns a flag for each choice.
fn choose(graph: &mut Graph, policy: &Policy, scores: &str) -> String {
    let count = policy.plan.environment.choices.len();
    let scores = &match policy.plan.environment.action_mask {
        true => {
            let allowed = graph.add_input("allowed", BOOL, count);
            let lowest = graph.constant("action.masked_out", &[], vec![MASKED_OUT]);
            graph.apply("Where", &[&allowed, scores, &lowest])
        }
        false => scores.to_owned(),
    };
    let best = graph.apply_with("ArgMax", &[scores], &[("axis", 1), ("keepdims", 0)]);
    let identity = (0..count * count).map(|at| f32::from(at / count == at % count)).collect();
    let identity = graph.constant("action.flags", &[count, count], identity);
    let flags = graph.apply("Gather", &[&identity, &best]);
    // Only a stochastic policy has an entropy. Any other's scores are no logits, and it is sure of its best.
    let probabilities = match policy.plan.experiment.learner.kind.uses("entropy_coef") {
        true => graph.apply("Softmax", &[scores]),
        false => flags.clone(),
    };
    graph.add_output("action", &best, INT64, None);
    graph.add_output("probabilities", &probabilities, FLOAT, Some(count));
    flags
}

/// Adds the output `action`, and returns it.
fn control(graph: &mut Graph, policy: &Policy, mut values: String) -> String {
    let count = policy.plan.environment.controls.len();
    let steps = [
        ("Mul", "action.reach", policy.of_controls(|[low, high]| (high - low) / 2.0)),
        ("Add", "action.middle", policy.of_controls(|[low, high]| (high + low) / 2.0)),
        ("Max", "action.low", policy.of_controls(|[low, _]| low)),
        ("Min", "action.high", policy.of_controls(|[_, high]| high)),
    ];
    for (operator, name, numbers) in steps {
        let numbers = graph.constant(name, &[count], numbers);
        values = graph.apply(operator, &[&values, &numbers]);
    }
    graph.add_output("action", &values, FLOAT, Some(count));
    values
}
