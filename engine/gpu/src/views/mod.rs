//! Plays and draws episodes for people to look at, on lanes and random streams of their own.

mod audit;
mod baseline;
pub(crate) mod estimate;
pub(crate) mod evaluations;
pub(crate) mod logged;
mod pair;
mod play;
mod policy;
mod preview;
mod record;
mod recording;
mod robustness;
mod standings;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod stepper;
mod table;
mod tournament;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use rollick_core::Error;
use rollick_core::environment::Plot;
use rollick_core::message::{Planner, Start, View, Viewed};
use rollick_core::scene::Drawing;

pub(crate) use self::baseline::rule_module;
pub(crate) use self::record::take_up_log;
use crate::experience::{Batch, Pass, Shape};
use crate::runtime::{Buffer, Buffers, Gpu, Pipelines, Refusal, Task, run_now};

const MAX_FRAMES: u32 = 64;

/// Makes a view's answer of the buffers that were read for it.
pub(crate) type Answer<T = Viewed> = Box<dyn FnOnce(&[Vec<u32>]) -> T>;

/// All that a view asks of the GPU. It is plain data, which needs no device.
pub(crate) struct Job<T = Viewed> {
    pub(crate) pass: Pass,
    /// Each is added to the batch's buffers, or takes the place of the one of its name.
    buffers: Vec<(&'static str, Contents)>,
    reads: Vec<&'static str>,
    answer: Answer<T>,
}

enum Contents {
    /// The size is in bytes.
    Zeros(u64),
    Words(Vec<u32>),
    /// The buffer that an earlier view left under this key, or else this many bytes of zeros.
    Kept(&'static str, u64),
}

/// What carries on from one view to the next. It lasts as long as the expressions do.
#[derive(Default)]
pub(crate) struct Viewer {
    pipelines: Pipelines,
    kept: HashMap<&'static str, Rc<Buffer>>,
    /// What a plain view has plotted of the lanes that are kept under the same key.
    plots: HashMap<&'static str, Rc<RefCell<Plot>>>,
    /// The frames of the swarm so far, which tell its episodes apart.
    swarm_frames: u32,
    /// How the drive that is under way was started, and how the preview plans.
    drive: Option<Start>,
    planner: Option<Planner>,
    /// The state whose policy a person is playing with. Holding it keeps a checkpoint from being thinned mid-game.
    game_state: Option<Buffers>,
    game: Option<play::Game>,
    estimate: Option<estimate::Estimation>,
}

pub(crate) fn generated(shape: &Shape, name: &str) -> Option<String> {
    match name {
        "frame" => Some(recording::frame(shape).wgsl()),
        "readings" => Some(recording::readings(shape)),
        "table_marks" => Some(table::marks()),
        _ => shape.generated(name),
    }
}

impl Viewer {
    /// `pass` is over the one run to look at. No buffer may be over `limit` bytes.
    pub(crate) fn job(&mut self, pass: Pass, view: View, limit: u64) -> Result<Job, Error> {
        if !matches!(view, View::Weights(_) | View::Actor { .. } | View::Logged { .. }) {
            pass.shape.plan.environment.check_can_play()?;
        }
        match view {
            View::Record { recipe, first } => {
                record::job(pass, recipe, first, "views/record/by_policy")
            }
            View::Logged { episode } => logged::episode(pass, episode),
            View::Estimate { .. } => Err(Error::new("an estimate has passes of its own")),
            View::Swarm { agents, frames } => self.swarm(pass, "swarm", [agents, frames], None),
            View::Towards { agents, frames, point } => {
                self.swarm(pass, "swarm", [agents, frames], Some(point))
            }
            View::Guests { agents, frames, .. } => {
                self.swarm(pass, "guests", [agents, frames], None)
            }
            View::Replay { start, .. } => Ok(play::replay(pass, start)),
            View::Probe { states } => play::probe(pass, states),
            View::Visits => Ok(play::visits(pass)),
            View::Drive { restart, actions } => self.drive(pass, restart, actions),
            View::Game { restart, actions } => self.game(pass, restart, actions),
            View::Preview { planner, restart, frames } => {
                self.preview(pass, planner, restart, frames)
            }
            View::Pair { number } => pair::job(pass, number),
            View::Audit => Ok(audit::job(pass)),
            View::Standings => standings::job(pass),
            View::Tournament { contestants, pool } => tournament::job(pass, contestants, &pool),
            View::Exact => table::job(pass),
            View::Robustness(axes) => robustness::job(pass, axes, limit),
            View::Weights(_) => Ok(policy::weights(pass)),
            View::Actor { .. } => Ok(policy::actor(pass)),
            View::Evaluations(sets) => evaluations::job(pass, &sets),
            View::Baseline(rule, view) => baseline::job(pass, &rule, *view, limit),
        }
    }

    /// `state` is the batch's own, or a checkpoint's.
    pub(crate) async fn view(
        &mut self,
        gpu: &Gpu,
        (batch, state): (&Batch, &Buffers),
        run: u32,
        view: View,
    ) -> Result<(Task, Answer), Refusal> {
        within("the run", run.saturating_add(1), batch.shape.runs())?;
        let pass = Pass { runs: run..run + 1, ..batch.shape.pass(0) };
        let rule = match &view {
            View::Estimate { restart } => {
                return self.estimate(gpu, batch, run, restart.clone()).await;
            }
            View::Baseline(rule, _) => Some(rule_module(&batch.shape.plan, rule)?),
            _ => None,
        };
        let state = match &view {
            View::Game { restart: Some(_), .. } => self.game_state.insert(state.clone()),
            View::Game { .. } => self.game_state.as_ref().unwrap_or(state),
            _ => state,
        }
        .clone();
        let job = self.job(pass, view, gpu.buffer_limit)?;
        self.task(gpu, (batch, state), job, rule).await
    }

    /// `rule` is the text of the module `generated/rule`, if the job plays a baseline.
    pub(crate) async fn task<T>(
        &mut self,
        gpu: &Gpu,
        (batch, state): (&Batch, Buffers),
        Job { pass, buffers, reads, answer }: Job<T>,
        rule: Option<String>,
    ) -> Result<(Task, Answer<T>), Refusal> {
        let own = buffers.into_iter().map(|(name, contents)| match contents {
            Contents::Zeros(bytes) => (name, gpu.buffer(bytes)),
            Contents::Words(words) => (name, gpu.buffer_of(&words)),
            Contents::Kept(key, bytes) => {
                (name, self.kept.entry(key).or_insert_with(|| gpu.buffer(bytes)).clone())
            }
        });
        let buffers = batch.buffers.with(state.0).with(own);
        let (shape, mut unkept) = (pass.shape.clone(), Pipelines::default());
        let generate = |name: &str| match name {
            "rule" => rule.clone(),
            "teammates_rule" if rule.is_some() => Some("#import views/teammates_rule\n".into()),
            _ => generated(&shape, name),
        };
        // The kept pipelines are those of the batch's shape. A kernel of another shape, or one that changes with
        // a baseline's rule, is kept only by the compiler, by its source.
        let is_kept = rule.is_none() && Rc::ptr_eq(&shape, &batch.shape);
        let pipelines = if is_kept { &mut self.pipelines } else { &mut unkept };
        let task = pipelines.task(gpu, pass, &buffers, &generate).await?;
        Ok((reads.into_iter().fold(task, |task, name| task.reading(&buffers[name])), answer))
    }

    fn plot(&mut self, key: &'static str) -> Rc<RefCell<Plot>> {
        self.plots.entry(key).or_default().clone()
    }

    /// The shapes of the environment without its agents.
    pub(crate) async fn world(&mut self, gpu: &Gpu, batch: &Batch) -> Result<Drawing, Refusal> {
        if batch.shape.plan.environment.has_plain_view() {
            return Ok(batch.shape.plan.environment.panels());
        }
        let mut pass = Pass { runs: 0..1, ..batch.shape.pass(0) };
        let shapes = gpu.buffer(recording::draw_world(&mut pass, 0));
        let buffers = batch.buffers.with([("shapes", shapes.clone())]);
        let task =
            self.pipelines.task(gpu, pass, &buffers, &|name| generated(&batch.shape, name)).await?;
        Ok(recording::drawing(bytemuck::cast_slice(&run_now(gpu, task.reading(&shapes)).await?[0])))
    }
}

fn within(name: &str, count: u32, most: u32) -> Result<u32, Error> {
    let error = || Error::new(format!("a view needs {name} from 1 to {most}, not {count}"));
    (1..=most).contains(&count).then_some(count).ok_or_else(error)
}
