//! A log of steps to learn from: what a plant, a shop or a player did, episode after episode.

mod binding;
mod columns;
mod estimate;
mod read;
mod record;
mod summary;
mod support;
mod visits;
mod world;

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use self::binding::Binding;
pub use self::columns::Preview;
pub use self::estimate::{Estimate, Judged, Transitions};
pub use self::record::Recipe;
pub use self::summary::Summary;
use crate::experiment::tables::as_bytes;
use crate::{Error, Experiment, Result};

/// With fewer episodes than this, training needs them all.
const FEWEST_TO_SPLIT: usize = 10;

/// Columns stand in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    Observation,
    NextObservation,
    Choice,
    Control,
    Reward,
    State,
    NextState,
    /// Any other number of the step, which terms may read.
    Signal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub role: Role,
    /// A next value has the name of the value that it follows.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Terminated,
    Truncated,
    /// Its rows stop with no word of why.
    Unfinished,
    /// It goes on in the next row, as the next episode.
    Cut,
}

/// The rows of one episode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub first: u32,
    pub steps: u32,
    pub ending: Ending,
}

impl Span {
    pub fn rows(self) -> Range<u32> {
        self.first..self.first + self.steps
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dataset {
    pub columns: Vec<Column>,
    /// They stand row by row, and are all finite.
    #[serde(with = "as_bytes")]
    pub values: Vec<f32>,
    pub episodes: Vec<Span>,
    /// What a user should know of how it was read.
    pub remarks: Vec<String>,
    /// It is of the columns, the values and the episodes, so it is the same however the file was saved.
    pub sha256: String,
}

/// A log is too large to travel with each copy of its experiment, which finds it here by its hash.
static HELD: Mutex<Vec<Weak<Dataset>>> = Mutex::new(Vec::new());

impl Dataset {
    /// Experiments find it for as long as the result is kept.
    pub fn hold(self: Arc<Self>) -> Arc<Self> {
        let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        held.retain(|one| one.strong_count() > 0);
        held.push(Arc::downgrade(&self));
        self
    }

    pub fn held(sha256: &str) -> Option<Arc<Self>> {
        let held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        held.iter().filter_map(Weak::upgrade).find(|one| one.sha256 == sha256)
    }

    /// Gives it its hash, once it is whole.
    pub fn sealed(mut self) -> Self {
        let mut hash =
            Sha256::new_with_prefix(crate::wire::encode(&(&self.columns, &self.episodes)));
        hash.update(bytemuck::cast_slice::<_, u8>(&self.values));
        self.sha256 = format!("{:x}", hash.finalize());
        self
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn steps(&self) -> u32 {
        self.episodes.last().map_or(0, |last| last.rows().end)
    }

    pub fn row(&self, row: u32) -> &[f32] {
        &self.values[row as usize * self.width()..][..self.width()]
    }

    pub fn episode_of(&self, row: u32) -> usize {
        self.episodes.partition_point(|episode| episode.rows().end <= row)
    }

    pub fn column(&self, place: usize) -> impl Iterator<Item = f32> + Clone {
        self.values.iter().skip(place).step_by(self.width()).copied()
    }

    /// The least and the greatest of a column.
    pub fn range(&self, place: usize) -> [f32; 2] {
        let widen = |[low, high]: [f32; 2], value: f32| [low.min(value), high.max(value)];
        self.column(place).fold([f32::INFINITY, f32::NEG_INFINITY], widen)
    }

    /// The mean and the deviation by which a network is shown a column. A flag that is seldom set is not blown up,
    /// and nor is a column that never changes.
    pub fn moments(&self, place: usize) -> [f32; 2] {
        let (values, count) = (self.column(place).map(f64::from), f64::from(self.steps()));
        let mean = values.clone().sum::<f64>() / count;
        let deviation = (values.clone().map(|x| (x - mean).powi(2)).sum::<f64>() / count).sqrt();
        let least = match self.range(place) {
            [low, high] if low == high => mean.abs().max(1.0),
            _ if values.into_iter().all(|x| x == 0.0 || x == 1.0) => 0.25,
            _ => 0.0,
        };
        [mean as f32, deviation.max(least) as f32]
    }

    /// The places of the columns that have this role.
    pub fn places(&self, role: Role) -> Range<usize> {
        let from = |is_before: &dyn Fn(Role) -> bool| {
            self.columns.partition_point(|column| is_before(column.role))
        };
        from(&|other| other < role)..from(&|other| other <= role)
    }

    fn has(&self, role: Role) -> bool {
        !self.places(role).is_empty()
    }

    /// The rows of an episode whose next observation is known.
    pub fn followed(&self, episode: Span) -> Range<u32> {
        let is_known = self.has(Role::NextObservation) || episode.ending == Ending::Cut;
        episode.first..episode.rows().end - u32::from(!is_known)
    }

    /// The rows of an episode that can be learned from. Nothing follows a termination, so that need not be known.
    pub fn transitions(&self, episode: Span) -> Range<u32> {
        if episode.ending == Ending::Terminated { episode.rows() } else { self.followed(episode) }
    }

    /// The golden ratio spreads these evenly, whatever pattern the episodes have.
    pub fn is_held_out(&self, episode: usize, share: f64) -> bool {
        let place = ((episode + 1) as f64 * (5f64.sqrt() - 1.0) / 2.0).fract();
        self.episodes.len() >= FEWEST_TO_SPLIT && place < share
    }
}

impl Experiment {
    /// Notes which log its file holds, or refuses one that is not what was noted.
    pub fn with_log(mut self, log: &Dataset) -> Result<Self> {
        let known = std::mem::replace(&mut self.data.sha256, log.sha256.clone());
        if known.is_empty() || known == log.sha256 {
            return Ok(self);
        }
        let (file, was, is) =
            (&self.data.file, &known[..known.floor_char_boundary(8)], &log.sha256[..8]);
        let message = format!("the log `{file}` has changed: its hash was {was}, and is now {is}");
        Err(Error::new(message)
            .with_help("give the file as it was, or start a new run from this one"))
    }

    /// The log of its file, which some host must be holding.
    pub fn held_log(&self) -> Result<Arc<Dataset>> {
        Dataset::held(&self.data.sha256).ok_or_else(|| {
            Error::new(format!("the log `{}` has not been read", self.data.file))
                .with_help("drop that file on the page, or give this to the `rollick` command")
        })
    }
}
