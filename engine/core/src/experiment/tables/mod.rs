//! The tables that an experiment fills from CSV files.

mod files;
mod filling;
mod read;

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::files::{NUMBERS, OUTLINE, as_bytes};
pub use self::filling::{Filling, Origin};
pub(super) use self::filling::{check, expand};
use crate::environment::DataTable;
use crate::number::{counted, significant};
use crate::{Error, Experiment, Plan, Result};

/// What was read from a file for one table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub origin: Origin,
    /// These are the file's own names for the columns that were read.
    pub headers: Vec<String>,
    /// The values stand row by row, and are all finite.
    #[serde(with = "files::as_bytes")]
    pub values: Vec<f32>,
}

// No value is NaN. With `Eq`, rows that two experiments share are compared without being read.
impl Eq for Rows {}

/// The rows that an experiment holds. They are shared, so a copy is cheap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableData(pub Vec<Arc<Rows>>);

impl TableData {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn value_count(&self) -> usize {
        self.0.iter().map(|rows| rows.values.len()).sum()
    }

    /// The rows of `other` take the place of any with the same origin.
    pub fn with(&self, other: &Self) -> Self {
        let kept = self.0.iter().filter(|rows| other.find(&rows.origin).is_none());
        Self(kept.chain(&other.0).cloned().collect())
    }

    fn find(&self, origin: &Origin) -> Option<&Arc<Rows>> {
        self.0.iter().find(|rows| rows.origin == *origin)
    }
}

impl Experiment {
    /// Returns what was read for this table, unless it names no file or that has not been read.
    pub fn rows(&self, table: &str) -> Option<&Arc<Rows>> {
        self.rows_from(&self.env.tables.get(table)?.origin(table)?)
    }

    /// Rows that were read for another version of the environment may have other columns.
    fn rows_from(&self, origin: &Origin) -> Option<&Arc<Rows>> {
        let width = self.environment().tables.get(&origin.table)?.columns.len();
        self.table_data.find(origin).filter(|rows| rows.headers.len() == width)
    }

    /// Lists what its variants read, each once.
    pub fn origins(&self) -> Vec<Origin> {
        let is_swept = self.sweep.keys().any(|key| key.starts_with("env.tables"));
        let variants = if is_swept { self.variants().ok() } else { None };
        let mut origins = Vec::new();
        for variant in variants.as_deref().unwrap_or(std::slice::from_ref(self)) {
            for (table, filling) in &variant.env.tables {
                origins.extend(filling.origin(table).filter(|origin| !origins.contains(origin)));
            }
        }
        origins
    }

    /// Lists what its variants read and it does not hold.
    pub fn unread(&self) -> Vec<Origin> {
        Vec::from_iter(self.origins().into_iter().filter(|origin| self.rows_from(origin).is_none()))
    }

    /// Whether its own settings, whatever it sweeps, name a file that has not been read.
    pub fn lacks_rows(&self) -> bool {
        let lacks = |(table, filling): (&String, &Filling)| {
            !filling.file.is_empty() && self.rows(table).is_none()
        };
        self.env.tables.iter().any(lacks)
    }

    /// Leaves out the rows that no variant reads any longer.
    pub fn used_table_data(&self) -> TableData {
        TableData(
            self.origins().iter().filter_map(|origin| self.rows_from(origin)).cloned().collect(),
        )
    }

    /// Whether each table has the same rows in both.
    pub(super) fn has_same_rows(&self, other: &Self) -> bool {
        self.env.tables.keys().all(|table| self.rows(table) == other.rows(table))
    }

    /// Says what was read for a table, and which rows are held out.
    pub fn describe_rows(&self, rows: &Rows) -> String {
        let (Origin { table, file, .. }, width) = (&rows.origin, rows.headers.len());
        let count = rows.values.len() / width;
        let column = |(place, header): (usize, &String)| {
            let values = || rows.values[place..].iter().step_by(width).copied().map(f64::from);
            let least = values().fold(f64::INFINITY, f64::min);
            let most = values().fold(f64::NEG_INFINITY, f64::max);
            let [least, most, mean] =
                [least, most, values().sum::<f64>() / count as f64].map(|n| significant(n, 4));
            format!("`{header}` ({least} to {most}, mean {mean})")
        };
        let columns = Vec::from_iter(rows.headers.iter().enumerate().map(column)).join(", ");
        let is_swept = self.sweep.contains_key(&format!("env.tables.{table}.hold_out"));
        let parts = match self.env.tables[table].split(count) {
            _ if is_swept => String::new(),
            [training, held] if training == held => " None is held out.".into(),
            [_, held] => format!(" Evaluation alone gets the last {}.", counted(held.len(), "row")),
        };
        format!("Read {} from `{file}`: {columns}.{parts}", counted(count, "row"))
    }
}

impl Plan {
    /// Returns a table's values, row by row: those of its file, or else its default ones.
    pub fn table_values(&self, table: &str) -> Cow<'_, [f32]> {
        match self.experiment.rows(table) {
            Some(rows) => Cow::Borrowed(&rows.values),
            None => Cow::Owned(self.environment.tables[table].default.concat()),
        }
    }

    /// Refuses a table whose file has not been read, or whose rows cannot serve.
    pub fn check_tables(&self) -> Result<()> {
        self.environment.tables.iter().try_for_each(|(name, table)| {
            self.check_table(name, table).map_err(|error| error.at(["env", "tables", name]))
        })
    }

    fn check_table(&self, name: &str, table: &DataTable) -> Result<()> {
        let (Filling { file, hold_out, .. }, values) =
            (&self.experiment.env.tables[name], self.table_values(name));
        if !file.is_empty() && self.experiment.rows(name).is_none() {
            let message =
                format!("the table `{name}` is filled from `{file}`, which has not been read");
            return Err(Error::new(message).with_help(
                "on the page, choose that file in the World panel; or open the run file that was saved with it",
            ));
        }
        if !table.allows(&values) {
            let message =
                format!("`{file}` has a value outside the `range` of its column in `{name}`");
            return Err(Error::new(message));
        }
        if *hold_out > 0.0 && values.len() == table.columns.len() {
            let message = format!("the table `{name}` has one row, so none can be held out");
            return Err(Error::new(message).with_help("set its `hold_out` to 0"));
        }
        Ok(())
    }
}
