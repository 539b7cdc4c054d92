//! The Q networks of fitted Q evaluation. Each is a run of its own, whatever networks the policy has.

use std::rc::Rc;

use rollick_core::dataset::{Estimate, Transitions};
use rollick_core::experiment::{Activation, Learner};
use rollick_core::{Error, Result};

use crate::experience::Run;
use crate::learners::off_policy;
use crate::nn::{self, Minibatch, Model, Network, Networks, Workload, optimiser};
use crate::runtime::wgsl::constants;
use crate::runtime::{Array, Buffers, Gpu, Kernel, Layout, Pass, Record, Tuning, Type};

const RUNS: u32 = Estimate::REPLICATES as u32;
const HIDDEN: [u32; 2] = [64, 64];
const MINIBATCH_SIZE: u32 = 256;
/// The steps of the optimiser in one view.
const MINIBATCHES: u32 = 64;
const LEARNING_RATE: f64 = 0.003;
const TARGET_RATE: f64 = 0.25;
/// The steps of a fit, for each step that the discount looks ahead, and their bounds.
const STEPS_PER_HORIZON: f64 = 60.0;
const USUAL_STEPS: [f64; 2] = [2_048.0, 32_768.0];

pub(crate) struct Fitting {
    networks: Networks,
    tuning: Tuning,
    settings: Record,
    gamma: f64,
    /// Rewards are multiplied by this, so that values are of a size that a network learns well.
    scale: f32,
    starts: u32,
    pub(super) updates: u32,
}

impl Model for Fitting {
    fn networks(&self) -> &Networks {
        &self.networks
    }
}

impl Fitting {
    pub(crate) fn new(all: &Transitions, gamma: f64, steps: Option<u32>, tuning: Tuning) -> Self {
        let learner =
            Learner { hidden: HIDDEN.into(), activation: Activation::Relu, ..Learner::default() };
        let critic = Network::new("critic", learner.layers(all.widths.iter().sum(), 1), 0.1);
        let target = Network { name: "target", original: Some(0), ..critic.clone() };
        let workload = Workload {
            stepped: 1,
            samples: MINIBATCH_SIZE,
            member_lanes: 1,
            ..Workload::default()
        };

        let horizon = 1.0 / (1.0 - gamma.min(0.9999));
        let usual = (STEPS_PER_HORIZON * horizon).clamp(USUAL_STEPS[0], USUAL_STEPS[1]) as u32;
        let updates = steps.unwrap_or(usual).div_ceil(MINIBATCHES).max(1);
        let rewards = || all.rewards[..all.fitted].iter().map(|reward| f64::from(*reward));
        let size =
            (rewards().map(|reward| reward * reward).sum::<f64>() / all.fitted as f64).sqrt();
        let scale = if size > 0.0 { 1.0 / (size * horizon.sqrt()) } else { 1.0 };
        let bounds = [f64::min, f64::max].map(|pick| rewards().fold(0.0, pick) * scale * horizon);
        let settings = Record::new("Settings")
            .with("bounds", bounds)
            .with("rows", all.fitted as u32)
            .with("learning_rate", LEARNING_RATE)
            .with("anneal_rate", 1.0 / f64::from(updates))
            .with("restarted_at", 0)
            .with("target_rate", TARGET_RATE)
            .with("max_grad_norm", 1000.0)
            .with("min_log_std", 0.0)
            .with("max_log_std", 0.0);
        let (networks, starts) =
            (Networks::new(vec![critic, target], workload, tuning), all.rewards.len() - all.fitted);
        Self {
            networks,
            tuning,
            settings,
            gamma,
            scale: scale as f32,
            starts: starts as u32,
            updates,
        }
    }

    /// The places that a run has in `values`, for a minibatch or for the starts.
    fn valued(&self) -> u32 {
        self.starts.max(MINIBATCH_SIZE)
    }

    fn arrays(&self) -> Vec<Array> {
        let own = vec![
            Array::new("settings", self.settings.layout.clone()),
            Array::new("runs", Run::layout()),
            Array::of("values", self.valued(), Layout::new("Valued").field("value", Type::F32)),
        ];
        [own, self.networks.arrays()].concat()
    }

    /// A start has the policy's action in `next`, and nothing else.
    fn transition(&self) -> Layout {
        let inputs = Type::blocks(self.networks.input_blocks());
        let layout = Layout::new("Fitted").field("taken", inputs).field("next", inputs);
        let layout = layout.field("reward", Type::F32).field("discount", Type::F32);
        layout.field("episode", Type::U32).field("visit", Type::U32)
    }

    pub(super) fn buffers(&self, gpu: &Gpu, all: &Transitions) -> Result<Buffers> {
        let (layout, width) = (self.transition(), self.networks.input_width());
        if layout.bytes(all.rewards.len() as u64) > gpu.buffer_limit {
            return Err(Error::new("the held-out steps are too many for this adapter")
                .with_help("lower `data.hold_out`"));
        }
        let mut words = vec![0; all.rewards.len() * layout.words()];
        for (row, record) in words.chunks_mut(layout.words()).enumerate() {
            let next = if row < all.fitted { &all.next } else { &all.chosen };
            layout.put(record, "taken", &all.taken[row * width..][..width]);
            layout.put(record, "next", &next[row * width..][..width]);
            layout.put(record, "reward", &[self.scale * all.rewards[row]]);
            layout.put(
                record,
                "discount",
                &[if all.terminated[row] { 0.0 } else { self.gamma as f32 }],
            );
            layout.put(record, "episode", &[all.episodes[row]]);
            layout.put(record, "visit", &[all.visits.get(row).copied().unwrap_or_default()]);
        }
        let own =
            self.arrays().into_iter().map(|array| (array.name, gpu.buffer(array.bytes(RUNS))));
        let buffers = Buffers(own.collect()).with([("fitted", gpu.buffer_of(&words))]);
        gpu.write(&buffers["settings"], &self.settings.words.repeat(RUNS as usize));
        gpu.write(&buffers["weights"], &self.networks.initial_weights(0..RUNS));
        Ok(buffers)
    }

    pub(crate) fn generated(&self, name: &str) -> Option<String> {
        if name != "declarations" {
            return self.networks.generated(name);
        }
        let sizes = constants!(MINIBATCHES = MINIBATCHES, VALUED = self.valued(), ACTOR = 0u32);
        let arrays = self.arrays().iter().map(Array::wgsl).collect();
        Some(
            [sizes, self.networks.constants(), Run::statuses(), self.transition().wgsl(), arrays]
                .concat(),
        )
    }

    /// Some steps of the fit, which leave the values of the starts in `values`.
    pub(crate) fn pass(self: &Rc<Self>, update: u32) -> Pass<Self> {
        let mut pass = Pass::new(self.clone(), self.tuning, 0..RUNS, update);
        let values = |step: u32, is_starts: bool| {
            Kernel::new("views/estimate/values").arg("index", step).arg("is_starts", is_starts)
        };
        for step in 0..MINIBATCHES {
            nn::infer(&mut pass, values(step, false), [MINIBATCH_SIZE, 1]);
            let minibatch = Minibatch::new(0..1, MINIBATCH_SIZE, step, MINIBATCHES);
            optimiser::descend(&mut pass, Kernel::new("views/estimate/loss"), &minibatch);
            off_policy::update_targets(&mut pass);
        }
        nn::infer(&mut pass, values(0, true), [self.starts, 1]);
        pass
    }

    /// Each replicate's values of the starts in the reward's units, from the words of `values`.
    pub(super) fn start_values(&self, words: &[u32]) -> Vec<f32> {
        let starts =
            words.chunks(self.valued() as usize).flat_map(|run| &run[..self.starts as usize]);
        starts.map(|word| f32::from_bits(*word) / self.scale).collect()
    }
}
