//! Deals what is left of a sweep into batches that fit the adapter.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rollick_core::run_file::SweepFile;
use rollick_core::{Error, Experiment, Plan, Result, limits};

use crate::learners;
use crate::runtime::{Gpu, chunks};
use crate::session::Origin;

/// No adapter tells how much memory is free, so a batch keeps to this. A larger one would be no faster.
const MOST_BYTES: u64 = 1 << 30;

/// A stretch of one variant's runs.
pub(super) struct Part {
    pub(super) first: u32,
    pub(super) experiment: Experiment,
}

pub(super) fn origin(file: &SweepFile, batch: &[Part]) -> Origin {
    match batch.iter().map(|part| file.parts.get(&part.first).cloned()).collect() {
        Some(files) => Origin::Saved(files),
        None => Origin::Fresh(batch.iter().map(|part| part.experiment.clone()).collect()),
    }
}

pub(super) fn deal(gpu: &Gpu, file: &SweepFile) -> Result<VecDeque<Vec<Part>>> {
    let (variants, seeds) = (file.experiment.variants()?, file.experiment.seeds);
    file.missing().into_iter().try_for_each(|runs| file.experiment.check_whole_games(runs))?;
    let fresh = file.missing().into_iter().map(|runs| {
        let variant = &variants[(runs.start / seeds) as usize];
        let (seed, seeds) = (variant.seed + runs.start % seeds, runs.len() as u32);
        let experiment = Experiment { seed, seeds, ..variant.clone() };
        (None, Part { first: runs.start, experiment })
    });
    let begun = file.parts.iter().filter(|(_, part)| !part.is_finished()).map(|(&first, part)| {
        let progress = (part.resumes_at(), part.manifest.edits_made);
        (Some(progress), Part { first, experiment: part.experiment.clone() })
    });
    let mut alike = IndexMap::<_, Vec<Part>>::new();
    for (progress, part) in begun.chain(fresh) {
        alike.entry((progress, part.experiment.batch_key())).or_default().push(part);
    }

    let (mut batches, mut kept_bytes) = (VecDeque::new(), 0);
    for ((progress, _), parts) in alike {
        let (room, bytes) = room_for(gpu, &parts[0].experiment)?;
        let mut free = 0;
        for part in parts {
            kept_bytes += bytes * u64::from(part.experiment.seeds);
            // What has begun is one file, and stays whole.
            for part in split(part, if progress.is_none() { room } else { u32::MAX }) {
                if part.experiment.seeds > free {
                    batches.push_back(Vec::new());
                    free = room;
                }
                free = free.saturating_sub(part.experiment.seeds);
                batches.back_mut().expect("a batch was begun").push(part);
            }
        }
    }
    if kept_bytes > limits::RUN_FILE_BYTES {
        let size = kept_bytes >> 20;
        let message = format!(
            "the runs of this sweep would take {size} MiB, over the limit of 2 GiB for a run file"
        );
        let help = "lower `env.count` or `learner.hidden`, or train it in shards";
        return Err(Error::new(message).with_help(help));
    }
    Ok(batches)
}

fn split(Part { first, experiment }: Part, most: u32) -> impl Iterator<Item = Part> {
    chunks(0..experiment.seeds, most).map(move |(run, seeds)| Part {
        first: first + run,
        experiment: Experiment { seed: experiment.seed + run, seeds, ..experiment.clone() },
    })
}

/// How many of its runs fit in a batch, whatever its edits do, and the bytes that one leaves to keep.
fn room_for(gpu: &Gpu, experiment: &Experiment) -> Result<(u32, u64)> {
    let mut shape =
        learners::shape_of([Plan::new(Experiment { seeds: 1, ..experiment.clone() })?], gpu.tuning);
    let mut room = limits::LANES / u64::from(shape.lanes().max(shape.episodes()));
    for edit in experiment.edit.iter().map(Some).chain([None]) {
        shape.check_fits(gpu.buffer_limit)?;
        let bytes = Vec::from_iter(shape.arrays().iter().map(|array| array.bytes(1)));
        let largest = bytes.iter().copied().max().unwrap_or(1);
        room = room.min(gpu.buffer_limit / largest).min(MOST_BYTES / bytes.iter().sum::<u64>());
        if let Some(edit) = edit {
            shape = shape.after(edit)?;
        }
    }
    // A host has lanes for only one run.
    room = if shape.plan.environment.external.is_some() { 1 } else { room };
    let roles = experiment.roles(&shape.plan.environment);
    Ok(((room as u32 / roles).max(1) * roles, shape.state_bytes() / u64::from(shape.runs())))
}
