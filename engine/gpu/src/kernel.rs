//! Every kernel: the files that it is composed of, its workgroup and its cost.

use crate::records::Args;
use crate::shape::Shape;
use crate::tuning::STRIPE;
use crate::wgsl::{self, Part};

/// Invocations in a workgroup that sums over its members.
pub(crate) const REDUCE_GROUP: u32 = 64;
/// The same, where one workgroup sums over a whole run or minibatch.
const WIDE_REDUCE_GROUP: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kernel {
    Collect,
    SumTallies,
    Values,
    Advantages,
    Shuffle,
    MinibatchMoments,
    Ppo,
    WeightGradients,
    SumGradients,
    Adam,
    Evaluate,
    SumEpisodes,
    Play,
    DrawAgents,
    DrawWorld,
    Audit,
    Tabulate,
    Peak,
}

impl Kernel {
    pub(crate) const TRAINING: [Self; 12] = [
        Self::Collect,
        Self::SumTallies,
        Self::Values,
        Self::Advantages,
        Self::Shuffle,
        Self::MinibatchMoments,
        Self::Ppo,
        Self::WeightGradients,
        Self::SumGradients,
        Self::Adam,
        Self::Evaluate,
        Self::SumEpisodes,
    ];
    pub(crate) const VIEWING: [Self; 3] = [Self::Play, Self::DrawAgents, Self::DrawWorld];

    /// Those of `TRAINING` that a shape needs.
    pub(crate) fn training(shape: &Shape) -> Vec<Self> {
        let is_needed = |kernel: &Self| *kernel != Self::WeightGradients || !shape.is_resident();
        Self::TRAINING.into_iter().filter(is_needed).collect()
    }

    /// Only kernels with `Transition` depend on the reward, so the rest survive an edit of it.
    fn parts(self) -> &'static [Part] {
        use Part::{
            File, Infer, InferTogether, LayerGradients, Loss, Numbering, Script, SignalCheck,
            Transition, Values,
        };
        const SAMPLE: Part = File("rollout/sample");
        const POLICY: Part = File("rollout/policy");
        const TALLIES: Part = File("rollout/tallies");
        const REDUCE: Part = File("common/reduce");
        const ROWS: Part = File("nn/rows");
        const GRADIENTS: Part = File("nn/gradients");
        const FRAME: Part = File("view/frame");
        match self {
            Self::Collect => {
                &[Transition, InferTogether, POLICY, SAMPLE, TALLIES, File("rollout/collect")]
            }
            Self::SumTallies => &[REDUCE, TALLIES, File("rollout/sum_tallies")],
            Self::Values => &[SAMPLE, Values],
            Self::Advantages => &[SAMPLE, File("learners/advantages")],
            Self::Shuffle => &[SAMPLE, File("learners/shuffle")],
            Self::MinibatchMoments => {
                &[SAMPLE, GRADIENTS, REDUCE, File("learners/minibatch_moments")]
            }
            Self::Ppo => &[SAMPLE, GRADIENTS, Loss, File("learners/ppo")],
            Self::WeightGradients => {
                &[ROWS, GRADIENTS, LayerGradients, File("nn/weight_gradients")]
            }
            Self::SumGradients => &[GRADIENTS, REDUCE, File("nn/sum_gradients")],
            Self::Adam => &[GRADIENTS, File("nn/adam")],
            Self::Evaluate => &[Transition, Infer, POLICY, File("rollout/evaluate")],
            Self::SumEpisodes => &[Transition, REDUCE, File("rollout/sum_episodes")],
            Self::Play => &[Transition, Infer, POLICY, Script, FRAME, File("view/play")],
            Self::DrawAgents => &[Transition, FRAME, File("view/draw_agents")],
            Self::DrawWorld => &[Transition, File("view/draw_world")],
            Self::Audit => &[Transition, FRAME, SignalCheck, File("view/audit")],
            Self::Tabulate => &[Transition, Numbering, File("view/tabulate")],
            Self::Peak => &[File("common/peak")],
        }
    }

    pub(crate) fn source(self, shape: &Shape) -> String {
        wgsl::compose(self.parts(), shape, self.group(shape))
    }

    /// Invocations in a workgroup.
    pub(crate) fn group(self, shape: &Shape) -> u32 {
        match self {
            Self::SumTallies | Self::MinibatchMoments => WIDE_REDUCE_GROUP,
            Self::SumEpisodes | Self::Shuffle => REDUCE_GROUP,
            Self::SumGradients | Self::Adam => REDUCE_GROUP / shape.tuning.span,
            Self::WeightGradients => shape.tuning.gradient_group.iter().product(),
            Self::Collect | Self::Values | Self::Ppo if shape.is_resident() => STRIPE,
            Self::DrawWorld => 1,
            Self::Peak => 256,
            _ => shape.tuning.group,
        }
    }

    /// Roughly what one invocation costs, in floating-point operations.
    pub(crate) fn cost(self, shape: &Shape, args: &Args) -> f64 {
        const LOAD: f64 = 32.0;
        let row_forward = f64::from(8 * shape.network.multiplications()) + 32.0 * LOAD;
        let looped = |items: u32| LOAD * f64::from(items.div_ceil(self.group(shape)));
        match self {
            Self::Collect | Self::Evaluate => 2.0 * shape.step_cost() * f64::from(args.count),
            Self::Play | Self::Audit => 4.0 * shape.step_cost() * f64::from(args.count),
            Self::Tabulate => 2.0 * shape.step_cost(),
            Self::Values if shape.is_resident() => {
                row_forward * f64::from(args.total / (4 * STRIPE))
            }
            Self::Values => row_forward,
            Self::Ppo if shape.is_resident() => {
                row_forward * f64::from(shape.split_rows()) / f64::from(STRIPE)
            }
            Self::Ppo => 2.0 * row_forward,
            Self::WeightGradients => {
                let invocations = wgsl::gradient_jobs(shape) * shape.tuning.gradient_group[0];
                row_forward * f64::from(shape.split_rows()) / f64::from(invocations)
            }
            Self::SumTallies => 8.0 * looped(shape.lanes()),
            Self::SumEpisodes => 4.0 * looped(shape.episodes()),
            Self::MinibatchMoments => {
                2.0 * looped(shape.samples() / shape.plan.experiment.learner.minibatches)
            }
            Self::Advantages => 4.0 * LOAD * f64::from(shape.plan.experiment.learner.horizon),
            Self::SumGradients => LOAD * f64::from(shape.splits() * shape.tuning.span),
            Self::Adam => {
                8.0 * LOAD * f64::from(shape.tuning.span) + 4.0 * f64::from(shape.slot_groups())
            }
            Self::Shuffle => 2.0 * LOAD,
            Self::DrawAgents | Self::DrawWorld => {
                let environment = &shape.plan.environment;
                environment
                    .work()
                    .draw
                    .max(4.0 * LOAD * f64::from(environment.shapes.crowd) + 48.0 * LOAD)
            }
            Self::Peak => 384.0 * f64::from(args.count),
        }
    }
}
