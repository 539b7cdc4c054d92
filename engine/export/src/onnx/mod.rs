//! A run's deterministic policy as an ONNX model, from raw observations to actions.

mod proto;

use prost::Message;
use rollick_core::experiment::{Activation, Layer, Learner};
use rollick_core::run_file::RunFile;
use rollick_core::{Plan, Result};

use self::proto::{
    Attribute, Dimension, FLOAT, Graph, INT_ATTRIBUTE, INT64, Model, Node, OperatorSet, Property,
    Shape, Tensor, TensorType, Type, ValueInfo,
};

/// Old enough for any runtime that is in use.
const IR_VERSION: i64 = 7;
const OPSET: i64 = 13;

pub fn onnx(file: &RunFile, run: u32) -> Result<Vec<u8>> {
    let (saved, plan) = (file.run(run)?, file.plan()?);
    let environment = &plan.environment;
    let actions: Vec<_> = environment.choices.keys().chain(environment.controls.keys()).collect();
    let properties = [
        (
            "environment",
            if environment.is_own() { &environment.name } else { &environment.id }.clone(),
        ),
        ("observation_names", serde_json::json!(plan.observation_names()).to_string()),
        ("action_names", serde_json::json!(actions).to_string()),
        ("seed", saved.seed.to_string()),
        ("weights_sha256", saved.weights_sha256.clone()),
    ];
    let model = Model {
        ir_version: IR_VERSION,
        producer_name: "rollick".into(),
        producer_version: env!("CARGO_PKG_VERSION").into(),
        graph: graph(file, &plan, run as usize)?,
        opset_import: OperatorSet { version: OPSET },
        metadata_props: properties.map(|(key, value)| Property { key: key.into(), value }).into(),
    };
    Ok(model.encode_to_vec())
}

fn graph(file: &RunFile, plan: &Plan, run: usize) -> Result<Graph> {
    let (learner, environment) = (&plan.experiment.learner, &plan.environment);
    let learned = |name: &str, shape: &[usize]| -> Result<Tensor> {
        let all = file.weights.get(name, &[&[file.manifest.runs.len()], shape].concat())?;
        let own = all.chunks(shape.iter().product()).nth(run).unwrap_or_default();
        Ok(constant(name, shape, own.iter().copied().map(f32::from_bits)))
    };
    let width = plan.observations();
    let input = batch_of("observation", FLOAT, Some(width));
    let mut graph = Graph { name: "policy".into(), input, ..Graph::default() };

    if learner.normalize_observations {
        let variances = learned("observation.variance", &[width])?.float_data;
        let scales = variances
            .iter()
            .map(|variance| (variance + Learner::OBSERVATION_EPSILON).sqrt().recip());
        let clip = learner.observation_clip as f32;
        graph.then("Sub", [learned("observation.mean", &[width])?], &[]);
        graph.then("Mul", [constant("observation.scale", &[width], scales)], &[]);
        graph.then(
            "Clip",
            [constant("observation.low", &[], [-clip]), constant("observation.high", &[], [clip])],
            &[],
        );
    }
    for layer in plan.policy() {
        let part = |name, part, shape: &[usize]| learned(&format!("actor.{name}.{part}"), shape);
        match &layer {
            &Layer::Linear { ref name, inputs, outputs } => {
                let weight = part(name, "weight", &[outputs, inputs])?;
                graph.then("Gemm", [weight, part(name, "bias", &[outputs])?], &[("transB", 1)]);
            }
            Layer::LayerNorm { name, width } => {
                graph.layer_norm(part(name, "weight", &[*width])?, part(name, "bias", &[*width])?);
            }
            Layer::Activation(Activation::Relu) => graph.then("Relu", [], &[]),
            Layer::Activation(Activation::Tanh) => graph.then("Tanh", [], &[]),
        }
    }
    if environment.is_discrete() {
        graph.then("ArgMax", [], &[("axis", 1), ("keepdims", 0)]);
        graph.output = batch_of("action", INT64, None);
    } else {
        let width = environment.controls.len();
        let each = |name, of: fn([f32; 2]) -> f32| {
            [constant(
                name,
                &[width],
                environment.controls.values().map(|control| of(control.range)),
            )]
        };
        graph.then("Mul", each("action.reach", |[low, high]| (high - low) / 2.0), &[]);
        graph.then("Add", each("action.middle", |[low, high]| (high + low) / 2.0), &[]);
        graph.then("Max", each("action.low", |[low, _]| low), &[]);
        graph.then("Min", each("action.high", |[_, high]| high), &[]);
        graph.output = batch_of("action", FLOAT, Some(width));
    }
    graph.node.last_mut().expect("there is a layer").output = "action".into();
    Ok(graph)
}

impl Graph {
    /// From plain operators, since this opset has none for it.
    fn layer_norm(&mut self, scale: Tensor, shift: Tensor) {
        let (name, width) = (scale.name.clone(), scale.float_data.len());
        let averaging = |part| {
            constant(&format!("{name}.{part}"), &[width, 1], vec![1.0 / width as f32; width])
        };
        let raw = self.latest();
        self.then("MatMul", [averaging("mean")], &[]);
        self.combine("Sub", raw);
        let centred = self.latest();
        self.combine("Mul", centred.clone());
        self.then("MatMul", [averaging("variance")], &[]);
        self.then("Add", [constant(&format!("{name}.floor"), &[], [Layer::NORM_EPSILON])], &[]);
        self.then("Sqrt", [], &[]);
        self.combine("Div", centred);
        self.then("Mul", [scale], &[]);
        self.then("Add", [shift], &[]);
    }

    fn latest(&self) -> String {
        self.node.last().map_or(&self.input.name, |node| &node.output).clone()
    }

    /// Applies an operator to an earlier value and the latest, in that order.
    fn combine(&mut self, operator: &str, earlier: String) {
        self.then(operator, [], &[]);
        self.node.last_mut().expect("it was just added").input.insert(0, earlier);
    }

    /// Applies an operator to the latest value, with these as its further inputs.
    fn then<const N: usize>(
        &mut self,
        operator: &str,
        constants: [Tensor; N],
        attributes: &[(&str, i64)],
    ) {
        let latest = self.latest();
        let input = [&latest].into_iter().chain(constants.iter().map(|constant| &constant.name));
        let attribute =
            |&(name, i): &(&str, i64)| Attribute { name: name.into(), i, r#type: INT_ATTRIBUTE };
        let node = Node {
            input: input.cloned().collect(),
            output: format!("{}_{}", operator.to_lowercase(), self.node.len()),
            op_type: operator.into(),
            attribute: attributes.iter().map(attribute).collect(),
        };
        self.node.push(node);
        self.initializer.extend(constants);
    }
}

fn constant(name: &str, shape: &[usize], values: impl IntoIterator<Item = f32>) -> Tensor {
    let dims = shape.iter().map(|&size| size as i64).collect();
    Tensor { name: name.into(), dims, data_type: FLOAT, float_data: values.into_iter().collect() }
}

fn batch_of(name: &str, elem_type: i32, width: Option<usize>) -> ValueInfo {
    let batch = Dimension { dim_value: None, dim_param: Some("batch".into()) };
    let width = width.map(|width| Dimension { dim_value: Some(width as i64), dim_param: None });
    let shape = Shape { dim: [batch].into_iter().chain(width).collect() };
    ValueInfo { name: name.into(), r#type: Type { tensor_type: TensorType { elem_type, shape } } }
}
