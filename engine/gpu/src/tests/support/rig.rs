//! Runs single stages of training on buffers that a test fills and reads.

use std::mem::offset_of;
use std::ops::Range;
use std::rc::Rc;

use bytemuck::{Pod, pod_collect_to_vec};
use pollster::block_on;
use rollick_core::Plan;
use rollick_core::message::{Step, View, Viewed};

use super::Tensors;
use super::sample::Sample;
use crate::batch::Batch;
use crate::gpu::{Buffer, Gpu};
use crate::kernel::Kernel;
use crate::pump::run_now;
use crate::records::{LaneHeader, Run, split_header};
use crate::shape::Shape;
use crate::task::{self, Pass, Task};
use crate::train::learner;
use crate::tuning::Tuning;
use crate::viewer::Viewer;

pub(crate) fn open_gpu() -> Gpu {
    block_on(Gpu::open(Default::default(), true)).expect("these tests need an adapter")
}

/// How a lane's episode ended.
#[derive(Clone, Copy)]
pub(crate) struct Episode {
    pub(crate) length: u32,
    /// Both its return and its score.
    pub(crate) paid: f32,
}

/// Its tensors and its record are those of the batch's first run.
pub(crate) struct Rig<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) batch: Batch,
}

impl<'a> Rig<'a> {
    pub(crate) fn new(gpu: &'a Gpu, plan: Plan) -> Self {
        Self::tuned(gpu, plan, gpu.tuning)
    }

    pub(crate) fn tuned(gpu: &'a Gpu, plan: Plan, tuning: Tuning) -> Self {
        Self { gpu, batch: Batch::new(gpu, Shape::new(plan, tuning)) }
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.batch.shape
    }

    /// With no dispatches yet.
    pub(crate) fn pass(&self, update: u32) -> Pass {
        let bindings = self.batch.bind(self.gpu, &self.batch.state.lanes);
        Pass::new(&self.batch, Rc::default(), bindings, update)
    }

    /// Compiles only the kernels that `pass` dispatches.
    pub(crate) fn submit(&self, mut pass: Pass) {
        let mut kernels: Vec<_> = pass.dispatches.iter().map(|dispatch| dispatch.kernel).collect();
        kernels.sort_by_key(|&kernel| kernel as u32);
        kernels.dedup();
        pass.pipelines = block_on(task::compile(self.gpu, self.shape(), &kernels)).unwrap().into();
        block_on(run_now(self.gpu, pass.into())).unwrap();
    }

    pub(crate) fn run(&self, update: u32, stage: impl FnOnce(&mut Pass)) {
        let mut pass = self.pass(update);
        stage(&mut pass);
        self.submit(pass);
    }

    /// An update, less the dispatches of all other kernels.
    pub(crate) fn run_only(&self, update: u32, kernels: &[Kernel]) {
        self.run(update, |pass| {
            learner::update(pass);
            pass.dispatches.retain(|dispatch| kernels.contains(&dispatch.kernel));
        });
    }

    /// Takes every minibatch's gradient at the same weights, and leaves the last one's.
    pub(crate) fn differentiate(&self) {
        self.run(0, |pass| {
            learner::update(pass);
            let firsts = [Kernel::Shuffle, Kernel::Groups, Kernel::Draw];
            let first = pass.dispatches.iter().position(|one| firsts.contains(&one.kernel));
            pass.dispatches.drain(..first.unwrap());
            pass.dispatches.retain(|one| !matches!(one.kernel, Kernel::Adam | Kernel::Follow));
        });
    }

    /// One step from each state.
    pub(crate) fn probe(&self, states: Vec<Vec<f32>>) -> Vec<Step> {
        let (mut viewer, view) = (Viewer::default(), View::Probe { states });
        let (task, reel) =
            block_on(viewer.view(self.gpu, &self.batch, &self.batch.state, 0, view)).unwrap();
        match reel.develop(&block_on(run_now(self.gpu, task)).unwrap()) {
            Viewed::Probe(steps) => steps,
            other => panic!("a probe was answered with {other:?}"),
        }
    }

    pub(crate) fn read<T: Pod>(&self, buffer: &Rc<Buffer>) -> Vec<T> {
        let task = Task::default().reading(buffer, buffer.0.size());
        pod_collect_to_vec(&block_on(run_now(self.gpu, task)).unwrap()[0])
    }

    pub(crate) fn record(&self) -> Run {
        self.read(&self.batch.state.runs)[0]
    }

    pub(crate) fn change_record(&self, change: impl FnOnce(&mut Run)) {
        let mut record = self.record();
        change(&mut record);
        self.gpu.write(&self.batch.state.runs, &[record]);
    }

    /// One for each lane.
    pub(crate) fn set_episodes(&self, episodes: &[Episode]) {
        assert_eq!(episodes.len(), self.shape().lanes() as usize);
        let lane = |episode: &Episode| {
            let mut words = vec![0; self.shape().lane_words()];
            words[offset_of!(LaneHeader, t) / 4] = episode.length;
            // The score and the return come just before the state.
            let state_at = size_of::<LaneHeader>() / 4 + self.shape().lane_state_at();
            words[state_at - 2..state_at].fill(episode.paid.to_bits());
            words
        };
        self.gpu.write(&self.batch.state.lanes, &Vec::from_iter(episodes.iter().flat_map(lane)));
    }

    /// Each lane's discounted return, and then its state.
    pub(crate) fn returns_and_states(&self) -> Vec<Vec<f32>> {
        let (words, shape) = (self.read(&self.batch.state.lanes), self.shape());
        let lanes = words.chunks(shape.lane_words()).map(split_header::<LaneHeader>);
        let wanted =
            shape.lane_state_at() - 1..shape.lane_state_at() + shape.plan.environment.state.len();
        lanes.map(|(_, rest)| rest[wanted.clone()].into()).collect()
    }

    /// As [run][step][lane].
    pub(crate) fn samples(&self) -> Vec<Sample> {
        let words = self.read(&self.batch.rollout);
        let samples = words.chunks_exact(self.shape().sample_words());
        samples.map(|words| Sample::from_words(self.shape(), words)).collect()
    }

    pub(crate) fn set_samples(&self, samples: &[Sample]) {
        assert_eq!(samples.len(), self.shape().samples() as usize);
        let words: Vec<_> = samples.iter().flat_map(|one| one.to_words(self.shape())).collect();
        self.gpu.write(&self.batch.rollout, &words);
    }

    pub(crate) fn weights(&self) -> Tensors {
        let weights = self.read(&self.batch.state.weights);
        self.gather(|place| weights.get(place).copied())
    }

    /// Tensors that are left out keep their values.
    pub(crate) fn set_weights(&self, tensors: &Tensors) {
        self.scatter(&self.batch.state.weights, tensors, |place| place);
    }

    pub(crate) fn gradient(&self) -> Tensors {
        self.gradient_of(self.shape().network.learners_own())
    }

    /// Of the networks that the latest minibatch trained.
    pub(crate) fn gradient_of(&self, networks: Range<u32>) -> Tensors {
        let scratch = self.read(&self.batch.scratch);
        let sum = &scratch[4 * (self.shape().splits() * self.shape().slots()) as usize..];
        let [first, end] = [networks.start, networks.end]
            .map(|at| (4 * at * self.shape().network.size()) as usize);
        self.gather(|place| (first..end).contains(&place).then(|| sum[self.slot_of(place - first)]))
    }

    /// As the first of its partial sums.
    pub(crate) fn set_gradient(&self, tensors: &Tensors) {
        self.scatter(&self.batch.scratch, tensors, |place| self.slot_of(place));
    }

    /// Adam's first and second moments.
    pub(crate) fn moments(&self) -> [Tensors; 2] {
        let (optimiser, floats) = (self.read(&self.batch.state.optimiser), self.trained_floats());
        [0, floats].map(|at| self.gather(|place| (place < floats).then(|| optimiser[at + place])))
    }

    /// The networks come first among a run's weights.
    fn trained_floats(&self) -> usize {
        self.shape().network.trained_floats()
    }

    /// In a gradient, one vec4 of statistics follows each network.
    fn slot_of(&self, place: usize) -> usize {
        place + 4 * (place / (4 * self.shape().network.size() as usize))
    }

    /// The tensors that have a number at each of their places.
    fn gather(&self, at: impl Fn(usize) -> Option<f32>) -> Tensors {
        let read = |places: Vec<usize>| -> Option<Vec<_>> {
            places.into_iter().map(|place| at(place).map(f64::from)).collect()
        };
        let tensors = self.shape().network.tensors().into_iter();
        tensors.filter_map(|tensor| Some((tensor.name, read(tensor.places)?))).collect()
    }

    fn scatter(&self, buffer: &Rc<Buffer>, tensors: &Tensors, index_of: impl Fn(usize) -> usize) {
        let (mut floats, known) = (self.read(buffer), self.shape().network.tensors());
        for (name, values) in tensors {
            let places = &known.iter().find(|tensor| tensor.name == *name).expect(name).places;
            assert_eq!(places.len(), values.len(), "{name}");
            for (&place, &value) in places.iter().zip(values) {
                floats[index_of(place)] = value as f32;
            }
        }
        self.gpu.write(buffer, &floats);
    }
}
