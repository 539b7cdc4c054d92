//! Every kernel: the files that it is composed of, its workgroup and its cost.

use rollick_core::experiment::LearnerKind;

use crate::gpu::MAX_GROUP;
use crate::records::Args;
use crate::shape::Shape;
use crate::tuning::STRIPE;
use crate::wgsl::{self, Part};

/// Invocations in a workgroup that sums over its members.
pub(crate) const REDUCE_GROUP: u32 = 64;
/// The same, where one workgroup sums over a whole run or minibatch.
const WIDE_REDUCE_GROUP: u32 = MAX_GROUP;

/// The most samples that such a workgroup takes in one dispatch, which cannot be cut.
pub(crate) const REDUCED_SAMPLES: u32 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kernel {
    Explore,
    Collect,
    SumTallies,
    Values,
    Advantages,
    Shuffle,
    Reference,
    ReferenceKl,
    Multipliers,
    MinibatchMoments,
    Ppo,
    Groups,
    Deal,
    Grpo,
    Pqn,
    Draw,
    Critique,
    Sac,
    Follow,
    Perturb,
    Fitness,
    Ranks,
    Estimate,
    Clips,
    Ask,
    RateSteps,
    Leads,
    BradleyTerry,
    Accuracy,
    Cloning,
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
    FilmClips,
    Imagine,
    Revise,
    Act,
    Peak,
}

impl Kernel {
    pub(crate) const VIEWING: [Self; 3] = [Self::Play, Self::DrawAgents, Self::DrawWorld];
    pub(crate) const PLANNING: [Self; 3] = [Self::Imagine, Self::Revise, Self::Act];

    /// Whether it takes a loss forward and back through the networks.
    pub(crate) fn is_loss(self) -> bool {
        matches!(
            self,
            Self::Ppo | Self::Grpo | Self::Pqn | Self::Sac | Self::BradleyTerry | Self::Cloning
        )
    }

    /// Whether it borrows an evaluation's lanes, and has the answered pairs in place of the rollout.
    pub(crate) fn runs_aside(self) -> bool {
        use Kernel::{Accuracy, Ask, BradleyTerry, Clips, Evaluate, Leads, RateSteps, SumEpisodes};
        matches!(
            self,
            Evaluate | SumEpisodes | Clips | Ask | RateSteps | Leads | BradleyTerry | Accuracy
        )
    }

    /// Only kernels with `Transition` depend on the reward, so the rest survive an edit of it.
    fn parts(self, shape: &Shape) -> Vec<Part> {
        use Part::{
            File, Infer, InferTogether, IsWeight, LayerGradients, Loss, Numbering, Sample, Script,
            SignalCheck, Slopes, Transition, Values,
        };
        const POLICY: Part = File("rollout/policy");
        const TALLIES: Part = File("rollout/tallies");
        const REDUCE: Part = File("common/reduce");
        const GRADIENTS: Part = File("nn/gradients");
        const FRAME: Part = File("view/frame");
        const SHUFFLED: Part = File("learners/shuffled");
        const PERMUTE: Part = File("learners/permute");
        const CLIPPED: [Part; 6] = [
            Sample,
            GRADIENTS,
            Loss,
            SHUFFLED,
            File("learners/distributions"),
            File("learners/clipped"),
        ];
        const SQUASHED: Part = File("learners/sac/squashed");
        const REPLAY: Part = File("learners/sac/replay");
        const DRAWN: Part = File("learners/sac/drawn");
        const NOISE: Part = File("learners/es/noise");
        const ROUNDING: Part = File("learners/rounding");
        const PLAN: Part = File("view/preview/plan");
        const CLIP: Part = File("teaching/clip");
        const PAIRS: [Part; 4] = [GRADIENTS, CLIP, File("teaching/pairs"), File("teaching/drawn")];

        let learner = shape.kind();
        let stored_terms: &[Part] = match shape.plan.experiment.learns_reward() {
            true => &[Transition, File("teaching/relabel")],
            false => &[File("learners/sac/kept_terms")],
        };
        let value = File(if learner == LearnerKind::Pqn {
            "learners/pqn/value"
        } else {
            "learners/ppo/value"
        });
        let acting: &[Part] = match learner {
            LearnerKind::Ppo | LearnerKind::Grpo => &[POLICY, File("learners/acting")],
            LearnerKind::Pqn => &[POLICY, value, File("learners/pqn/acting")],
            LearnerKind::Sac => &[POLICY, SQUASHED, File("learners/sac/acting")],
            LearnerKind::Es => &[POLICY, File("learners/es/acting")],
        };
        let recording: &[Part] = match learner {
            LearnerKind::Sac => &[REPLAY, File("learners/sac/record")],
            LearnerKind::Es => &[File("learners/es/record")],
            _ => &[Sample, File("rollout/record")],
        };
        let (shared, own): (&[Part], _) = match self {
            Self::Collect => (
                &[&[Transition, InferTogether, TALLIES], acting, recording].concat(),
                "rollout/collect",
            ),
            Self::Explore => (&[], "learners/explore"),
            Self::SumTallies => (&[REDUCE, TALLIES], "rollout/sum_tallies"),
            Self::Values => return vec![Sample, value, Values],
            Self::Advantages => (&[Sample], "learners/advantages"),
            Self::Shuffle => (&[Sample, PERMUTE], "learners/shuffle"),
            Self::Reference => (&[Sample, InferTogether, POLICY], "learners/reference"),
            Self::ReferenceKl => (&[Sample, GRADIENTS, SHUFFLED, REDUCE], "learners/reference_kl"),
            Self::Multipliers => (&[], "learners/ppo/multipliers"),
            Self::MinibatchMoments => {
                (&[Sample, GRADIENTS, SHUFFLED, REDUCE], "learners/ppo/moments")
            }
            Self::Ppo => (&CLIPPED, "learners/ppo/loss"),
            Self::Groups => (&[Transition, GRADIENTS, REDUCE, ROUNDING], "learners/grpo/groups"),
            Self::Deal => (&[Sample, GRADIENTS, PERMUTE], "learners/grpo/deal"),
            Self::Grpo => (&CLIPPED, "learners/grpo/loss"),
            Self::Pqn => (&[Sample, GRADIENTS, Loss, SHUFFLED], "learners/pqn/loss"),
            Self::Draw => (
                &[&[InferTogether, GRADIENTS, REPLAY, DRAWN], acting, stored_terms].concat(),
                "learners/sac/draw",
            ),
            Self::Critique => (&[Slopes, GRADIENTS, DRAWN], "learners/sac/critique"),
            Self::Sac => (&[GRADIENTS, Loss, SQUASHED, DRAWN], "learners/sac/loss"),
            Self::Follow => (&[], "learners/sac/follow"),
            Self::Perturb => (&[IsWeight, NOISE], "learners/es/perturb"),
            Self::Fitness => (&[Transition, GRADIENTS], "learners/es/fitness"),
            Self::Ranks => (&[GRADIENTS, ROUNDING], "learners/es/ranks"),
            Self::Estimate => (&[IsWeight, NOISE, GRADIENTS], "learners/es/gradient"),
            Self::Clips => (
                &[&[Transition, Infer, GRADIENTS, CLIP, File("teaching/for_teacher")], acting]
                    .concat(),
                "teaching/clips",
            ),
            Self::FilmClips => (
                &[&[Transition, Infer, FRAME, CLIP, File("teaching/for_person")], acting].concat(),
                "teaching/clips",
            ),
            Self::Ask => (&PAIRS, "teaching/ask"),
            Self::RateSteps => (&[&PAIRS[..], &[InferTogether]].concat(), "teaching/rate_steps"),
            Self::Leads => (&PAIRS, "teaching/leads"),
            Self::BradleyTerry => (&[&PAIRS[..], &[Loss]].concat(), "teaching/bradley_terry"),
            Self::Accuracy => (&PAIRS, "teaching/accuracy"),
            Self::Cloning => {
                (&[GRADIENTS, Loss, File("learners/distributions")], "teaching/cloning")
            }
            Self::WeightGradients => {
                (&[File("nn/rows"), GRADIENTS, LayerGradients], "nn/weight_gradients")
            }
            Self::SumGradients => (&[GRADIENTS, REDUCE], "nn/sum_gradients"),
            Self::Adam => (&[GRADIENTS], "nn/adam"),
            Self::Evaluate => (&[&[Transition, Infer], acting].concat(), "rollout/evaluate"),
            Self::SumEpisodes => (&[Transition, REDUCE], "rollout/sum_episodes"),
            Self::Play => (&[&[Transition, Infer, Script, FRAME], acting].concat(), "view/play"),
            Self::DrawAgents => (&[Transition, FRAME], "view/draw_agents"),
            Self::DrawWorld => (&[Transition], "view/draw_world"),
            Self::Audit => (&[Transition, FRAME, SignalCheck], "view/audit"),
            Self::Tabulate => (&[Transition, Numbering], "view/tabulate"),
            Self::Imagine => (&[Transition, POLICY, PLAN], "view/preview/imagine"),
            Self::Revise => (&[Transition, PLAN], "view/preview/revise"),
            Self::Act => (&[Transition, POLICY, PLAN, FRAME], "view/preview/act"),
            Self::Peak => (&[], "common/peak"),
        };
        [shared, &[File(own)]].concat()
    }

    pub(crate) fn source(self, shape: &Shape) -> String {
        wgsl::compose(&self.parts(shape), shape, self.group(shape))
    }

    /// Invocations in a workgroup.
    pub(crate) fn group(self, shape: &Shape) -> u32 {
        match self {
            Self::SumTallies | Self::MinibatchMoments => WIDE_REDUCE_GROUP,
            Self::SumEpisodes | Self::Shuffle | Self::Groups | Self::ReferenceKl => REDUCE_GROUP,
            Self::SumGradients | Self::Adam | Self::Follow => REDUCE_GROUP / shape.tuning.span,
            Self::WeightGradients => shape.tuning.gradient_group.iter().product(),
            Self::Collect
            | Self::Values
            | Self::Reference
            | Self::Draw
            | Self::Critique
            | Self::RateSteps
                if shape.is_resident() =>
            {
                STRIPE
            }
            _ if self.is_loss() && shape.is_resident() => STRIPE,
            Self::DrawWorld | Self::Multipliers | Self::Accuracy | Self::Act => 1,
            Self::Peak => MAX_GROUP,
            _ => shape.tuning.group,
        }
    }

    /// Roughly what one invocation costs, in floating-point operations.
    pub(crate) fn cost(self, shape: &Shape, args: &Args) -> f64 {
        const LOAD: f64 = 32.0;
        let row_forward = f64::from(8 * shape.network.multiplications()) + 32.0 * LOAD;
        let looped = |items: u32| LOAD * f64::from(items.div_ceil(self.group(shape)));
        match self {
            Self::Collect | Self::Evaluate | Self::Clips | Self::FilmClips => {
                2.0 * shape.step_cost() * f64::from(args.count)
            }
            Self::Play | Self::Audit => 4.0 * shape.step_cost() * f64::from(args.count),
            Self::Tabulate | Self::Act => 2.0 * shape.step_cost(),
            Self::Imagine => 2.0 * shape.transition_cost() * f64::from(args.count),
            Self::Revise => {
                let constraints = shape.plan.experiment.constraint.len() as f64;
                4.0 * LOAD * (1.0 + 2.0 * constraints) * f64::from(args.total)
            }
            Self::Reference | Self::Draw | Self::Critique | Self::RateSteps => {
                row_forward / 2.0 * f64::from(args.total.div_ceil(self.group(shape)))
            }
            Self::Ask => 2.0 * LOAD * f64::from(args.total + shape.pair_blocks()),
            Self::Leads => LOAD * f64::from(shape.pair_steps()),
            Self::Accuracy => LOAD * f64::from(shape.answers()),
            Self::Multipliers => 32.0 * LOAD,
            Self::Groups => 8.0 * looped(shape.lanes()),
            Self::Deal => 6.0 * LOAD * f64::from(args.count),
            Self::Follow => 3.0 * LOAD * f64::from(shape.tuning.span),
            Self::Perturb => 8.0 * LOAD,
            Self::Fitness => LOAD * f64::from(shape.plan.experiment.learner.group_size),
            Self::Ranks | Self::Estimate => 2.0 * LOAD * f64::from(shape.network.members),
            Self::Values if shape.is_resident() => {
                row_forward * f64::from(args.total / (4 * STRIPE))
            }
            Self::Values => row_forward,
            Self::Ppo | Self::Grpo | Self::Pqn | Self::Sac | Self::BradleyTerry | Self::Cloning
                if shape.is_resident() =>
            {
                row_forward * f64::from(shape.split_rows()) / f64::from(STRIPE)
            }
            Self::Ppo | Self::Grpo | Self::Pqn | Self::Sac | Self::BradleyTerry | Self::Cloning => {
                2.0 * row_forward
            }
            Self::WeightGradients => {
                let invocations = wgsl::gradient_jobs(shape) * shape.tuning.gradient_group[0];
                row_forward * f64::from(shape.split_rows()) / f64::from(invocations)
            }
            Self::SumTallies => 8.0 * looped(shape.lanes()),
            Self::SumEpisodes => 4.0 * looped(shape.episodes()),
            Self::MinibatchMoments | Self::ReferenceKl => 2.0 * looped(args.count),
            Self::Advantages => 4.0 * LOAD * f64::from(shape.horizon()),
            Self::SumGradients => LOAD * f64::from(shape.splits() * shape.tuning.span),
            Self::Adam => {
                8.0 * LOAD * f64::from(shape.tuning.span) + 4.0 * f64::from(shape.slot_groups())
            }
            Self::Shuffle | Self::Explore => 2.0 * LOAD,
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
