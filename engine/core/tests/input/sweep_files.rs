//! The run files of sweeps, whole and damaged.

use std::sync::Arc;

use fastrand::Rng;
use rollick_core::experiment::teaching::{Demonstration, Demonstrator};
use rollick_core::run_file::{RunFile, SweepFile};

use crate::assert_says;
use crate::run_files::{FORMAT_1, assert_same};

const FORMAT_2: &[u8] = include_bytes!("../released/format-2.rollick");
/// These two hold the same sweep, of two variants that start from one demonstration.
const FORMAT_2_TAUGHT: &[u8] = include_bytes!("../released/format-2-teaching.rollick");
const FORMAT_3: &[u8] = include_bytes!("../released/format-3.rollick");

fn assert_same_sweep(a: &SweepFile, b: &SweepFile) {
    assert_eq!((&a.experiment, a.shard), (&b.experiment, b.shard));
    assert!(a.parts.keys().eq(b.parts.keys()));
    a.parts.values().zip(b.parts.values()).for_each(|(a, b)| assert_same(a, b));
}

/// Where each of these ZIP signatures starts.
fn places(bytes: &[u8], signature: &[u8; 4]) -> Vec<usize> {
    (0..bytes.len()).filter(|at| bytes[*at..].starts_with(signature)).collect()
}

#[test]
fn a_sweep_cut_anywhere_is_never_taken_for_one_of_its_parts() {
    for whole in [FORMAT_2, FORMAT_3] {
        let ends = places(whole, b"PK\x05\x06").into_iter().flat_map(|at| at..at + 24);
        for end in ends.filter(|end| *end < whole.len()).chain((0..whole.len()).step_by(397)) {
            assert_says(&SweepFile::read(&whole[..end]).unwrap_err(), &["cut short"]);
        }
    }
}

#[test]
fn a_flipped_bit_loses_no_part_and_no_teaching() {
    let mut rng = Rng::with_seed(4);
    let plain = SweepFile::read(FORMAT_3).unwrap().parts[&0].to_bytes();
    for whole in [FORMAT_3, &plain] {
        let (file, end) = (SweepFile::read(whole).unwrap(), whole.len() - 22);
        // The record at the end holds the count of parts, and the directory's offset.
        let directory = u32::from_le_bytes(whole[end + 16..end + 20].try_into().unwrap()) as usize;
        let mut flips: Vec<_> =
            (end..whole.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))).collect();
        flips.extend((directory..end).step_by(3).map(|at| (at, rng.u8(..8))));
        flips.extend((0..20).map(|_| (rng.usize(..directory), rng.u8(..8))));
        for (at, bit) in flips {
            let mut bytes = whole.to_vec();
            bytes[at] ^= 1 << bit;
            match SweepFile::read(&bytes) {
                Ok(read) => assert_same_sweep(&read, &file),
                Err(error) => assert_says(&error, &["run file"]),
            }
        }
    }
}

#[test]
fn a_taught_sweep_of_either_format_opens_whole_and_is_written_as_format_3() {
    let [old, new] = [FORMAT_2_TAUGHT, FORMAT_3].map(|bytes| SweepFile::read(bytes).unwrap());
    assert_same_sweep(&old, &new);
    assert_same_sweep(&SweepFile::read(&old.to_bytes()).unwrap(), &old);
    assert_eq!(places(&old.to_bytes(), b"PK\x03\x04").len(), places(FORMAT_3, b"PK\x03\x04").len());
    for file in [old, new] {
        let shared = file.experiment.teaching.demonstrations.as_ref().unwrap();
        assert_eq!(file.parts.len(), 2);
        for part in file.parts.values() {
            assert!(Arc::ptr_eq(part.experiment.teaching.demonstrations.as_ref().unwrap(), shared));
        }
    }
}

#[test]
fn a_sweep_holds_its_demonstrations_once() {
    let mut file = SweepFile::read(FORMAT_3).unwrap();
    let (before, steps) = (file.to_bytes().len(), 10_000);
    let episode = Demonstration {
        allowed: Vec::new(),
        by: Demonstrator::Person,
        steps: steps as u32,
        score: 1.0,
        observations: vec![0.5; 4 * steps],
        actions: vec![1.0; steps],
    };
    file.experiment = file.experiment.with_demonstrations(vec![episode]).unwrap();
    for part in file.parts.values_mut() {
        part.experiment.teaching = file.experiment.teaching.clone();
    }
    assert_eq!((file.to_bytes().len() - before + 500) / 1000, 5 * 4 * steps / 1000);
}

#[test]
fn a_file_covers_another_only_if_every_run_has_come_as_far() {
    let whole = RunFile::read(FORMAT_1).unwrap();
    let mut stopped = whole.clone();
    stopped.manifest.runs[1].updates -= 1;
    let [whole, stopped] = [whole, stopped].map(SweepFile::from);
    assert!(whole.covers(&stopped) && whole.covers(&whole) && !stopped.covers(&whole));
}
