//! Between the state's buffers and a run file's named tensors. A file knows nothing of padding or
//! order, so kernels can change theirs.

use std::mem::offset_of;

use rollick_core::tensors::{Tensor, Tensors, Words};
use rollick_core::{Result, limits};

use crate::records::{LaneHeader, Run};
use crate::shape::{Role, Shape};

/// One tensor, gathered from the same places in each of a buffer's records.
struct Field {
    name: String,
    kind: Words,
    /// Within one record.
    shape: Vec<usize>,
    places: Vec<usize>,
}

/// How one of the state's buffers is laid out.
pub(crate) struct Packing {
    /// How many records it has, by axis.
    records: Vec<usize>,
    record_words: usize,
    fields: Vec<Field>,
}

impl Packing {
    pub(crate) fn new(shape: &Shape, role: Role) -> Self {
        let runs = shape.runs() as usize;
        let (records, fields) = match role {
            Role::Runs => (vec![runs], run_fields(shape)),
            Role::Weights => (vec![runs], weight_fields(shape, "", 0).collect()),
            Role::Optimiser => (vec![runs], optimiser_fields(shape)),
            Role::Lanes => (vec![runs, shape.lanes() as usize], lane_fields(shape)),
            Role::Replay => (
                vec![runs, (shape.replay_rollouts() * shape.samples()) as usize],
                replay_fields(shape),
            ),
            Role::Pairs => (vec![runs, shape.answers() as usize], pair_fields(shape)),
            _ => unreachable!("no other buffer is part of the state"),
        };
        let record_words =
            shape.bytes(role) as usize / 4 / records.iter().product::<usize>().max(1);
        Self { records, record_words, fields }
    }

    pub(crate) fn pack(&self, buffer: &[u32], tensors: &mut Tensors) {
        for field in &self.fields {
            let records = buffer.chunks_exact(self.record_words);
            let words = records
                .flat_map(|record| field.places.iter().map(|&place| record[place]))
                .collect();
            let tensor = Tensor { kind: field.kind, shape: self.shape_of(field), words };
            tensors.0.insert(field.name.clone(), tensor);
        }
    }

    /// For a file from an older version of the environment. State and parameters that were added
    /// since are zero, which a new version must take to mean the old behaviour.
    pub(crate) fn without_additions(mut self, tensors: &Tensors) -> Self {
        let can_be_new =
            |name: &str| name.starts_with("lane.state.") || name.starts_with("lane.params.");
        self.fields.retain(|field| !can_be_new(&field.name) || tensors.0.contains_key(&field.name));
        self
    }

    /// Zeros are right for what older files lack, and for the lanes or the replay buffer of a file that has
    /// dropped them whole.
    pub(crate) fn without_absent(mut self, tensors: &Tensors) -> Self {
        let has_any = |start: &str| tensors.0.keys().any(|name| name.starts_with(start));
        let groups = ["lane.", "lane.error.", "replay.", "replay.term_sizes"];
        let absent: Vec<_> = groups.into_iter().filter(|start| !has_any(start)).collect();
        self.fields.retain(|field| !absent.iter().any(|start| field.name.starts_with(start)));
        self
    }

    /// Whatever no tensor names is zero.
    pub(crate) fn unpack(&self, tensors: &Tensors) -> Result<Vec<u32>> {
        let found = self.fields.iter().map(|field| tensors.get(&field.name, &self.shape_of(field)));
        let found: Vec<_> = found.collect::<Result<_>>()?;
        let mut buffer = vec![0; self.records.iter().product::<usize>() * self.record_words];
        for (field, words) in self.fields.iter().zip(found) {
            let starts = (0..).step_by(self.record_words);
            let places =
                starts.flat_map(|start: usize| field.places.iter().map(move |place| start + place));
            words.iter().zip(places).for_each(|(word, place)| buffer[place] = *word);
        }
        Ok(buffer)
    }

    fn shape_of(&self, field: &Field) -> Vec<usize> {
        [&self.records[..], &field.shape].concat()
    }
}

fn scalar(name: impl Into<String>, kind: Words, at: usize) -> Field {
    Field { name: name.into(), kind, shape: Vec::new(), places: vec![at] }
}

fn vector(name: &str, kind: Words, at: usize, length: usize) -> Field {
    Field { name: name.into(), kind, shape: vec![length], places: (at..at + length).collect() }
}

/// A run's status and count of updates are in the manifest, and the rest is made anew by each update.
fn run_fields(shape: &Shape) -> Vec<Field> {
    let mut fields = vec![
        scalar("return.mean", Words::Floats, offset_of!(Run, return_mean) / 4),
        scalar("return.variance", Words::Floats, offset_of!(Run, return_variance) / 4),
    ];
    if !shape.plan.experiment.curriculum.is_empty() {
        fields.push(scalar("curriculum.stage", Words::Whole, offset_of!(Run, stage) / 4));
    }
    if shape.replay_rollouts() > 0 {
        fields.push(scalar("replay.rollouts", Words::Whole, offset_of!(Run, replayed) / 4));
        let sizes_at = offset_of!(Run, replayed_sizes) / 4;
        fields.push(vector("replay.term_sizes", Words::Floats, sizes_at, limits::TERMS));
    }
    if shape.answers() > 0 {
        fields.push(scalar("pairs.count", Words::Whole, offset_of!(Run, answers) / 4));
    }
    let constraints = shape.plan.experiment.constraint.len();
    let controller = [
        ("constraint.multiplier", offset_of!(Run, multipliers)),
        ("constraint.integral", offset_of!(Run, integrals)),
        ("constraint.cost", offset_of!(Run, costs)),
        ("constraint.scale", offset_of!(Run, cost_sizes)),
    ];
    let each = controller.map(|(name, at)| vector(name, Words::Floats, at / 4 + 1, constraints));
    fields.extend(each.into_iter().filter(|_| constraints > 0));
    fields
}

/// As in `pairs.wgsl`.
fn pair_fields(shape: &Shape) -> Vec<Field> {
    let (steps, inputs) = (shape.pair_steps() as usize, shape.plan.reward_inputs());
    let starts = (0..steps).map(|step| 4 * (1 + step * shape.network.first().inputs as usize));
    let places = starts.flat_map(|start| start..start + inputs).collect();
    let fields = [
        scalar("pairs.label", Words::Floats, 0),
        vector("pairs.steps", Words::Floats, 1, 2),
        Field {
            name: "pairs.clips".into(),
            kind: Words::Floats,
            shape: vec![2, steps / 2, inputs],
            places,
        },
    ];
    fields.into_iter().filter(|_| shape.answers() > 0).collect()
}

/// As `Stored` in `replay.wgsl`.
fn replay_fields(shape: &Shape) -> Vec<Field> {
    let (observations, inputs) =
        (shape.plan.observations(), 4 * shape.network.first().inputs as usize);
    let terms_at = 2 * inputs + 4 * shape.action_blocks() as usize;
    let fields = [
        vector("replay.observation", Words::Floats, 0, observations),
        vector("replay.next_observation", Words::Floats, inputs, observations),
        vector("replay.action", Words::Floats, 2 * inputs, shape.plan.environment.action_width()),
        vector("replay.terms", Words::Floats, terms_at, shape.terms()),
        scalar("replay.goes_on", Words::Floats, terms_at + 4 * shape.term_blocks() as usize),
    ];
    fields.into_iter().filter(|_| shape.replay_rollouts() > 0).collect()
}

fn weight_fields(shape: &Shape, prefix: &str, at: usize) -> impl Iterator<Item = Field> {
    shape.network.tensors().into_iter().map(move |tensor| {
        let rows = tensor.is_matrix.then_some(tensor.places.len() / tensor.columns);
        Field {
            name: format!("{prefix}{}", tensor.name),
            kind: Words::Floats,
            shape: rows.into_iter().chain([tensor.columns]).collect(),
            places: tensor.places.iter().map(|place| at + place).collect(),
        }
    })
}

fn optimiser_fields(shape: &Shape) -> Vec<Field> {
    let floats = shape.network.trained_floats();
    let moment = |prefix, at| {
        weight_fields(shape, prefix, at).filter(move |field| field.places[0] < at + floats)
    };
    moment("adam.first.", 0).chain(moment("adam.second.", floats)).collect()
}

/// As `Lane` in `transition.wgsl`.
fn lane_fields(shape: &Shape) -> Vec<Field> {
    let environment = &shape.plan.environment;
    let terms_at = size_of::<LaneHeader>() / 4;
    let errors_at = terms_at + 4 * shape.term_blocks() as usize;
    let state_at = terms_at + shape.lane_state_at();
    let state = environment.state.keys().map(|name| format!("lane.state.{name}"));
    let named: Vec<_> =
        state.chain(environment.params.keys().map(|name| format!("lane.params.{name}"))).collect();
    let mut fields = vec![
        vector("lane.key", Words::Whole, offset_of!(LaneHeader, key) / 4, 4),
        scalar("lane.phase", Words::Whole, offset_of!(LaneHeader, phase) / 4),
        scalar("lane.t", Words::Whole, offset_of!(LaneHeader, t) / 4),
        scalar("lane.cut", Words::Whole, offset_of!(LaneHeader, cut) / 4),
        vector("lane.terms", Words::Floats, terms_at, shape.terms_and_costs()),
        vector("lane.error.terms", Words::Floats, errors_at, shape.terms_and_costs()),
        scalar("lane.error.score", Words::Floats, state_at - 5),
        scalar("lane.score", Words::Floats, state_at - 2),
        scalar("lane.discounted_return", Words::Floats, state_at - 1),
        vector(
            "lane.memory",
            Words::Floats,
            state_at + shape.state_and_params(),
            shape.plan.memory_slots(),
        ),
    ];
    fields.extend((state_at..).zip(named).map(|(at, name)| scalar(name, Words::Floats, at)));
    fields
}
