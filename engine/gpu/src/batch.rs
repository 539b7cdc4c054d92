//! The buffers of runs that train in the same dispatches.

use std::mem::offset_of;
use std::rc::Rc;

use rollick_core::tensors::Tensors;
use rollick_core::{Error, Result};

use crate::gpu::{Bindings, Buffer, Gpu};
use crate::packing::Packing;
use crate::records::{Run, Settings};
use crate::shape::{Role, Shape};

/// All that training changes. With the number of updates done, it decides every later update.
#[derive(Clone)]
pub(crate) struct State {
    pub(crate) runs: Rc<Buffer>,
    pub(crate) weights: Rc<Buffer>,
    pub(crate) optimiser: Rc<Buffer>,
    pub(crate) lanes: Rc<Buffer>,
    pub(crate) replay: Rc<Buffer>,
    pub(crate) pairs: Rc<Buffer>,
}

impl State {
    pub(crate) const ROLES: [Role; 6] =
        [Role::Runs, Role::Weights, Role::Optimiser, Role::Lanes, Role::Replay, Role::Pairs];

    pub(crate) fn zeroed(gpu: &Gpu, shape: &Shape) -> Self {
        let [runs, weights, optimiser, lanes, replay, pairs] =
            Self::ROLES.map(|role| gpu.buffer(shape.bytes(role)));
        Self { runs, weights, optimiser, lanes, replay, pairs }
    }

    pub(crate) fn bytes(shape: &Shape) -> u64 {
        Self::ROLES.map(|role| shape.bytes(role)).iter().sum()
    }

    /// In the order of `ROLES`.
    pub(crate) fn buffers(&self) -> [&Rc<Buffer>; 6] {
        let Self { runs, weights, optimiser, lanes, replay, pairs } = self;
        [runs, weights, optimiser, lanes, replay, pairs]
    }

    pub(crate) fn copies_to(&self, other: &Self) -> Vec<(Rc<Buffer>, Rc<Buffer>)> {
        self.buffers().into_iter().cloned().zip(other.buffers().map(Rc::clone)).collect()
    }
}

#[derive(Clone)]
pub(crate) struct Batch {
    pub(crate) shape: Rc<Shape>,
    pub(crate) settings: Rc<Buffer>,
    pub(crate) state: State,
    pub(crate) evaluation_lanes: Rc<Buffer>,
    /// Where a rollout goes: the replay buffer, if there is one.
    pub(crate) rollout: Rc<Buffer>,
    pub(crate) activations: Rc<Buffer>,
    pub(crate) scratch: Rc<Buffer>,
}

impl Batch {
    /// Untrained.
    pub(crate) fn new(gpu: &Gpu, shape: Shape) -> Self {
        let buffer = |role| gpu.buffer(shape.bytes(role));
        let state = State::zeroed(gpu, &shape);
        let batch = Self {
            settings: buffer(Role::Settings),
            rollout: if shape.replay_rollouts() > 0 {
                state.replay.clone()
            } else {
                buffer(Role::Rollout)
            },
            state,
            evaluation_lanes: buffer(Role::EvaluationLanes),
            activations: buffer(Role::Activations),
            scratch: buffer(Role::Scratch),
            shape: Rc::new(shape),
        };
        let (shape, fresh) = (&batch.shape, Run { return_variance: 1.0, ..Run::default() });
        gpu.write(&batch.state.runs, &vec![fresh; shape.runs() as usize]);
        gpu.write(&batch.state.weights, &shape.initial_weights());
        batch.write_settings(gpu);
        batch
    }

    /// The same runs under other settings, from the next submission on.
    pub(crate) fn retuned(&self, gpu: &Gpu, shape: Rc<Shape>) -> Self {
        let batch = Self { shape, ..self.clone() };
        batch.write_settings(gpu);
        batch
    }

    /// The same runs under other expressions. What they learned is kept, and every lane starts anew.
    pub(crate) fn reshaped(&self, gpu: &Gpu, shape: Rc<Shape>) -> Self {
        let buffer = |role| gpu.buffer(shape.bytes(role));
        // Views that are under way keep the old settings, whose weights match their terms.
        let mut batch = Self {
            settings: buffer(Role::Settings),
            state: State { lanes: buffer(Role::Lanes), ..self.state.clone() },
            evaluation_lanes: buffer(Role::EvaluationLanes),
            scratch: buffer(Role::Scratch),
            ..self.clone()
        };
        if shape.bytes(Role::Replay) != self.shape.bytes(Role::Replay) {
            batch.state.replay = buffer(Role::Replay);
            batch.rollout = batch.state.replay.clone();
        }
        batch.retuned(gpu, shape)
    }

    /// From the next submission on.
    pub(crate) fn set_training(&self, gpu: &Gpu, run: usize) {
        let at = run * size_of::<Run>() + offset_of!(Run, status);
        gpu.write_at(&self.state.runs, at as u64, &[Run::TRAINING]);
    }

    /// From the next submission on.
    pub(crate) fn empty_replay(&self, gpu: &Gpu, runs: &[usize]) {
        for run in runs {
            let at = run * size_of::<Run>() + offset_of!(Run, replayed);
            gpu.write_at(&self.state.runs, at as u64, &[0u32]);
        }
    }

    /// Of a constraint whose cost is no longer the same thing, from the next submission on.
    pub(crate) fn forget_cost(&self, gpu: &Gpu, runs: &[usize], constraint: usize) {
        let fields = [
            offset_of!(Run, multipliers),
            offset_of!(Run, integrals),
            offset_of!(Run, costs),
            offset_of!(Run, cost_sizes),
        ];
        for run in runs {
            for field in fields {
                // The first of each four is the reward's.
                let at = run * size_of::<Run>() + field + 4 * (1 + constraint);
                gpu.write_at(&self.state.runs, at as u64, &[0f32]);
            }
        }
    }

    /// A state to look at, with the weights of a safetensors file in place of its own.
    pub(crate) fn with_weights(&self, gpu: &Gpu, file: &[u8]) -> Result<State> {
        let tensors = Tensors::read(file)
            .map_err(|cause| Error::new(format!("these weights are damaged: {cause}")))?;
        let words = Packing::new(&self.shape, Role::Weights).unpack(&tensors)?;
        let weights = gpu.buffer(self.shape.bytes(Role::Weights));
        gpu.write(&weights, &words);
        Ok(State { weights, ..self.state.clone() })
    }

    fn write_settings(&self, gpu: &Gpu) {
        let each_run = self.shape.members().map(|(plan, seed)| Settings::new(plan, seed));
        gpu.write(&self.settings, &each_run.collect::<Vec<_>>());
    }

    /// For the kernels that run aside.
    pub(crate) fn bind_aside(&self, gpu: &Gpu) -> Bindings {
        Self { rollout: self.state.pairs.clone(), ..self.clone() }.bind(gpu, &self.evaluation_lanes)
    }

    /// With `lanes` as the lanes to play.
    pub(crate) fn bind(&self, gpu: &Gpu, lanes: &Rc<Buffer>) -> Bindings {
        let State { runs, weights, optimiser, .. } = &self.state;
        gpu.bind([
            &self.settings,
            runs,
            weights,
            optimiser,
            lanes,
            &self.rollout,
            &self.activations,
            &self.scratch,
        ])
    }
}
