//! Runs single stages of training on buffers that a test fills and reads.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use bytemuck::{Pod, pod_collect_to_vec};
use pollster::block_on;
use rollick_core::Plan;
use rollick_core::dataset::Dataset;
use rollick_core::message::{Step, View, Viewed};

use super::Tensors;
use super::sample::Sample;
use crate::environment::lane;
use crate::experience::{Batch, Pass, Run, Shape};
use crate::learners::shape_of;
use crate::runtime::{Buffer, Gpu, Pipelines, Task, Tensor, Tuning, run_now};
use crate::views::Viewer;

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

    /// No workgroup owns a run, so a test can look between a gradient and its step.
    pub(crate) fn tuned(gpu: &'a Gpu, plan: Plan, tuning: Tuning) -> Self {
        Self::exactly(gpu, plan, Tuning { owned_cost: 0.0, ..tuning })
    }

    pub(crate) fn exactly(gpu: &'a Gpu, plan: Plan, tuning: Tuning) -> Self {
        let tuning = tuning.within(gpu.device.limits().max_compute_workgroup_storage_size);
        Self { gpu, batch: Batch::new(gpu, shape_of([plan], tuning).into()) }
    }

    pub(crate) fn with_log(self, log: Arc<Dataset>) -> Self {
        Self { batch: Batch::new(self.gpu, self.shape().with_log(log).unwrap().into()), ..self }
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.batch.shape
    }

    /// Compiles only the kernels that `stage` dispatches.
    pub(crate) fn run(&self, update: u32, stage: impl FnOnce(&mut Pass)) {
        let (mut pass, mut pipelines) = (self.batch.shape.pass(update), Pipelines::default());
        stage(&mut pass);
        pass.kernels.retain(|kernel| pass.dispatches.iter().any(|one| one.kernel.is_like(kernel)));
        assert!(!pass.kernels.is_empty());
        let generate = |name: &str| self.shape().generated(name);
        let task = block_on(pipelines.task(self.gpu, pass, &self.batch.buffers, &generate));
        block_on(run_now(self.gpu, task.unwrap())).unwrap();
    }

    pub(crate) fn update(&self, update: u32) {
        self.run(update, |pass| self.shape().learner.update(pass));
    }

    /// An update, less the dispatches of all but the kernels of these names.
    pub(crate) fn run_only(&self, update: u32, kernels: &[&str]) {
        self.run(update, |pass| {
            self.shape().learner.update(pass);
            pass.dispatches.retain(|one| kernels.contains(&&*one.kernel.name()));
        });
    }

    /// Takes every minibatch's gradient at the same weights, and leaves the last one's.
    pub(crate) fn differentiate(&self) {
        self.run(0, |pass| {
            self.shape().learner.update(pass);
            let firsts = ["Shuffle", "Groups", "SampleReplay"];
            let first =
                pass.dispatches.iter().position(|one| firsts.contains(&&*one.kernel.name()));
            pass.dispatches.drain(..first.unwrap());
            pass.dispatches.retain(|one| !["Adam", "UpdateTargets"].contains(&&*one.kernel.name()));
        });
    }

    /// One step from each state.
    pub(crate) fn probe(&self, states: Vec<Vec<f32>>) -> Vec<Step> {
        let (mut viewer, view) = (Viewer::default(), View::Probe { states });
        let (task, answer) =
            block_on(viewer.view(self.gpu, (&self.batch, &self.batch.state), 0, view)).unwrap();
        match answer(&block_on(run_now(self.gpu, task)).unwrap()) {
            Viewed::Probe(steps) => steps,
            other => panic!("a probe was answered with {other:?}"),
        }
    }

    pub(crate) fn read<T: Pod>(&self, buffer: &Rc<Buffer>) -> Vec<T> {
        let task = Task::default().reading(buffer);
        pod_collect_to_vec(&block_on(run_now(self.gpu, task)).unwrap()[0])
    }

    pub(crate) fn record(&self) -> Run {
        self.read(&self.batch.buffers["runs"])[0]
    }

    pub(crate) fn change_record(&self, change: impl FnOnce(&mut Run)) {
        let mut record = self.record();
        change(&mut record);
        self.gpu.write(&self.batch.buffers["runs"], &[record]);
    }

    /// Writes the first records of a buffer. Each is given as its fields' names and numbers.
    pub(crate) fn fill<'b>(
        &self,
        buffer: &str,
        records: impl Iterator<Item = Vec<(&'b str, Vec<f32>)>>,
    ) {
        let layout = self.shape().array(buffer).record;
        let record = |fields: Vec<(&str, Vec<f32>)>| {
            let mut words = vec![0; layout.words()];
            fields.iter().for_each(|(name, numbers)| layout.put(&mut words, name, numbers));
            words
        };
        self.gpu.write(&self.batch.buffers[buffer], &Vec::from_iter(records.flat_map(record)));
    }

    /// There must be one for each lane.
    pub(crate) fn set_episodes(&self, episodes: &[Episode]) {
        assert_eq!(episodes.len(), self.shape().lanes() as usize);
        let lane = |&Episode { length, paid }: &Episode| {
            vec![
                ("t", vec![f32::from_bits(length)]),
                ("score", vec![paid]),
                ("discounted_return", vec![paid]),
            ]
        };
        self.fill("lanes", episodes.iter().map(lane));
    }

    /// Each lane's discounted return, and then its state.
    pub(crate) fn returns_and_states(&self) -> Vec<Vec<f32>> {
        let (words, layout) =
            (self.read(&self.batch.buffers["lanes"]), lane::layout(&self.shape().plan));
        let wanted =
            |lane| ["discounted_return", "state"].map(|name| layout.floats(lane, name)).concat();
        words.chunks(layout.words()).map(wanted).collect()
    }

    /// They are [run][step][lane].
    pub(crate) fn samples(&self) -> Vec<Sample> {
        let (words, layout) =
            (self.read(&self.batch.buffers["rollout"]), self.shape().array("rollout").record);
        words
            .chunks(layout.words())
            .map(|record| Sample::read(self.shape(), &layout, record))
            .collect()
    }

    pub(crate) fn set_samples(&self, samples: &[Sample]) {
        assert_eq!(samples.len(), self.shape().samples() as usize);
        self.fill("rollout", samples.iter().map(Sample::fields));
    }

    pub(crate) fn weights(&self) -> Tensors {
        let weights = self.read(&self.batch.buffers["weights"]);
        self.gather(|place| weights.get(place).copied())
    }

    /// Tensors that are left out keep their values.
    pub(crate) fn set_weights(&self, tensors: &Tensors) {
        self.scatter(&self.batch.buffers["weights"], tensors, |place| place);
    }

    pub(crate) fn gradient(&self) -> Tensors {
        self.gradient_of(self.shape().own.clone())
    }

    /// Of the networks that the latest minibatch trained.
    pub(crate) fn gradient_of(&self, networks: Range<u32>) -> Tensors {
        let gradients = self.read(&self.batch.buffers["gradients"]);
        let sum = &gradients[self.shape().networks.gradients().range("partials")];
        let [first, end] = [networks.start, networks.end]
            .map(|at| (4 * at * self.shape().networks.size()) as usize);
        self.gather(|place| (first..end).contains(&place).then(|| sum[self.slot_of(place - first)]))
    }

    /// As the first of its partial sums.
    pub(crate) fn set_gradient(&self, tensors: &Tensors) {
        self.scatter(&self.batch.buffers["gradients"], tensors, |place| self.slot_of(place));
    }

    /// Adam's first and second moments.
    pub(crate) fn moments(&self) -> [Tensors; 2] {
        let (optimiser, floats) =
            (self.read(&self.batch.buffers["optimiser"]), self.trained_floats());
        [0, floats].map(|at| self.gather(|place| (place < floats).then(|| optimiser[at + place])))
    }

    /// The networks come first among a run's weights.
    fn trained_floats(&self) -> usize {
        4 * (self.shape().networks.trained() * self.shape().networks.size()) as usize
    }

    /// In a gradient, one vec4 of statistics follows each network.
    fn slot_of(&self, place: usize) -> usize {
        place + 4 * (place / (4 * self.shape().networks.size() as usize))
    }

    /// The tensors that have a number at each of their places.
    fn gather(&self, at: impl Fn(usize) -> Option<f32>) -> Tensors {
        let read = |tensor: &Tensor| -> Option<Vec<_>> {
            tensor.places().into_iter().map(|place| at(place).map(f64::from)).collect()
        };
        let tensors = self.shape().networks.weights().tensors.into_iter();
        tensors.filter_map(|tensor| Some((tensor.name.clone(), read(&tensor)?))).collect()
    }

    fn scatter(&self, buffer: &Rc<Buffer>, tensors: &Tensors, index_of: impl Fn(usize) -> usize) {
        let (mut floats, known) = (self.read(buffer), self.shape().networks.weights().tensors);
        for (name, values) in tensors {
            let places = &known.iter().find(|tensor| tensor.name == *name).expect(name).places();
            assert_eq!(places.len(), values.len(), "{name}");
            for (&place, &value) in places.iter().zip(values) {
                floats[index_of(place)] = value as f32;
            }
        }
        self.gpu.write(buffer, &floats);
    }
}
