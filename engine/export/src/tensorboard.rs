//! The metrics as TensorBoard's event files, in a folder for each seed.

use std::collections::BTreeMap;

use prost::Message;
use rollick_core::log::{Entry, LOSSES, Row};

pub(crate) const EVENTS_FILE: &str = "events.out.tfevents.0.rollick";

#[derive(Message)]
struct Event {
    #[prost(double, tag = 1)]
    wall_time: f64,
    #[prost(int64, tag = 2)]
    step: i64,
    #[prost(string, optional, tag = 3)]
    file_version: Option<String>,
    #[prost(message, optional, tag = 5)]
    summary: Option<Summary>,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = 1)]
    value: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = 1)]
    tag: String,
    #[prost(float, required, tag = 2)]
    simple_value: f32,
}

/// Each file with its path. An event's time is the seconds that had been spent on updates.
pub(crate) fn tensorboard(entries: &[Entry], first_seed: u32) -> Vec<(String, Vec<u8>)> {
    let mut files = BTreeMap::new();
    for entry in entries {
        for row in &entry.rows {
            let start = || {
                record(&Event { file_version: Some("brain.Event:2".into()), ..Event::default() })
            };
            let summary = Some(Summary { value: scalars(entry, row) });
            let event = Event {
                wall_time: entry.at.seconds,
                step: row.steps as i64,
                file_version: None,
                summary,
            };
            files.entry(first_seed + row.run).or_insert_with(start).extend(record(&event));
        }
    }
    files.into_iter().map(|(seed, bytes)| (format!("seed-{seed}/{EVENTS_FILE}"), bytes)).collect()
}

fn scalars(entry: &Entry, row: &Row) -> Vec<Scalar> {
    let (phase, weights) = (entry.phase.name(), entry.weights());
    let losses = row.losses.into_iter().zip(LOSSES);
    let mut all: Vec<_> =
        losses.filter_map(|(value, name)| Some((format!("losses/{name}"), value?))).collect();
    all.extend(row.measures.iter().map(|(name, value)| (format!("{phase}/{name}"), *value)));
    if let Some(means) = &row.episodes {
        let sums = [
            ("score", means.score),
            ("episodic_return", means.episodic_return(&weights) as f32),
            ("length", means.length),
        ];
        all.extend(sums.map(|(name, value)| (format!("{phase}/{name}"), value)));
        all.extend(means.costs.iter().map(|(name, cost)| (format!("{phase}_costs/{name}"), *cost)));
        let terms = entry.prices.keys().zip(means.weighted(&weights));
        all.extend(terms.map(|(name, paid)| (format!("{phase}_terms/{name}"), paid as f32)));
    }
    all.into_iter().map(|(tag, simple_value)| Scalar { tag, simple_value }).collect()
}

/// A TFRecord: the length and the data, each followed by its masked checksum.
fn record(event: &Event) -> Vec<u8> {
    const CRC32C: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISCSI);
    let masked = |bytes: &[u8]| {
        CRC32C.checksum(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
    };
    let data = event.encode_to_vec();
    let length = (data.len() as u64).to_le_bytes();
    [&length[..], &masked(&length), &data, &masked(&data)].concat()
}
