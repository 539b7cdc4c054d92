//! Lanes that a host steps with actions of its own, as another library's trainer does.

use std::cell::RefCell;
use std::rc::Rc;

use rollick_core::environment::Plot;
use rollick_core::message::{Failure, Viewed};
use rollick_core::number::grouped;
use rollick_core::scene::Drawing;
use rollick_core::{Error, Experiment, Plan, limits};

use super::Viewer;
use super::recording::Recording;
use crate::environment::{action_blocks, admit, lane, term_blocks};
use crate::experience::{Batch, Pass, Shape};
use crate::learners;
use crate::runtime::adapter::Choice;
use crate::runtime::wgsl::constants;
use crate::runtime::{
    Array, Buffers, Gpu, Kernel, Layout, Pipelines, Refusal, Submissions, Task, Type,
    known_answers, run_now,
};

const WAIT: u32 = 0;
const BEGIN: u32 = 1;
const STEP: u32 = 2;
// These are the bits of a reply's `flags`.
const HAS_TERMINATED: u32 = 1;
const IS_TRUNCATED: u32 = 2;
const HAS_FAULTED: u32 = 4;

/// An open adapter. The steppers that share one compile each kernel once.
pub struct Device(Rc<Gpu>);

/// What one episode's lane is to do.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// Its outcome stays as it was.
    Wait,
    /// One seed and number always give the same episode.
    Begin {
        /// Any number.
        seed: u64,
        /// The episodes that have begun since the seed was given.
        number: u32,
    },
    /// In a game of turns, this is one move.
    Step,
}

/// Where the latest orders have left each agent. All are [episode][seat], and some have a further axis.
#[derive(Default)]
pub struct Outcomes {
    /// As the policy would get them, before normalisation.
    pub observations: Vec<f32>,
    /// The weighted sums of the terms.
    pub rewards: Vec<f32>,
    /// The step's part of the episode's score.
    pub scores: Vec<f32>,
    /// The unweighted terms, and then the constraints' costs.
    pub terms: Vec<f32>,
    /// The episode has ended for good.
    pub terminated: Vec<bool>,
    /// The episode was cut short.
    pub truncated: Vec<bool>,
    /// A bit for each choice that the agent may take. It is 0 while another is to move.
    pub allowed: Vec<u32>,
}

/// Episodes of one experiment's environment and reward, which all step in one dispatch.
pub struct Stepper {
    gpu: Rc<Gpu>,
    batch: Batch,
    buffers: Buffers,
    pipelines: Pipelines,
    submissions: Submissions<bool>,
    episodes: u32,
    is_held_out: bool,
    /// Each agent's choices, as the latest outcomes had them.
    allowed: Vec<u32>,
    viewer: Viewer,
    plot: Rc<RefCell<Plot>>,
}

impl Device {
    /// Checks that the adapter computes as it should.
    pub async fn open(choice: Choice) -> Result<Self, Failure> {
        let gpu = Gpu::open(choice, false).await?;
        known_answers::check(&gpu).await?;
        Ok(Self(gpu.into()))
    }
}

fn command(shape: &Shape) -> Layout {
    Layout::new("Command")
        .field("verb", Type::U32)
        .field("episode", Type::U32)
        .field("seed", Type::U32.times(2))
        .field("action", Type::blocks(action_blocks(&shape.plan)))
}

/// It is kept small, since it is copied several times at each step.
fn reply(shape: &Shape) -> Layout {
    Layout::new("Reply")
        .field("reward", Type::F32)
        .field("score", Type::F32)
        .field("flags", Type::U32)
        .field("allowed", Type::U32)
        .field("observation", Type::blocks(shape.networks.input_blocks()))
        .field("terms", Type::blocks(term_blocks(&shape.plan)))
}

pub(crate) fn generated(shape: &Shape, name: &str) -> Option<String> {
    match name {
        "command" => {
            let arrays =
                [Array::new("commands", command(shape)), Array::new("replies", reply(shape))];
            let constants =
                constants!(WAIT, BEGIN, STEP, HAS_TERMINATED, IS_TRUNCATED, HAS_FAULTED);
            Some(constants + &arrays.map(|array| array.wgsl()).concat())
        }
        "players" => Some("#import views/stepper/players\n".into()),
        "agents" if shape.plan.environment.has_turns() => {
            Some("#import views/stepper/move_by_move\n".into())
        }
        _ => super::generated(shape, name),
    }
}

pub(crate) fn stepping(shape: &Rc<Shape>, episodes: u32, is_held_out: bool) -> Pass {
    let agents = episodes * shape.plan.environment.agent_count();
    let kernel = Kernel::new("views/stepper/step").cost(2.0 * shape.transition_cost());
    pass_of(kernel, shape, agents, is_held_out)
}

pub(crate) fn showing(shape: &Rc<Shape>, episodes: u32, is_held_out: bool) -> Pass {
    pass_of(Kernel::new("views/stepper/show"), shape, episodes, is_held_out)
}

fn pass_of(kernel: Kernel, shape: &Rc<Shape>, count: u32, is_held_out: bool) -> Pass {
    let mut pass = Pass { runs: 0..1, ..shape.pass(0) };
    let kernel = kernel.arg("count", count).arg("seats", shape.plan.environment.agent_count());
    pass.dispatch(kernel.arg("is_held_out", is_held_out), count);
    pass
}

impl Stepper {
    /// Refuses settings whose episodes a host could not play. It needs no adapter.
    pub fn plan(settings: Experiment, episodes: u32) -> Result<Plan, Error> {
        let plan = Plan::new(Experiment { seeds: 1, ..settings })?;
        plan.environment.check_can_play()?;
        plan.check_tables()?;
        if plan.experiment.has_changing_reward() {
            let message = "a novelty term, or one that is learned from preferences, exists only within Rollick's training";
            return Err(Error::new(message).with_help("remove that term"));
        }
        let most = limits::LANES as u32 / plan.environment.agent_count();
        match (1..=most).contains(&episodes) {
            true => Ok(plan),
            false => {
                Err(Error::new(format!("there must be from 1 to {} lanes", grouped(most.into()))))
            }
        }
    }

    /// With `is_held_out`, episodes take the rows of tables that training is kept from.
    pub async fn new(
        device: &Device,
        plan: Plan,
        episodes: u32,
        is_held_out: bool,
    ) -> Result<Self, Refusal> {
        let gpu = device.0.clone();
        admit(&gpu, &plan.environment).await?;
        let shape = Rc::new(learners::shape_of([plan], gpu.tuning));
        let agents = episodes * shape.plan.environment.agent_count();
        let layouts = [
            ("commands", command(&shape)),
            ("lanes", lane::layout(&shape.plan)),
            ("replies", reply(&shape)),
        ];
        if layouts.iter().any(|(_, layout)| layout.bytes(agents) > gpu.buffer_limit) {
            return Err(
                Error::new(format!("{episodes} lanes are too many for this adapter")).into()
            );
        }
        let batch = Batch::without_training(&gpu, shape);
        let buffers = batch
            .buffers
            .with(layouts.map(|(name, layout)| (name, gpu.buffer(layout.bytes(agents)))));
        let (pipelines, allowed, viewer, plot) = Default::default();
        let submissions = Submissions::new();
        Ok(Self {
            gpu,
            batch,
            buffers,
            pipelines,
            submissions,
            episodes,
            is_held_out,
            allowed,
            viewer,
            plot,
        })
    }

    /// There is an order for each episode, and `actions` are [episode][seat][value]. Only those that will be
    /// taken must be valid. If one is not, nothing has changed.
    pub async fn step(&mut self, orders: &[Order], actions: &[f32]) -> Result<Outcomes, Refusal> {
        self.gpu.write(&self.buffers["commands"], &self.commands(orders, actions)?);
        let (gpu, shape) = (&self.gpu, &self.batch.shape);
        let pass = stepping(shape, self.episodes, self.is_held_out);
        let task =
            self.pipelines.task(gpu, pass, &self.buffers, &|name| generated(shape, name)).await?;
        let task = Task { sure_share: 1.0, ..task }.reading(&self.buffers["replies"]);
        let Some(outcomes) = outcomes(shape, &self.submissions.run(gpu, task).await?[0]) else {
            return Err(self.fault().await?.into());
        };
        self.allowed.clone_from(&outcomes.allowed);
        Ok(outcomes)
    }

    fn commands(&self, orders: &[Order], actions: &[f32]) -> Result<Vec<u32>, Error> {
        let (layout, environment) =
            (command(&self.batch.shape), &self.batch.shape.plan.environment);
        let (seats, width) = (environment.agent_count() as usize, environment.action_width());
        let [verb, episode, seed, action] =
            ["verb", "episode", "seed", "action"].map(|name| layout.range(name).start);
        let mut words = vec![0; orders.len() * seats * layout.words()];
        for (agent, record) in words.chunks_mut(layout.words()).enumerate() {
            match (orders[agent / seats], self.allowed.get(agent)) {
                (Order::Wait, _) => record[verb] = WAIT,
                (Order::Begin { seed: given, number }, _) => {
                    (record[verb], record[episode]) = (BEGIN, number);
                    record[seed..][..2].copy_from_slice(&[given as u32, (given >> 32) as u32]);
                }
                (Order::Step, None) => return Err(Error::new("no episode has begun")),
                (Order::Step, Some(0)) => record[verb] = STEP,
                (Order::Step, Some(allowed)) => {
                    let given = &actions[agent * width..][..width];
                    environment.check_action(given)?;
                    if environment.action_mask && allowed >> given[0] as u32 & 1 == 0 {
                        let name = &environment.choices.keys()[given[0] as usize];
                        let message =
                            format!("the choice {} (`{name}`) is not allowed now", given[0]);
                        return Err(
                            Error::new(message).with_help("take one that `action_mask` has")
                        );
                    }
                    record[verb] = STEP;
                    record[action..][..width].copy_from_slice(bytemuck::cast_slice(given));
                }
            }
        }
        Ok(words)
    }

    /// Describes what has gone wrong in the first lane that has faulted.
    async fn fault(&self) -> Result<Error, Failure> {
        let (plan, task) =
            (&self.batch.shape.plan, Task::default().reading(&self.buffers["lanes"]));
        let (layout, reads) = (lane::layout(plan), run_now(&self.gpu, task).await?);
        let stop =
            reads[0].chunks(layout.words()).find_map(|one| lane::bad_step(plan, &layout, one));
        Ok(Error::new(stop.expect("a lane that has faulted has a cause").to_string()))
    }

    /// Returns the environment without its agents, and each episode as its first seat has it.
    pub async fn draw(&mut self) -> Result<(Drawing, Vec<Drawing>), Refusal> {
        let (gpu, batch, lanes) = (&self.gpu, &self.batch, self.episodes);
        let pass = showing(&batch.shape, lanes, self.is_held_out);
        let mut recording = Recording::new(&pass, lanes, 1, Some(lanes));
        recording.plot = self.plot.clone();
        let job = recording.job(pass, Vec::new(), move |recording, reads| {
            Viewed::Preview((0..lanes).map(|lane| recording.step(reads, 0, lane)).collect())
        });
        let (task, answer) =
            self.viewer.task(gpu, (batch, self.buffers.clone()), job, None).await?;
        let Viewed::Preview(steps) = answer(&run_now(gpu, task).await?) else {
            unreachable!("a job has one kind of answer")
        };
        Ok((
            self.viewer.world(gpu, batch).await?,
            steps.into_iter().map(|step| step.drawing).collect(),
        ))
    }
}

/// There are none if a lane has faulted.
fn outcomes(shape: &Shape, replies: &[u32]) -> Option<Outcomes> {
    let (plan, layout) = (&shape.plan, reply(shape));
    let field = |name: &str, count: usize| {
        let at = layout.range(name).start;
        replies.chunks_exact(layout.words()).flat_map(move |record| &record[at..at + count])
    };
    let floats = |name, count| field(name, count).copied().map(f32::from_bits).collect();
    let flags = |bit: u32| field("flags", 1).map(move |flags| flags & bit != 0);
    (!flags(HAS_FAULTED).any(|has| has)).then(|| Outcomes {
        observations: floats("observation", plan.observations()),
        rewards: floats("reward", 1),
        scores: floats("score", 1),
        terms: floats("terms", plan.experiment.reward.len() + plan.experiment.constraint.len()),
        terminated: flags(HAS_TERMINATED).collect(),
        truncated: flags(IS_TRUNCATED).collect(),
        allowed: field("allowed", 1).copied().collect(),
    })
}
