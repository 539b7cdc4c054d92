//! The ZIP archive around a run file's parts.

use std::io::{Cursor, Read, Write};

use zip::read::{ArchiveOffset, Config};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{EXPERIMENT, damaged};
use crate::experiment::tables::{self, TableData};
use crate::experiment::teaching::{NUMBERS, OUTLINE, Teaching};
use crate::{Error, Experiment, Result, limits};

const MOST_GROWTH: u64 = 64;
const SMALL_PART_BYTES: u64 = 8 << 20;
const SIGNATURE: &[u8] = b"PK\x03\x04";

/// Whether a file of this name that starts with these bytes is meant as a run file, and not as text.
pub fn looks_like_one(name: &str, start: &[u8]) -> bool {
    start.starts_with(SIGNATURE) || name.ends_with(".rollick")
}

/// The most that a part of an archive of this length may unpack to, so that a small file cannot fill
/// the memory. The `count` archives within a sweep's share the room that small files get.
fn largest_part(length: usize, count: usize) -> u64 {
    let grown = (MOST_GROWTH * length as u64).min(limits::RUN_FILE_BYTES);
    grown.max(32 * SMALL_PART_BYTES / count.max(32) as u64).max(length as u64)
}

pub fn zip(parts: &[(impl AsRef<str>, Vec<u8>)]) -> Vec<u8> {
    write(parts, u64::MAX)
}

/// Writes what `Archive::one_of` reads. A part that shrinks further than that allows is not compressed.
pub(super) fn pack(parts: &[(impl AsRef<str>, Vec<u8>)], count: usize) -> Vec<u8> {
    let packed = zip(parts);
    let most = largest_part(packed.len(), count);
    match parts.iter().all(|(_, bytes)| bytes.len() as u64 <= most) {
        true => packed,
        false => write(parts, most),
    }
}

fn write(parts: &[(impl AsRef<str>, Vec<u8>)], most_compressed: u64) -> Vec<u8> {
    let write = || {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in parts {
            // Tensors are saved often, and would hardly shrink.
            let has_tensors =
                [".safetensors", ".rollick"].iter().any(|end| name.as_ref().ends_with(end));
            let options = match has_tensors || bytes.len() as u64 > most_compressed {
                true => SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
                false => SimpleFileOptions::default().compression_level(Some(1)),
            };
            archive
                .start_file(name.as_ref(), options.large_file(bytes.len() >= u32::MAX as usize))?;
            archive.write_all(bytes)?;
        }
        archive.finish()
    };
    write().expect("memory can be written to").into_inner()
}

pub(super) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    largest_part: u64,
}

impl<'a> Archive<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self> {
        Self::one_of(bytes, 1)
    }

    /// Opens one of the `count` archives within a sweep's.
    pub(super) fn one_of(bytes: &'a [u8], count: usize) -> Result<Self> {
        let open = || {
            // Left to search, the reader would find an inner archive in a sweep whose end is damaged.
            let config = Config { archive_offset: ArchiveOffset::Known(0) };
            let mut zip = ZipArchive::with_config(config, Cursor::new(bytes))?;
            // No checksum covers the directory, where damage could hide a part that is optional.
            zip.validate_header_consistency().map(|()| zip)
        };
        let zip = open().map_err(|_| match bytes.iter().zip(SIGNATURE).all(|(a, b)| a == b) {
            true => Error::new("this run file is cut short or damaged")
                .with_help("copy or download it again"),
            false => Error::new("this is not a run file")
                .with_help("`rollick train --out` and the page make them"),
        })?;
        Ok(Self { zip, largest_part: largest_part(bytes.len(), count) })
    }

    pub(super) fn part(&mut self, name: &str) -> Result<Vec<u8>> {
        let part = self.zip.by_name(name).map_err(|error| match error {
            ZipError::FileNotFound => damaged(name, "it is missing"),
            error => damaged(name, error),
        })?;
        let mut bytes = Vec::new();
        part.take(self.largest_part + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| damaged(name, error))?;
        match bytes.len() as u64 > self.largest_part {
            true => {
                Err(damaged(name, "it unpacks to far more than a run file of this size can hold"))
            }
            false => Ok(bytes),
        }
    }

    /// With its teaching and the rows of its tables, if it has any.
    pub(super) fn experiment(&mut self) -> Result<Experiment> {
        let mut experiment = Experiment::parse_saved(&self.text(EXPERIMENT)?, &[], None)?;
        if self.zip.index_for_name(OUTLINE).is_some() {
            let teaching = Teaching::from_parts(&self.text(OUTLINE)?, &self.part(NUMBERS)?);
            experiment.teaching = teaching.map_err(|cause| damaged(OUTLINE, cause))?;
        }
        if self.zip.index_for_name(tables::OUTLINE).is_some() {
            let data =
                TableData::from_parts(&self.text(tables::OUTLINE)?, &self.part(tables::NUMBERS)?);
            experiment.table_data =
                data.ok_or_else(|| damaged(tables::OUTLINE, "it does not fit the tables' values"))?;
        }
        Ok(experiment)
    }

    pub(super) fn text(&mut self, name: &str) -> Result<String> {
        String::from_utf8(self.part(name)?).map_err(|error| damaged(name, error))
    }
}
