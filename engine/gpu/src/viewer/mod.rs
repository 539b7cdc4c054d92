//! Plays and draws episodes for people to look at, on lanes and random streams of its own.

mod audit;
mod grid;
mod pair;
mod preview;
mod reel;
mod table;

use std::rc::Rc;

use rollick_core::limits::WORLD_SHAPES;
use rollick_core::message::{Start, View, Viewed, Weights};
use rollick_core::metrics::EpisodeId;
use rollick_core::robustness::Axis;
use rollick_core::tensors::Tensors;
use rollick_core::{Error, exact};

use self::preview::Preview;
pub(crate) use self::reel::drawing;
use self::reel::{Genre, Reel};
use crate::batch::{Batch, State};
use crate::gpu::{Buffer, Gpu};
use crate::kernel::Kernel;
use crate::packing::Packing;
use crate::records::{Args, DrawnShape};
use crate::session::Refusal;
use crate::shape::{Role, Shape};
use crate::task::{self, Pass, Pipelines, Task};

const MAX_AGENTS: u32 = 512;
const MAX_FRAMES: u32 = 64;
const MAX_REPLAY_STEPS: u32 = 2_000;
const MAX_PROBES: u32 = 16_384;
const MAX_ACTIONS: u32 = 1_024;
const VISITORS: u32 = 16;
const MAX_VISIT_STEPS: u32 = 500;
const AUDITORS: u32 = 30;
const MAX_AUDIT_STEPS: u32 = 500;

// As in `play.wgsl`.
const SWARM: u32 = 1;
const SCRIPTED_STARTS: u32 = 2;
const DRIVEN: u32 = 4;

/// What carries on from one view to the next. It lasts as long as the expressions do.
#[derive(Default)]
pub(crate) struct Viewer {
    pipelines: Rc<Pipelines>,
    swarm: Option<Rc<Buffer>>,
    guests: Option<Rc<Buffer>>,
    /// Frames of the swarm so far, which tell its episodes apart.
    swarm_frames: u32,
    /// The user's lane and the ghost's, with how they were started.
    drive: Option<(Rc<Buffer>, Start)>,
    preview: Option<Preview>,
}

/// How to make an answer of what a view's task reads.
pub(crate) enum Recording {
    Reel(Reel),
    Table(Rc<Shape>),
    Grid(Rc<Shape>, Vec<Axis>),
    Weights(Rc<Shape>),
}

impl Recording {
    pub(crate) fn develop(&self, reads: &[Vec<u32>]) -> Viewed {
        match self {
            Self::Reel(reel) => reel.develop(reads),
            Self::Grid(shape, axes) => Viewed::Robustness(grid::results(
                &shape.plan,
                axes,
                bytemuck::cast_slice(&reads[0]),
            )),
            Self::Table(shape) => table::solve(shape, bytemuck::cast_slice(&reads[0]))
                .map_or_else(Viewed::Refused, Viewed::Exact),
            Self::Weights(shape) => {
                let mut tensors = Tensors::default();
                Packing::new(shape, Role::Weights).pack(&reads[0], &mut tensors);
                let sha256 = shape.network.hashes(bytemuck::cast_slice(&reads[0]));
                Viewed::Weights(Weights { tensors: tensors.to_bytes().into(), sha256 })
            }
        }
    }
}

/// What `play.wgsl` is asked to do.
struct Script {
    lanes: Rc<Buffer>,
    flags: u32,
    start: EpisodeId,
    states: Vec<Vec<f32>>,
    actions: Vec<Vec<f32>>,
}

impl Viewer {
    /// Reads the shapes of the environment without its agents.
    pub(crate) async fn world(&mut self, gpu: &Gpu, batch: &Batch) -> Result<Task, Refusal> {
        self.prepare(gpu, &batch.shape, [Kernel::DrawWorld]).await?;
        let bytes = u64::from(WORLD_SHAPES) * size_of::<DrawnShape>() as u64;
        let mut stand_in = batch.clone();
        stand_in.activations = gpu.buffer(bytes);
        let mut pass =
            Pass::new(batch, self.pipelines.clone(), stand_in.bind(gpu, &batch.state.lanes), 0);
        pass.runs = 0..1;
        pass.dispatch(Kernel::DrawWorld, 1, Args { count: WORLD_SHAPES, ..Args::default() });
        Ok(Task::from(pass).reading(&stand_in.activations, bytes))
    }

    /// `policy` is the batch's own state, or a checkpoint's.
    pub(crate) async fn view(
        &mut self,
        gpu: &Gpu,
        batch: &Batch,
        policy: &State,
        run: u32,
        view: View,
    ) -> Result<(Task, Recording), Refusal> {
        let shape = &batch.shape;
        within("the run", run + 1, shape.runs())?;
        match view {
            View::Exact => {
                exact::check(&shape.plan)?;
                self.prepare(gpu, shape, [Kernel::Tabulate]).await?;
                Ok((
                    table::task(gpu, batch, self.pipelines.clone(), run),
                    Recording::Table(shape.clone()),
                ))
            }
            View::Robustness(axes) => {
                self.prepare(gpu, shape, [Kernel::Evaluate, Kernel::SumEpisodes]).await?;
                Ok((
                    grid::task(gpu, batch, self.pipelines.clone(), run, &axes)?,
                    Recording::Grid(shape.clone(), axes),
                ))
            }
            View::Preview { planner, restart, frames } => {
                let kernels = Kernel::PLANNING.into_iter().chain([Kernel::DrawAgents]);
                self.prepare(gpu, shape, kernels).await?;
                let preview = match self
                    .preview
                    .take()
                    .filter(|last| restart.is_none() && last.planner == planner)
                {
                    Some(preview) => preview,
                    None => Preview::new(gpu, batch, planner, restart.unwrap_or_default())?,
                };
                let (task, reel) = self.preview.insert(preview).play(
                    gpu,
                    batch,
                    self.pipelines.clone(),
                    run,
                    frames,
                )?;
                Ok((task, Recording::Reel(reel)))
            }
            View::Pair { .. } if !shape.plan.experiment.learns_reward() => {
                Err(Error::new("no term of this reward is learned from preferences").into())
            }
            View::Pair { number } => {
                self.prepare(gpu, shape, [Kernel::FilmClips, Kernel::DrawAgents]).await?;
                let (task, reel) = pair::task(gpu, batch, self.pipelines.clone(), run, number);
                Ok((task, Recording::Reel(reel)))
            }
            View::Weights(_) => Ok((
                Task::default().reading(&policy.weights, shape.bytes(Role::Weights)),
                Recording::Weights(shape.clone()),
            )),
            view => self.film(gpu, batch, policy, run, view).await,
        }
    }

    async fn film(
        &mut self,
        gpu: &Gpu,
        batch: &Batch,
        policy: &State,
        run: u32,
        view: View,
    ) -> Result<(Task, Recording), Refusal> {
        let shape = &batch.shape;
        let (script, reel) = self.script(gpu, shape, view)?;
        let player = if reel.genre == Genre::Audit { Kernel::Audit } else { Kernel::Play };
        let kernels = [
            Some(player),
            reel.is_drawn().then_some(Kernel::DrawAgents),
            (player == Kernel::Audit).then_some(Kernel::DrawWorld),
        ];
        self.prepare(gpu, shape, kernels.into_iter().flatten()).await?;

        let padded = |rows: &[Vec<f32>], blocks: u32| -> Vec<f32> {
            let pad = |row: &Vec<f32>| {
                row.iter().copied().chain([0.0; 3]).take(4 * blocks as usize).collect::<Vec<_>>()
            };
            rows.iter().flat_map(pad).collect()
        };
        let mut cues = padded(&script.states, shape.state_blocks());
        cues.resize(4 * (reel.lanes * shape.state_blocks()) as usize, 0.0);
        cues.extend(padded(&script.actions, shape.action_blocks()));

        // The viewer's buffers take the bindings of those that only training needs.
        let stand_in = Batch {
            state: policy.clone(),
            rollout: gpu.buffer(reel.film_bytes()),
            activations: gpu.buffer(reel.shape_bytes()),
            scratch: gpu.buffer(4 * cues.len() as u64),
            ..batch.clone()
        };
        gpu.write(&stand_in.scratch, &cues);
        let mut pass = Pass::new(
            batch,
            self.pipelines.clone(),
            stand_in.bind(gpu, &script.lanes),
            script.start.updates,
        );
        pass.runs = run..run + 1;
        let args = Args {
            total: reel.lanes,
            flags: script.flags,
            index: script.start.index,
            ..Args::default()
        };
        pass.dispatch_steps(player, reel.lanes, reel.steps, args);
        if reel.is_drawn() {
            let count = reel.lanes * reel.steps;
            pass.dispatch(
                Kernel::DrawAgents,
                count,
                Args { count, index: reel.focused_lanes(), ..args },
            );
        }
        if player == Kernel::Audit {
            pass.dispatch(
                Kernel::DrawWorld,
                1,
                Args { first: reel.agent_slots() as u32, count: WORLD_SHAPES, ..Args::default() },
            );
        }
        let task = Task::from(pass).reading(&stand_in.rollout, reel.film_bytes());
        let task = if reel.is_drawn() {
            task.reading(&stand_in.activations, reel.shape_bytes())
        } else {
            task
        };
        Ok((task, Recording::Reel(reel)))
    }

    fn script(
        &mut self,
        gpu: &Gpu,
        shape: &Rc<Shape>,
        view: View,
    ) -> Result<(Script, Reel), Error> {
        let fresh_lanes = |count: u32| gpu.buffer(u64::from(count) * 4 * shape.lane_words() as u64);
        let script = |lanes, flags, start| Script {
            lanes,
            flags,
            start,
            states: Vec::new(),
            actions: Vec::new(),
        };
        let reel = |genre, lanes, steps| Reel { shape: shape.clone(), genre, lanes, steps };
        let crowd =
            if matches!(view, View::Guests { .. }) { &mut self.guests } else { &mut self.swarm };
        Ok(match view {
            View::Exact
            | View::Robustness(_)
            | View::Preview { .. }
            | View::Pair { .. }
            | View::Weights(_) => {
                unreachable!("these have no script")
            }
            View::Audit => {
                let index = shape.plan.experiment.env.max_steps.min(MAX_AUDIT_STEPS);
                let script = script(fresh_lanes(AUDITORS), 0, EpisodeId { updates: 0, index });
                (script, reel(Genre::Audit, AUDITORS, 2 * (index + 1).max(100)))
            }
            View::Swarm { agents, frames } | View::Guests { agents, frames, .. } => {
                let reel = reel(
                    Genre::Swarm,
                    within("agents", agents, MAX_AGENTS)?,
                    within("frames", frames, MAX_FRAMES)?,
                );
                let lanes = crowd.get_or_insert_with(|| fresh_lanes(MAX_AGENTS)).clone();
                let start = EpisodeId { updates: self.swarm_frames, index: 0 };
                self.swarm_frames = self.swarm_frames.wrapping_add(frames);
                (script(lanes, SWARM, start), reel)
            }
            View::Replay { start, .. } => {
                let steps = shape.plan.experiment.env.max_steps.min(MAX_REPLAY_STEPS);
                (script(fresh_lanes(1), 0, start), reel(Genre::Replay, 1, steps))
            }
            View::Probe { states } => {
                let count = within("states", states.len() as u32, MAX_PROBES)?;
                states.iter().try_for_each(|state| shape.plan.environment.check_state(state))?;
                let script = Script {
                    states,
                    ..script(fresh_lanes(count), SCRIPTED_STARTS, EpisodeId::default())
                };
                (script, reel(Genre::Probe, count, 1))
            }
            View::Visits => {
                let steps = shape.plan.experiment.env.max_steps.min(MAX_VISIT_STEPS);
                let script = script(fresh_lanes(VISITORS), SWARM, EpisodeId::default());
                (script, reel(Genre::Visits, VISITORS, steps))
            }
            View::Drive { restart, actions } => {
                let steps = within("actions", actions.len() as u32, MAX_ACTIONS)?;
                actions
                    .iter()
                    .try_for_each(|action| shape.plan.environment.check_action(action))?;
                if let Some(Start::State(state, _)) = &restart {
                    shape.plan.environment.check_state(state)?;
                }
                let (lanes, start) = match (restart, self.drive.take()) {
                    (None, Some(drive)) => drive,
                    (restart, _) => {
                        (fresh_lanes(2), restart.unwrap_or(Start::Episode(EpisodeId::default())))
                    }
                };
                self.drive = Some((lanes.clone(), start.clone()));
                let script = match start {
                    Start::Episode(id) => script(lanes, DRIVEN, id),
                    Start::State(state, id) => Script {
                        states: vec![state; 2],
                        ..script(lanes, DRIVEN | SCRIPTED_STARTS, id)
                    },
                };
                (Script { actions, ..script }, reel(Genre::Drive, 2, steps))
            }
        })
    }

    async fn prepare(
        &mut self,
        gpu: &Gpu,
        shape: &Shape,
        kernels: impl IntoIterator<Item = Kernel>,
    ) -> Result<(), Refusal> {
        let missing = kernels.into_iter().filter(|kernel| !self.pipelines.contains_key(kernel));
        let missing: Vec<_> = missing.collect();
        if !missing.is_empty() {
            let compiled = task::compile(gpu, shape, &missing).await?;
            Rc::make_mut(&mut self.pipelines).extend(compiled);
        }
        Ok(())
    }
}

fn within(name: &str, count: u32, most: u32) -> Result<u32, Error> {
    match (1..=most).contains(&count) {
        true => Ok(count),
        false => Err(Error::new(format!("a view needs {name} from 1 to {most}, not {count}"))),
    }
}
