//! The settings under `[env.tables.NAME]`.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::experiment::field::Kind::{Choice, Headers, Number, Text};
use crate::experiment::field::{check_table, settings, unknown_key};
use crate::experiment::table::child;
use crate::number::counted;
use crate::spreadsheet::Decimal;
use crate::{Environment, Error, Result};

settings! {
    /// How one of the environment's tables is filled.
    pub struct Filling {
        /// The CSV file, from the experiment file's folder. With none, the table has its default rows.
        file: String = String::new(), Text(1000), Restart;
        /// The file's columns to read, in the order of the table's. With none, they are found by the table's own names.
        columns: Vec<String> = Vec::new(), Headers, Restart;
        /// The file's decimal mark. It must be given only where a number such as 1,234 leaves it in doubt.
        decimal: Decimal = Decimal::Auto, Choice(&Decimal::NAMES), Restart;
        /// The share of the rows, at the end, that evaluation reads and training does not. At 0 both read all.
        #[healthy = "Usually 0.2 for a history, and 0 for a track."]
        hold_out: f64 = 0.0, Number(0.0, 0.9), Restart;
    }
}

/// All that decides which values a table gets from a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub table: String,
    pub file: String,
    pub columns: Vec<String>,
    pub decimal: Decimal,
}

impl Origin {
    /// Leaves out the file's folders, which may be those of any system.
    pub fn file_name(&self) -> &str {
        self.file.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

impl Filling {
    pub fn origin(&self, table: &str) -> Option<Origin> {
        let Self { file, columns, decimal, .. } = self.clone();
        (!file.is_empty()).then(|| Origin { table: table.into(), file, columns, decimal })
    }

    /// Returns the rows of training, and those of evaluation. Neither is empty unless the table is.
    pub fn split(&self, rows: usize) -> [Range<usize>; 2] {
        if self.hold_out == 0.0 || rows < 2 {
            return [0..rows, 0..rows];
        }
        let first_held = rows - ((self.hold_out * rows as f64).round() as usize).clamp(1, rows - 1);
        [0..first_held, first_held..rows]
    }
}

/// `NAME = "FILE"` is short for `NAME.file = "FILE"`, and `NAME = false` for no file.
pub(in crate::experiment) fn expand(root: &mut Table) {
    let tables = root.get_mut("env").and_then(|env| env.get_mut("tables")?.as_table_mut());
    for (_, filling) in tables.into_iter().flatten() {
        let file = if filling.as_bool() == Some(false) { Some("") } else { filling.as_str() };
        if let Some(file) = file {
            *filling = Table::from_iter([("file".into(), file.into())]).into();
        }
    }
}

/// Checks `env.tables`, and gives it an entry for each of the environment's tables, in their order.
pub(in crate::experiment) fn check(root: &mut Table, environment: &Environment) -> Result<()> {
    expand(root);
    let written = child(root, &["env", "tables"])?;
    if let Some(name) = written.keys().find(|name| !environment.tables.contains_key(*name)) {
        let path = ["env", "tables", name];
        return Err(match environment.tables.is_empty() {
            true => Error::new("this environment has no tables").at(path).blaming_key(),
            false => unknown_key(&path, environment.tables.keys().map(String::as_str)),
        });
    }
    let mut all = Table::new();
    for (name, table) in &environment.tables {
        let path = ["env", "tables", name];
        let filling = child(root, &path)?;
        check_table(filling, &path, Filling::FIELDS, &[])?;
        let named = filling.get("columns").and_then(Value::as_array).map_or(0, Vec::len);
        if named != 0 && named != table.columns.len() {
            let wanted = counted(table.columns.len(), "column");
            let names = Vec::from_iter(table.columns.keys().map(String::as_str)).join(", ");
            return Err(Error::new(format!("the table `{name}` has {wanted}, not {named}"))
                .with_help(format!("name one of the file's for each of: {names}"))
                .at(["env", "tables", name, "columns"]));
        }
        all.insert(name.clone(), filling.clone().into());
    }
    *child(root, &["env", "tables"])? = all;
    Ok(())
}
