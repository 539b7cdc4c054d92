//! Limits on what an experiment may ask for. Each is checked before anything is allocated.

use crate::{Error, Result};

/// It holds for an experiment as it was written, and with every setting filled in.
pub const FILE_BYTES: usize = 4 << 20;
/// Room for the largest experiment file, even if it does not compress and is percent-encoded.
pub const LINK_BYTES: usize = 16 << 20;
/// The page opens no larger run file, and a sweep keeps no more in memory. The command reads any.
pub const RUN_FILE_BYTES: u64 = 2 << 30;
/// Of one run, and so of any schedule within it.
pub const STEPS: u64 = 1_000_000_000_000;
/// Over all variants.
pub const RUNS: u64 = 4_096;
pub const SWEPT_SETTINGS: usize = 32;
/// Variants times edits, each of which is checked.
pub const SWEPT_EDITS: usize = 8_192;
/// Of a grid that a policy is evaluated over.
pub const GRID_POINTS: usize = 1_024;
/// Over all runs of one variant, or of one batch.
pub const LANES: u64 = 1_048_576;
/// Of evolution strategies, which ranks each against all.
pub const MEMBERS: u32 = 8_192;
pub const ANSWERS: u64 = 2_000;
/// That a scripted teacher's pairs are chosen from. Their clips borrow an evaluation's 100 lanes or more.
pub const CANDIDATE_PAIRS: u32 = 48;
/// Observations and actions, over all demonstrations.
pub const DEMONSTRATED_NUMBERS: usize = 2_000_000;
pub const PREVIEW_HORIZON: u32 = 256;
pub const PREVIEW_SAMPLES: u32 = 16_384;
pub const HIDDEN_LAYERS: usize = 4;
pub const WIDTH: u64 = 256;
pub const MEMORY_UNITS: u64 = 128;
/// The most steps that a gradient goes back through a recurrent layer.
pub const MEMORY_STEPS: u32 = 4_096;
/// All that a policy sees: the environment's own, observed parameters and memory, and the history.
pub const OBSERVATIONS: usize = 128;
/// Of each of an environment's two files.
pub const SOURCE_BYTES: usize = 64 << 10;
/// And as many signals.
pub const STATE_VALUES: usize = 128;
pub const AGENTS: u32 = 8;
/// Past policies that one run keeps.
pub const POOL: u64 = 32;
/// Of a game's tree.
pub const PATHS: u32 = 4_096;
/// The moves that others may make before an agent's turn comes again.
pub const WAITED_MOVES: u32 = 32;
pub const ACTIONS: usize = 32;
/// In steps.
pub const ACTION_DELAY: u64 = 16;
/// As a share of half an observation's range.
pub const NOISE_LEVEL: f64 = 10.0;
/// The longest action delay, times the numbers in an action.
pub const WAITING_NUMBERS: usize = 128;
pub const PARAMS: usize = 32;
pub const NAME_CHARS: usize = 40;
pub const CROWD_SHAPES: u32 = 16;
pub const FOCUS_SHAPES: u32 = 256;
pub const WORLD_SHAPES: u32 = 1_024;
pub const GRID_SIDE: usize = 16;
pub const CELL_KINDS: usize = 16;
pub const TABLES: usize = 4;
pub const TABLE_COLUMNS: usize = 32;
/// Rows times columns, of one table.
pub const TABLE_VALUES: usize = 2_000_000;
/// A link carries the rows of its tables if they have no more values than this in all.
pub const LINKED_VALUES: usize = 2_000;
pub const CSV_BYTES: usize = 128 << 20;
pub const CSV_COLUMNS: usize = 16_384;
/// Steps times columns, of a log that is learned from.
pub const LOG_VALUES: usize = 64_000_000;
/// The command reads a log's file as a stream, so it may be larger than other CSV files.
pub const LOG_BYTES: u64 = 2 << 30;
/// Of a learner that counts its steps in steps of the optimiser.
pub const OFFLINE_UPDATE_STEPS: u64 = 65_536;
/// Of a finite environment: states, times choices, times outcomes.
pub const TRANSITIONS: u64 = 262_144;
/// With the constraints.
pub const TERMS: usize = 32;
/// The counts of visits that one novelty term keeps. It is a power of two.
pub const NOVELTY_CELLS: u32 = 16_384;
pub const GOAL_VALUES: usize = 4;
pub const CONSTRAINTS: usize = 3;
pub const BASELINES: usize = 8;
/// This holds for each baseline.
pub const CONSTANTS: usize = 16;
pub const TERM_NAME_CHARS: usize = 40;
pub const EXPRESSION_CHARS: usize = 2_000;
pub const EXPRESSION_DEPTH: usize = 64;
pub const EDITS: usize = 1_000;
pub const LESSON_STEPS: usize = 50;
pub const LESSON_TEXT_CHARS: usize = 4_000;
/// A step's choices, or its conditions.
pub const LESSON_LIST: usize = 8;
pub const LESSON_ITEM_CHARS: usize = 200;
/// Counted in 32 bits on the GPU.
pub const UPDATES: u64 = 2_000_000_000;

pub fn check_file_size(name: &str, bytes: usize) -> Result<()> {
    match bytes {
        ..=FILE_BYTES => Ok(()),
        _ => Err(Error::new(format!("`{name}` is over the limit of 4 MB for an experiment file"))),
    }
}

pub fn check_run_file_size(bytes: u64) -> Result<()> {
    match bytes {
        ..=RUN_FILE_BYTES => Ok(()),
        _ => Err(Error::new("this run file is over the page's limit of 2 GiB")
            .with_help("the `rollick` command opens it")),
    }
}

pub fn check_source_size(name: &str, bytes: usize) -> Result<()> {
    match bytes {
        ..=SOURCE_BYTES => Ok(()),
        _ => Err(Error::new(format!(
            "`{name}` is over the limit of 64 KB for an environment's file"
        ))),
    }
}

pub fn check_csv_size(name: &str, bytes: u64) -> Result<()> {
    match bytes <= CSV_BYTES as u64 {
        true => Ok(()),
        false => Err(Error::new(format!("`{name}` is over the limit of 128 MB for a CSV file"))
            .with_help("save only the columns that are needed")),
    }
}

pub fn check_log_size(name: &str, bytes: u64) -> Result<()> {
    match bytes {
        ..=LOG_BYTES => Ok(()),
        _ => Err(Error::new(format!("`{name}` is over the limit of 2 GiB for a log"))
            .with_help("keep fewer episodes, or fewer columns")),
    }
}
