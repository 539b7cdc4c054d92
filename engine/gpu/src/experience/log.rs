//! A log on the GPU: its rows, which all runs share, and each run's terms for them.

use std::cmp::Reverse;
use std::rc::Rc;
use std::sync::Arc;

use rollick_core::dataset::{Binding, Dataset, Ending, Span};
use rollick_core::metrics::Stop;
use rollick_core::order::Order;
use rollick_core::{Error, Plan, Result};

use super::{Pass, Shape};
use crate::environment::{describe_fault, lane, logged};
use crate::nn::REDUCE_GROUP;
use crate::runtime::wgsl::constants;
use crate::runtime::{Array, Buffer, Gpu, Kernel, LOAD, Layout, Type};

pub(crate) const BUFFER: &str = "logged";
/// The size of the rewards is found from this many steps.
const SAMPLED_STEPS: u32 = 65_536;

/// These are as `experience/log/rows.wgsl` has them.
const IS_FOLLOWED: u32 = 1 << 28;
const HAS_NEXT_ACTION: u32 = 1 << 29;

/// These are the bits of how a piece of an episode ends.
const GOES_ON: u32 = 0;
const TERMINATES: u32 = 1;
const TRUNCATES: u32 = 2;
const UNFOLLOWED: u32 = 4;

/// A log, as one plan reads it.
#[derive(Clone)]
pub(crate) struct Log {
    pub(crate) dataset: Arc<Dataset>,
    pub(crate) binding: Binding,
    /// The steps that training draws from.
    entries: u32,
    /// An episode is labelled in pieces of at most so many steps.
    piece_steps: u32,
    /// For each n, how many episodes have an n-th piece.
    rounds: Rc<[u32]>,
}

fn training_episodes<'a>(dataset: &'a Dataset, plan: &Plan) -> impl Iterator<Item = Span> + 'a {
    let share = plan.experiment.held_out_share();
    let all = dataset.episodes.iter().enumerate();
    all.filter(move |(at, _)| !dataset.is_held_out(*at, share)).map(|(_, episode)| *episode)
}

impl Log {
    pub(crate) fn new(dataset: Arc<Dataset>, binding: Binding, plan: &Plan) -> Self {
        let entries =
            training_episodes(&dataset, plan).map(|one| dataset.transitions(one).len() as u32);
        // Lavapipe 22 ends an invocation's loops after 65,535 iterations in all.
        let piece_steps = (30_000 / (40 + plan.environment.work().turns as u32)).clamp(1, 128);
        let mut rounds = Vec::new();
        for pieces in dataset.episodes.iter().map(|one| one.steps.div_ceil(piece_steps) as usize) {
            rounds.resize(rounds.len().max(pieces), 0);
            rounds[..pieces].iter_mut().for_each(|count| *count += 1);
        }
        Self { entries: entries.sum(), dataset, binding, piece_steps, rounds: rounds.into() }
    }

    /// It stands in for a log that is not at hand, which only training needs.
    pub(super) fn empty(plan: &Plan) -> Self {
        Self::new(Dataset::of_plan(plan).into(), Binding::default(), plan)
    }

    /// The same log, for a plan that differs only by an edit.
    pub(super) fn for_training(&self, plan: &Plan) -> Result<Self> {
        match self.dataset.steps() {
            0 => Ok(self.clone()),
            _ => Ok(Self { binding: self.dataset.bind_for_training(plan)?, ..self.clone() }),
        }
    }

    pub(crate) fn check_can_train(&self) -> Result<()> {
        let error =
            || Error::new("the log leaves training no step").with_help("lower `data.hold_out`");
        (self.entries > 0).then_some(()).ok_or_else(error)
    }

    /// How kernels name this row of an episode.
    pub(crate) fn entry(&self, episode: Span, row: u32) -> u32 {
        let is_followed = self.dataset.followed(episode).contains(&row);
        let has_next_action = row + 1 < episode.rows().end || episode.ending == Ending::Cut;
        row | (u32::from(is_followed) * IS_FOLLOWED)
            | (u32::from(has_next_action) * HAS_NEXT_ACTION)
    }

    fn pieces_at(&self) -> u32 {
        self.dataset.values.len() as u32 + self.entries
    }

    /// The size of the buffer `logged`, which cannot be empty.
    pub(crate) fn bytes(&self) -> u64 {
        4 * (u64::from(self.pieces_at()) + 4 * u64::from(self.rounds.iter().sum::<u32>())).max(1)
    }

    pub(crate) fn upload(&self, gpu: &Gpu, plan: &Plan) -> Rc<Buffer> {
        let (dataset, buffer) = (&self.dataset, gpu.buffer(self.bytes()));
        let entries = |one| dataset.transitions(one).map(move |row| self.entry(one, row));
        let mut words = Vec::from_iter(training_episodes(dataset, plan).flat_map(entries));
        let mut longest_first = dataset.episodes.clone();
        longest_first.order_by_key(|episode| Reverse(episode.steps));
        for (round, count) in (0..).zip(&*self.rounds) {
            let begun = round * self.piece_steps;
            words.extend(
                longest_first[..*count as usize].iter().flat_map(|one| self.piece(*one, begun)),
            );
        }
        gpu.write(&buffer, &dataset.values);
        gpu.write_at(&buffer, 4 * dataset.values.len() as u64, &words);
        buffer
    }

    /// Its first row, its steps, the episode's steps before it, and how it ends.
    fn piece(&self, episode: Span, begun: u32) -> [u32; 4] {
        let steps = (episode.steps - begun).min(self.piece_steps);
        let is_followed = self.dataset.followed(episode) == episode.rows();
        let ending = match episode.ending {
            _ if begun + steps < episode.steps => GOES_ON,
            Ending::Terminated => TERMINATES | (u32::from(!is_followed) * UNFOLLOWED),
            _ => TRUNCATES | (u32::from(!is_followed) * UNFOLLOWED),
        };
        [episode.first + begun, steps, begun, ending]
    }

    fn long_episodes(&self) -> u32 {
        self.rounds.get(1).copied().unwrap_or(0)
    }

    pub(crate) fn arrays(&self, plan: &Plan) -> Vec<Array> {
        let memory =
            Layout::new("Carried").field("memory", Type::F32.array(lane::memory_slots(plan)));
        vec![
            Array::of("labels", self.dataset.steps().max(1), label(plan))
                .if_too_large("the log's terms", "lower `seeds`, or give fewer terms"),
            Array::of("carried", self.long_episodes().max(1), memory),
        ]
    }

    /// The text of the module `generated/log`.
    pub(super) fn module(&self, plan: &Plan, input_width: usize) -> String {
        let paid = self.binding.paid_column.as_ref().map(|(place, _)| *place);
        let sizes = constants! {
            LOG_WIDTH = self.dataset.width(),
            LOG_ROWS = self.dataset.steps(),
            LOG_ENTRIES = self.entries.max(1),
            LOG_ENTRIES_AT = self.dataset.values.len(),
            LABELLED_TERMS = plan.experiment.reward.len(),
            PAYS_COLUMN = paid.is_some(),
            PAID_COLUMN = paid.unwrap_or(0),
        };
        let endings = constants!(GOES_ON, TERMINATES, TRUNCATES, UNFOLLOWED);
        let columns = logged::columns(plan, &self.binding, input_width);
        format!("#import experience/log/rows generated/policy_units\n{sizes}{endings}{columns}")
    }

    /// A row's reward under the plan's weights, and whether it ends its episode for good. `labels` are one run's.
    pub(crate) fn outcomes<'a>(
        &'a self,
        plan: &Plan,
        labels: &'a [u32],
    ) -> impl Fn(u32) -> (f32, bool) + 'a {
        let (layout, weights) = (label(plan), plan.experiment.weights());
        move |row| {
            let record = &labels[row as usize * layout.words()..];
            let terms = layout.floats(record, "terms").iter().zip(&weights);
            let reward = match &self.binding.paid_column {
                Some((place, _)) => self.dataset.row(row)[*place],
                None => terms.map(|(term, weight)| f64::from(*term) * weight).sum::<f64>() as f32,
            };
            (reward, layout.whole(record, "outcome") != 0)
        }
    }

    /// The first step at which a term is undefined, if there is one. `labels` are one run's.
    pub(crate) fn bad_step(&self, plan: &Plan, labels: &[u32]) -> Option<Stop> {
        let (layout, dataset) = (label(plan), &self.dataset);
        let faults =
            labels.chunks(layout.words()).map(|record| layout.whole(record, "outcome") / 2);
        let (row, fault) = (0..).zip(faults).find(|(_, fault)| *fault != 0)?;
        let (culprit, cause) = describe_fault(plan, fault, &[]);
        let episode = dataset.episodes[dataset.episode_of(row)];
        let end = usize::from(dataset.followed(episode).contains(&row));
        let value = |(name, places): (&String, &Option<[usize; 2]>)| {
            Some((name.clone(), dataset.values[row as usize * dataset.width() + (*places)?[end]]))
        };
        Some(Stop::BadStep {
            culprit,
            cause: format!("{cause} in the log's episode {}", dataset.episode_of(row) + 1),
            t: row - episode.first + 1,
            state: plan
                .environment
                .state
                .keys()
                .zip(&self.binding.state)
                .filter_map(value)
                .collect(),
        })
    }
}

/// The outcome is twice any fault, plus 1 after a termination.
fn label(plan: &Plan) -> Layout {
    let terms = Type::F32.array(plan.experiment.reward.len().max(1));
    Layout::new("Label").field("terms", terms).field("outcome", Type::U32)
}

/// Works out the terms of every step. The pass's first run has the first of `labels`.
pub(crate) fn label_steps(pass: &mut Pass) {
    let shape = pass.shape.clone();
    let Some(log) = &shape.log else { return };
    // Terms that remember need an episode's pieces in turn.
    let carries = shape.plan.memory_slots() > 0;
    let all = [log.rounds.iter().sum::<u32>().max(1)];
    let kernel = Kernel::new("experience/log/label")
        .arg("pieces_at", log.pieces_at())
        .arg("rows", log.dataset.steps())
        .arg("first_run", pass.runs.start)
        .arg("long_episodes", log.long_episodes())
        .arg("carries", carries)
        .cost(f64::from(log.piece_steps) * shape.transition_cost());
    let mut first = 0;
    for &count in if carries && !log.rounds.is_empty() { &log.rounds[..] } else { &all } {
        pass.dispatch(kernel.clone().arg("first", first).arg("count", count), count);
        first += count;
    }
}

/// Readies the log for training under the present settings.
pub(crate) fn prepare(pass: &mut Pass) {
    let Some(entries) = pass.shape.log.as_ref().map(|log| log.entries) else { return };
    label_steps(pass);
    let stride = entries.div_ceil(SAMPLED_STEPS).max(1);
    let kernel = Kernel::new("experience/log/sum_labels")
        .arg("count", entries / stride)
        .arg("stride", stride);
    let cost = 8.0 * LOAD * f64::from((entries / stride).div_ceil(REDUCE_GROUP));
    pass.dispatch(kernel.group(REDUCE_GROUP).cost(cost), 1);
}

impl Shape {
    /// It trains on this log.
    pub(crate) fn with_log(&self, dataset: Arc<Dataset>) -> Result<Self> {
        let binding = dataset.bind_for_training(&self.plan)?;
        for plan in self.plans().skip(1) {
            dataset.bind_for_training(plan)?;
        }
        Ok(self.reading(Log::new(dataset, binding, &self.plan)))
    }
}
