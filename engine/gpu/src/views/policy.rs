//! A policy's weights, for the host to export or to look into.

use rollick_core::actor::Actor;
use rollick_core::message::{Viewed, Weights};
use rollick_core::tensors::Tensors;

use super::Job;
use crate::experience::{Pass, Shape};

/// Those of every run.
pub(super) fn weights(pass: Pass) -> Job {
    reading(pass, |shape, words| {
        let sha256 = shape.networks.hashes(bytemuck::cast_slice(words));
        let tensors = tensors(shape, shape.runs(), words).to_bytes().into();
        Viewed::Weights(Weights { tensors, sha256 })
    })
}

/// That of the run which the pass is over.
pub(super) fn actor(pass: Pass) -> Job {
    let run = pass.runs.start as usize;
    reading(pass, move |shape, words| {
        let size = shape.array("weights").record.words();
        let own = tensors(shape, 1, &words[run * size..][..size]);
        Actor::new(&shape.plan, &own).map_or_else(Viewed::Refused, Viewed::Actor)
    })
}

fn reading(pass: Pass, answer: impl FnOnce(&Shape, &[u32]) -> Viewed + 'static) -> Job {
    let shape = pass.shape.clone();
    let answer = Box::new(move |reads: &[Vec<u32>]| answer(&shape, &reads[0]));
    Job { pass, buffers: Vec::new(), reads: vec!["weights"], answer }
}

fn tensors(shape: &Shape, runs: u32, words: &[u32]) -> Tensors {
    let mut tensors = Tensors::default();
    shape.array("weights").pack(runs, words, &mut tensors);
    tensors
}
