//! Where each weight of a run's networks lives. `blocks.wgsl` and `rows.wgsl` describe the layouts.

mod initial;
mod tensors;

use std::ops::Range;

use rollick_core::Plan;
use rollick_core::experiment::LearnerKind;

/// The reward networks, as in `ensemble.wgsl`.
const ENSEMBLE: [&str; 3] = ["reward1", "reward2", "reward3"];

/// Widths are padded to blocks of four.
pub(crate) fn blocks(width: usize) -> u32 {
    width.div_ceil(4) as u32
}

/// The layout that all of a run's networks share, so that one kernel serves each.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network {
    /// The most inputs of any instance, each hidden layer, and the most outputs.
    widths: Vec<usize>,
    pub(crate) layers: Vec<Layer>,
    /// In the order of their weights: first those that are trained, and then the frozen ones.
    pub(crate) instances: Vec<Instance>,
    /// Perturbed copies of the actor, which follow the instances and are made anew for each update.
    pub(crate) members: u32,
    kind: LearnerKind,
    is_discrete: bool,
}

/// One network of that layout. Its further inputs and outputs are padding.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Instance {
    pub(crate) name: &'static str,
    inputs: usize,
    outputs: usize,
    /// The instance that a frozen one starts as a copy of.
    original: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layer {
    /// In blocks.
    pub(crate) inputs: u32,
    pub(crate) outputs: u32,
    /// In vec4s from the network's start.
    pub(crate) weights_at: u32,
    pub(crate) biases_at: u32,
    /// In blocks from a row's start.
    pub(crate) inputs_at: u32,
    pub(crate) outputs_at: u32,
    pub(crate) derivatives_at: u32,
    /// Of its LayerNorm's scales and shifts, in blocks among those of all layers.
    pub(crate) norm_at: u32,
}

fn instances(plan: &Plan) -> Vec<Instance> {
    let (observations, actions) = (plan.observations(), plan.environment.policy_outputs());
    let trained = |name, inputs, outputs| Instance { name, inputs, outputs, original: None };
    let actor = trained("actor", observations, actions);
    let critic = |name| trained(name, observations + actions, 1);
    let mut all = match plan.experiment.learner.kind {
        LearnerKind::Ppo => {
            vec![actor, trained("critic", observations, 1 + plan.experiment.constraint.len())]
        }
        LearnerKind::Sac => {
            vec![Instance { outputs: 2 * actions, ..actor }, critic("critic1"), critic("critic2")]
        }
        LearnerKind::Grpo | LearnerKind::Pqn | LearnerKind::Es => vec![actor],
    };
    if plan.experiment.learns_reward() {
        all.extend(ENSEMBLE.map(|name| trained(name, plan.reward_inputs(), 1)));
    }
    let frozen: &[_] = match plan.experiment.learner.kind {
        LearnerKind::Sac => &[("target1", 1), ("target2", 2)],
        _ if plan.is_anchored() => &[("reference", 0)],
        _ => &[],
    };
    for &(name, original) in frozen {
        all.push(Instance { name, original: Some(original), ..all[original].clone() });
    }
    all
}

impl Network {
    pub(crate) fn new(plan: &Plan) -> Self {
        let (learner, instances) = (&plan.experiment.learner, instances(plan));
        let most = |of: fn(&Instance) -> usize| instances.iter().map(of).max();
        let hidden = learner.hidden.iter().map(|&width| width as usize);
        let widths: Vec<_> = most(|one| one.inputs)
            .into_iter()
            .chain(hidden)
            .chain(most(|one| one.outputs))
            .collect();
        let sides: Vec<_> =
            widths.windows(2).map(|pair| (blocks(pair[0]), blocks(pair[1]))).collect();
        let units: u32 = sides.iter().map(|(_, outputs)| outputs).sum();

        let mut biases_at = sides.iter().map(|(inputs, outputs)| 4 * inputs * outputs).sum();
        let (mut weights_at, mut inputs_at) = (0, 0);
        let first_inputs = sides[0].0;
        let mut layers = Vec::new();
        for (inputs, outputs) in sides {
            let outputs_at = inputs_at + inputs;
            let derivatives_at = outputs_at + units;
            layers.push(Layer {
                inputs,
                outputs,
                weights_at,
                biases_at,
                inputs_at,
                outputs_at,
                derivatives_at,
                norm_at: 2 * (outputs_at - first_inputs),
            });
            weights_at += 4 * inputs * outputs;
            biases_at += outputs;
            inputs_at = outputs_at;
        }
        let members = match learner.kind {
            LearnerKind::Es => plan.experiment.env.count / learner.group_size,
            _ => 0,
        };
        let (kind, is_discrete) = (learner.kind, plan.environment.is_discrete());
        Self { widths, layers, instances, members, kind, is_discrete }
    }

    pub(crate) fn widths(&self) -> &[usize] {
        &self.widths
    }

    pub(crate) fn first(&self) -> Layer {
        self.layers[0]
    }

    pub(crate) fn head(&self) -> Layer {
        self.layers[self.layers.len() - 1]
    }

    pub(crate) fn log_std_at(&self) -> u32 {
        self.head().biases_at + self.head().outputs
    }

    /// Whether each hidden layer has a LayerNorm.
    pub(crate) fn is_normed(&self) -> bool {
        self.kind == LearnerKind::Pqn
    }

    pub(crate) fn norm_blocks(&self) -> u32 {
        if self.is_normed() { self.head().norm_at } else { 0 }
    }

    /// How many instances the optimiser changes.
    pub(crate) fn trained(&self) -> u32 {
        self.instances.iter().filter(|instance| instance.original.is_none()).count() as u32
    }

    /// The instances that learn a reward. They are the last that are trained, if there are any.
    pub(crate) fn ensemble(&self) -> Range<u32> {
        let count =
            self.instances.iter().filter(|instance| ENSEMBLE.contains(&instance.name)).count();
        self.trained() - count as u32..self.trained()
    }

    /// Those that the learner trains.
    pub(crate) fn learners_own(&self) -> Range<u32> {
        0..self.ensemble().start
    }

    /// With the members.
    pub(crate) fn count(&self) -> u32 {
        self.instances.len() as u32 + self.members
    }

    /// Of one network, in vec4s.
    pub(crate) fn size(&self) -> u32 {
        self.log_std_at() + self.head().outputs + self.norm_blocks()
    }

    /// Of all networks and the observation normaliser, in floats.
    pub(crate) fn run_size(&self) -> usize {
        4 * (self.count() as usize * self.size() as usize + 2 * self.first().inputs as usize)
    }

    /// Those at a row's end whose sums over the samples are the gradient's last slots.
    pub(crate) fn summed_blocks(&self) -> u32 {
        2 * self.head().outputs + self.norm_blocks() + 1
    }

    pub(crate) fn row_blocks(&self) -> u32 {
        self.head().derivatives_at + self.summed_blocks()
    }

    /// Of one forward pass of one sample, padding included.
    pub(crate) fn multiplications(&self) -> u32 {
        4 * self.first().biases_at
    }

    /// The inputs and outputs of each of an instance's layers.
    pub(crate) fn sides(&self, instance: usize) -> Vec<(usize, usize)> {
        let Instance { inputs, outputs, .. } = self.instances[instance];
        let widths = [&[inputs], &self.widths[1..self.layers.len()], &[outputs]].concat();
        widths.windows(2).map(|pair| (pair[0], pair[1])).collect()
    }

    /// Floating-point operations of one forward pass of an instance, without padding.
    pub(crate) fn useful_flops(&self, instance: usize) -> f64 {
        self.sides(instance).iter().map(|(inputs, outputs)| (2 * inputs * outputs) as f64).sum()
    }
}
