//! Plays whole episodes for a log.

use std::sync::Arc;

use rollick_core::dataset::{Dataset, Recipe};
use rollick_core::experiment::Rule;
use rollick_core::message::{View, Viewed};
use rollick_core::{Error, Plan};

use super::recording::{Recording, frame, lane_bytes};
use super::{Contents, Job, Viewer, within};
use crate::experience::log::Log;
use crate::experience::{Batch, Pass, Shape};
use crate::runtime::{Gpu, Kernel, Refusal, run_now};

pub(super) const MOST_LANES: u32 = 1_024;
/// Of the frames of one view, unless one episode needs more.
const MOST_BYTES: u64 = 32 << 20;

/// `player` is the module that acts.
pub(super) fn job(
    mut pass: Pass,
    recipe: Recipe,
    first: u32,
    player: &'static str,
) -> Result<Job, Error> {
    if pass.shape.plan.environment.agents.is_some() {
        return Err(Error::new("a log is of one agent, and this is a game"));
    }
    let left = within("episodes", recipe.episodes.saturating_sub(first), u32::MAX)?;
    let steps = pass.shape.plan.experiment.env.max_steps;
    let fitting = MOST_BYTES / frame(&pass.shape).bytes(steps + 1);
    let lanes = (fitting as u32).clamp(1, MOST_LANES).min(left);
    let kernel = Kernel::new("views/record/episodes")
        .import(player)
        .arg("lanes", lanes)
        .arg("episode", first)
        .arg("seed", recipe.seed)
        .arg("random_share", recipe.random_share)
        .arg("noise", recipe.noise);
    pass.dispatch_steps(kernel.cost(4.0 * pass.shape.step_cost()), lanes, steps);
    let buffers = vec![("lanes", Contents::Zeros(lane_bytes(&pass, lanes)))];
    Ok(Recording::new(&pass, lanes, steps + 1, None).job(pass, buffers, |recording, reads| {
        log(recording, reads).map_or_else(Viewed::Refused, Viewed::Record)
    }))
}

fn log(recording: &Recording, reads: &[Vec<u32>]) -> Result<Dataset, Error> {
    let plan = &recording.shape.plan;
    let mut log = Dataset::of_plan(plan);
    for played in (0..recording.lanes).map(|lane| recording.played(reads, lane)) {
        // A fault at the reset is in the frame of the start.
        let steps = if played.len() > 1 { &played[1..] } else { &played };
        log.push(plan, &played[0].next_state, steps)?;
    }
    Ok(log)
}

/// Gives a shape the log that its experiment names, in a file or by its player. `start` has the settings that the run
/// started with.
pub(crate) async fn take_up_log(gpu: &Gpu, shape: &Shape, start: &Plan) -> Result<Shape, Refusal> {
    let shape = shape.with_log(log_of(gpu, shape, start).await?)?;
    shape.check_fits(gpu.buffer_limit)?;
    shape.log.iter().try_for_each(Log::check_can_train)?;
    Ok(shape)
}

async fn log_of(gpu: &Gpu, shape: &Shape, start: &Plan) -> Result<Arc<Dataset>, Refusal> {
    let experiment = &start.experiment;
    if !experiment.records_log() {
        return Ok(experiment.held_log()?);
    }
    let (rule, recipe) = match (experiment.log_player()?, experiment.data.recipe()) {
        (Some(rule), recipe) => (rule, recipe),
        (None, recipe) => {
            let action = vec!["0".into(); start.environment.action_width()];
            (Rule { action, ..Rule::default() }, Recipe { random_share: 1.0, ..recipe })
        }
    };
    let mut alone = start.clone();
    alone.experiment.seeds = 1;
    let batch = Batch::new(gpu, Shape::new(shape.learner, vec![alone], shape.tuning).into());
    let (mut viewer, mut log) = (Viewer::default(), Dataset::default());
    while log.episodes.len() < recipe.episodes as usize {
        let first = log.episodes.len() as u32;
        let view = View::Baseline(rule.clone(), View::Record { recipe, first }.into());
        let (task, answer) = viewer.view(gpu, (&batch, &batch.state), 0, view).await?;
        match answer(&run_now(gpu, task).await?) {
            Viewed::Record(more) => log.append(more)?,
            Viewed::Refused(error) => return Err(error.into()),
            _ => unreachable!("a view has one kind of answer"),
        }
    }
    Ok(log.sealed().into())
}
