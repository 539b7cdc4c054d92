//! Two clips for a person to compare: of some candidates, those that the reward networks disagree about most.

use rollick_core::message::{Clip, Viewed};
use rollick_core::{Error, Result};

use super::recording::{Recording, lane_bytes};
use super::{Contents, Job};
use crate::experience::{Pass, preferences};

/// Each is drawn in full, so they are fewer than a scripted teacher's.
const CLIPS: u32 = 2 * 12;
/// No update has the clips of this one.
const UPDATE: u32 = u32::MAX;

pub(super) fn job(mut pass: Pass, number: u32) -> Result<Job> {
    if !pass.shape.plan.experiment.learns_reward() {
        return Err(Error::new("no term of this reward is learned from preferences"));
    }
    pass.update = UPDATE;
    preferences::play_clips(&mut pass, "views/clips_for_person", CLIPS, number);
    let buffers = vec![
        ("evaluation_lanes", Contents::Zeros(lane_bytes(&pass, CLIPS))),
        ("clips", Contents::Zeros(pass.shape.array("clips").record.bytes(CLIPS))),
    ];
    let steps = pass.shape.plan.experiment.preferences.clip_steps;
    let mut job = Recording::new(&pass, CLIPS, steps, Some(CLIPS)).job(pass, buffers, choose);
    job.reads.push("clips");
    Ok(job)
}

fn choose(recording: &Recording, reads: &[Vec<u32>]) -> Viewed {
    let (shape, layout) = (&recording.shape, recording.shape.array("clips").record);
    let clips: Vec<_> = reads[2].chunks(layout.words()).collect();
    let disagreement = |first: &usize| {
        let [left, right] = [0, 1].map(|side| layout.floats(clips[first + side], "rewards"));
        let [a, b, c] = [0, 1, 2].map(|member| 1.0 / (1.0 + (right[member] - left[member]).exp()));
        (a - b).powi(2) + (b - c).powi(2) + (c - a).powi(2)
    };
    let first =
        (0..clips.len()).step_by(2).max_by(|a, b| disagreement(a).total_cmp(&disagreement(b)));
    Viewed::Pair([0, 1].map(|side| {
        let lane = first.unwrap_or(0) + side;
        let steps = layout.whole(clips[lane], "steps");
        let padded =
            layout.floats(clips[lane], "inputs").chunks(4 * shape.networks.input_blocks() as usize);
        let inputs =
            padded.take(steps as usize).flat_map(|step| &step[..shape.plan.reward_inputs()]);
        let drawings = (0..steps).map(|step| recording.drawing(reads, step, lane as u32));
        Clip { drawings: drawings.collect(), inputs: inputs.copied().collect() }
    }))
}
