//! Evaluates the policies on episodes that the host chooses, and keeps the score of each.

use bytemuck::Zeroable;
use rollick_core::Result;
use rollick_core::message::Viewed;
use rollick_core::metrics::Stop;
use rollick_core::scores::{EpisodeSet, Scored, Scores};

use super::{Contents, Job, within};
use crate::environment::lane;
use crate::experience::evaluation::{self, Purpose};
use crate::experience::{Pass, Run, Shape, settings};

/// With this purpose, a run that waits plays the episodes of its own update.
pub(super) const PURPOSE: Purpose = Purpose::Final(None);

pub(super) fn job(pass: Pass, sets: &[EpisodeSet]) -> Result<Job> {
    scoring(pass, sets, evaluation::play)
}

/// As `job`, for episodes that are played into its buffers before it runs.
pub(crate) fn summing(pass: Pass, sets: &[EpisodeSet]) -> Result<Job> {
    scoring(pass, sets, evaluation::sum)
}

fn scoring(mut pass: Pass, sets: &[EpisodeSet], dispatch: fn(&mut Pass, Purpose)) -> Result<Job> {
    let shape = pass.shape.clone();
    let count = within("sets of episodes", sets.len() as u32, shape.runs())?;
    let settings =
        sets.iter().flat_map(|set| settings::of(shape.learner, &shape.plan, set.seed).words);
    let waiting =
        |set: &EpisodeSet| Run { status: Run::WAITING, updates: set.updates, ..Run::zeroed() };
    let runs = Vec::from_iter(sets.iter().map(waiting));
    let zeros = |name| (name, Contents::Zeros(shape.array(name).bytes(count)));
    let buffers = vec![
        ("settings", Contents::Words(settings.collect())),
        ("runs", Contents::Words(bytemuck::cast_slice(&runs).into())),
        zeros("evaluation_lanes"),
        zeros("episodes"),
    ];
    pass.runs = 0..count;
    dispatch(&mut pass, PURPOSE);
    let answer = Box::new(move |reads: &[Vec<u32>]| Viewed::Evaluations(results(&shape, reads)));
    Ok(Job { pass, buffers, reads: vec!["runs", "episodes", "evaluation_lanes"], answer })
}

fn results(shape: &Shape, reads: &[Vec<u32>]) -> Vec<Scored> {
    let (runs, layout): (&[Run], _) = (bytemuck::cast_slice(&reads[0]), lane::layout(&shape.plan));
    let lanes = reads[2].chunks(shape.episodes() as usize * layout.words());
    let each = runs.iter().zip(evaluation::episodes(shape, runs, &reads[1])).zip(lanes);
    each.map(|((run, episodes), lanes)| {
        if run.evaluated == 0 {
            let bad_step = |one| lane::bad_step(&shape.plan, &layout, one);
            let stop = lanes.chunks(layout.words()).find_map(bad_step);
            return Err(stop.unwrap_or(Stop::Diverged).into());
        }
        let scores = episodes.iter().map(|episode| episode.totals.score).collect();
        Ok(Scores {
            evaluation: evaluation::summarize(&shape.plan.experiment, run, &episodes),
            episodes: scores,
        })
    })
    .collect()
}
