//! The sizes that follow from a plan, its learner and a kind of adapter.

use std::ops::Range;
use std::rc::Rc;

use rollick_core::experiment::{Beginning, Edit, Experience, Rename};
use rollick_core::metrics::Totals;
use rollick_core::{Error, Plan};

use super::log::Log;
use super::{Learner, Pass, preferences};
use crate::nn::{Model, Network, Networks, Workload};
use crate::runtime::{Kernel, Tuning, chunks};

#[derive(Clone)]
pub(crate) struct Shape {
    pub(crate) plan: Plan,
    /// Further variants, whose runs follow those of `plan`. All have its `batch_key`.
    others: Rc<[Plan]>,
    pub(crate) learner: &'static dyn Learner,
    pub(crate) tuning: Tuning,
    /// The learner's own come first, then those that learn a reward, and then the copies.
    pub(crate) networks: Networks,
    /// The networks that the learner trains.
    pub(crate) own: Range<u32>,
    pub(super) policy: &'static str,
    /// If the experiment has one. It has no steps until the shape is given them.
    pub(crate) log: Option<Log>,
}

impl Model for Shape {
    fn networks(&self) -> &Networks {
        &self.networks
    }
}

/// The minibatches of one epoch, and the most samples that one has.
fn minibatches(plan: &Plan) -> (u32, u32) {
    let (learner, samples) = (&plan.experiment.learner, samples(plan));
    match learner.kind.spec().experience {
        Experience::Rollout | Experience::Episodes => {
            (learner.minibatches, samples.div_ceil(learner.minibatches))
        }
        Experience::Replay => (learner.minibatches, learner.minibatch_size),
        Experience::Log => (samples, learner.minibatch_size),
        Experience::Returns => (1, 1),
    }
}

fn samples(plan: &Plan) -> u32 {
    plan.experiment.steps_per_update().try_into().unwrap_or(u32::MAX)
}

impl Shape {
    /// The demonstrated steps in a minibatch of behaviour cloning.
    pub(crate) const CLONING_SAMPLES: u32 = 256;

    /// There must be at least one plan.
    pub(crate) fn new(learner: &'static dyn Learner, mut plans: Vec<Plan>, tuning: Tuning) -> Self {
        let (others, plan) = (plans.split_off(1).into(), plans.remove(0));
        let (spec, ensemble) = (learner.spec(&plan), preferences::networks(&plan));
        let is_cloned = plan.experiment.start.from == Beginning::Demonstrations;
        let taught =
            preferences::minibatch_size(&plan).max(u32::from(is_cloned) * Self::CLONING_SAMPLES);
        let workload = Workload {
            stepped: spec.networks.len().max(ensemble.len()) as u32,
            samples: minibatches(&plan).1.max(taught),
            has_epochs: plan.experiment.learner.kind.uses("epochs")
                && plan.experiment.learner.memory_units() == 0,
            members: spec.members,
            pool: plan.pool_size(),
            privileged: plan.privileged_inputs(),
            member_lanes: plan.experiment.learner.group_size,
        };
        let (own, mut list) = (0..spec.networks.len() as u32, [spec.networks, ensemble].concat());
        for (name, original) in spec.copies {
            let at =
                list.iter().position(|one| one.name == original).expect("a copy has an original");
            list.push(Network { name, original: Some(at as u32), ..list[at].clone() });
        }
        let networks = Networks::new(list, workload, tuning);
        let log = plan.experiment.has_log().then(|| Log::empty(&plan));
        Self { plan, others, learner, tuning, networks, own, policy: spec.policy, log }
    }

    pub(crate) fn reading(&self, log: Log) -> Self {
        Self { log: Some(log), ..self.clone() }
    }

    /// The shape of one of its plans alone.
    pub(crate) fn of(&self, plan: &Plan) -> Self {
        Self { log: self.log.clone(), ..Self::new(self.learner, vec![plan.clone()], self.tuning) }
    }

    pub(crate) fn renamed(&self, rename: &Rename) -> Result<Self, Error> {
        Ok(Self { plan: rename.plan(&self.plan)?, ..self.clone() })
    }

    pub(crate) fn after(&self, edit: &Edit) -> Result<Self, Error> {
        let plans = self.plans().map(|plan| plan.after(edit)).collect::<Result<_, _>>()?;
        Self { log: self.log.clone(), ..Self::new(self.learner, plans, self.tuning) }.rebound()
    }

    /// Finds again what its plans read in the log, and refuses terms that the log cannot pay.
    pub(crate) fn rebound(self) -> Result<Self, Error> {
        let Some(log) = &self.log else { return Ok(self) };
        self.others.iter().try_for_each(|plan| log.for_training(plan).map(drop))?;
        Ok(self.reading(log.for_training(&self.plan)?))
    }

    pub(crate) fn plans(&self) -> impl Iterator<Item = &Plan> {
        [&self.plan].into_iter().chain(&*self.others)
    }

    /// Each plan with its runs.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&Plan, Range<usize>)> {
        self.plans().scan(0..0, |runs, plan| {
            *runs = runs.end..runs.end + plan.experiment.seeds as usize;
            Some((plan, runs.clone()))
        })
    }

    /// Each run's plan and seed.
    pub(crate) fn seeds(&self) -> impl Iterator<Item = (&Plan, u32)> {
        self.plans().flat_map(|plan| {
            (0..plan.experiment.seeds).map(move |run| (plan, plan.experiment.seed + run))
        })
    }

    /// The weights that every run starts with.
    pub(crate) fn initial_weights(&self) -> Vec<f32> {
        let of = |plan: &Plan| {
            let first = plan.experiment.seed;
            self.of(plan).networks.initial_weights(first..first + plan.experiment.seeds)
        };
        self.plans().flat_map(of).collect()
    }

    /// It is over every run, and has no dispatches yet.
    pub(crate) fn pass(self: &Rc<Self>, update: u32) -> Pass {
        Pass::new(self.clone(), self.tuning, 0..self.runs(), update)
    }

    pub(crate) fn runs(&self) -> u32 {
        self.plans().map(|plan| plan.experiment.seeds).sum()
    }

    pub(crate) fn lanes(&self) -> u32 {
        self.plan.experiment.env.count
    }

    pub(crate) fn experience(&self) -> Experience {
        self.plan.experiment.learner.kind.spec().experience
    }

    pub(crate) fn is_episodic(&self) -> bool {
        self.plan.experiment.learner.kind.is_episodic()
    }

    pub(crate) fn has_memory(&self) -> bool {
        self.networks.memory_blocks() > 0
    }

    pub(crate) fn horizon(&self) -> u32 {
        self.plan.experiment.horizon()
    }

    /// The steps in one run's rollout. A shape that fits its adapter has fewer than 2^32.
    pub(crate) fn samples(&self) -> u32 {
        samples(&self.plan)
    }

    /// The minibatches of one epoch.
    pub(crate) fn minibatches(&self) -> u32 {
        minibatches(&self.plan).0
    }

    /// The most samples that a minibatch has.
    pub(crate) fn minibatch_size(&self) -> u32 {
        minibatches(&self.plan).1
    }

    /// The minibatches of one update.
    pub(crate) fn optimiser_steps(&self) -> u32 {
        let learner = &self.plan.experiment.learner;
        self.minibatches() * if learner.kind.uses("epochs") { learner.epochs } else { 1 }
    }

    /// How many rollouts the replay buffer holds, or 0 without one.
    pub(crate) fn replay_rollouts(&self) -> u32 {
        let learner = &self.plan.experiment.learner;
        let replays = learner.kind.uses("replay_size") && !self.plan.environment.logged;
        if replays { learner.replay_size.div_ceil(self.stored_samples()) } else { 0 }
    }

    /// The transitions that one rollout adds to the replay buffer, with their copies from hindsight.
    pub(crate) fn stored_samples(&self) -> u32 {
        self.samples().saturating_mul(1 + self.plan.experiment.learner.hindsight_copies())
    }

    /// The networks that learn a reward, if any do.
    pub(crate) fn ensemble(&self) -> Range<u32> {
        self.own.end..self.networks.trained()
    }

    /// The episodes of an evaluation.
    pub(crate) fn episodes(&self) -> u32 {
        self.plan.experiment.evaluation.episodes
    }

    pub(crate) fn terms(&self) -> usize {
        self.plan.experiment.reward.len()
    }

    /// `sums` are those of the terms and then the costs.
    pub(crate) fn totals(&self, score: f32, length: f32, sums: &[f32]) -> Totals {
        let (terms, costs) = sums.split_at(self.terms());
        let costs = self.plan.experiment.constraint.keys().cloned().zip(costs.iter().copied());
        Totals { score, length, terms: terms.into(), costs: costs.collect() }
    }

    /// Roughly what a step costs with its policy, in floating-point operations.
    pub(crate) fn step_cost(&self) -> f64 {
        f64::from(2 * self.networks.multiplications()) + self.transition_cost()
    }

    /// Roughly what a step costs without its policy.
    pub(crate) fn transition_cost(&self) -> f64 {
        let agents = self.plan.environment.agent_count();
        f64::from(2 * (self.ensemble().len() as u32 + agents - 1) * self.networks.multiplications())
            + 4.0 * self.plan.program.ops.len() as f64
            + f64::from(agents) * self.plan.environment.work().step.max(500.0)
    }

    /// Refuses a shape with a buffer over `limit` bytes.
    pub(crate) fn check_fits(&self, limit: u64) -> Result<(), Error> {
        let usual = ("the sums", "lower `seeds` or `env.count`");
        let arrays = self.arrays().into_iter();
        let sizes = arrays.map(|array| (array.bytes(self.runs()), array.excess.unwrap_or(usual)));
        let log = self.log.iter().map(|log| (log.bytes(), ("the log", "keep fewer episodes")));
        let largest = sizes.chain(log).max_by_key(|(bytes, _)| *bytes);
        let Some((bytes, (name, help))) = largest.filter(|(bytes, _)| *bytes > limit) else {
            return Ok(());
        };
        let (needed, limit) = (bytes.div_ceil(1 << 20), limit >> 20);
        let message = format!(
            "{name} would need a buffer of {needed} MiB, and this adapter allows {limit} MiB"
        );
        Err(Error::new(message).with_help(help))
    }
}

impl Pass {
    /// Plays `steps` steps on each of `lanes`, as `args.count` at a time from `args.first`. The kernel's cost
    /// and operations are those of one step.
    pub(crate) fn dispatch_steps(&mut self, kernel: Kernel, lanes: u32, steps: u32) {
        // This bounds a dispatch's time, and keeps clear of lavapipe 22, which ends an invocation's loops
        // after 65,535 iterations in all.
        let turns = self.shape.plan.environment.work().turns as u32;
        let is_game = self.shape.plan.environment.agents.is_some();
        let others = if is_game { self.shape.networks.multiplications() / 16 } else { 0 };
        let each = 1 + turns + others + self.shape.networks.unit_turns();
        let looping = 30_000 / (self.shape.plan.environment.agent_count() * each);
        let most = ((1 << 21) / self.shape.step_cost() as u32).min(looping).clamp(1, 128);
        for (first, count) in chunks(0..steps, most) {
            let [cost, flops] = [kernel.cost, kernel.flops].map(|each| each * f64::from(count));
            let part = kernel.clone().arg("first", first).arg("count", count);
            self.dispatch(part.cost(cost).flops(flops), lanes);
        }
    }
}
