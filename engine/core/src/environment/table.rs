//! A table of numbers that an environment reads, and an experiment fills.

use indexmap::IndexMap;
use serde::Deserialize;

use super::{Environment, check};
use crate::{Result, limits};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DataTable {
    #[serde(default)]
    pub doc: String,
    pub columns: IndexMap<String, Column>,
    /// These are its rows until a file fills it. Without them it is empty.
    #[serde(default)]
    pub default: Vec<Vec<f32>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    #[serde(default)]
    pub doc: String,
    #[serde(default)]
    pub unit: String,
    /// A file with a value outside this is refused.
    #[serde(default = "any_number")]
    pub range: [f32; 2],
}

fn any_number() -> [f32; 2] {
    [-1e29, 1e29]
}

impl Column {
    pub fn allows(&self, value: f32) -> bool {
        (self.range[0]..=self.range[1]).contains(&value)
    }
}

impl DataTable {
    /// Whether these are the values of whole rows, each within its column's range.
    pub(crate) fn allows(&self, values: &[f32]) -> bool {
        values.len().is_multiple_of(self.columns.len())
            && values.iter().zip(self.columns.values().cycle()).all(|(at, of)| of.allows(*at))
    }
}

impl Environment {
    pub(super) fn check_tables(&self) -> Result<()> {
        check::at_most("tables", self.tables.len(), limits::TABLES)?;
        let mut taken = Vec::new();
        for (name, table) in &self.tables {
            check::name(&["tables", name])?;
            let (width, most) = (table.columns.len(), limits::TABLE_COLUMNS);
            let demand = format!("needs 1 to {most} entries");
            check::require((1..=most).contains(&width), &["tables", name, "columns"], demand)?;
            for (column, declared) in &table.columns {
                let key = ["tables", name, "columns", column];
                check::name(&key)?;
                check::range(&key, declared.range.map(f64::from))?;
                let demand = "has the name of another table's column";
                check::require(!taken.contains(&column), &key, demand)?;
                taken.push(column);
            }
            let fits = table.default.iter().all(|row| row.len() == width && table.allows(row));
            let demand = "needs rows with a number for each column, within that column's `range`";
            check::require(fits, &["tables", name, "default"], demand)?;
        }
        Ok(())
    }

    /// Declares `TABLE_NAME` and `COLUMN_NAME`. A column's number also tells its table.
    pub(super) fn table_constants(&self) -> String {
        let (tables, columns) = (limits::TABLES, limits::TABLE_COLUMNS);
        let mut code =
            format!("const MOST_TABLES = {tables}u;\nconst MOST_COLUMNS = {columns}u;\n");
        for (place, (name, table)) in self.tables.iter().enumerate() {
            code += &format!("const TABLE_{} = {place}u;\n", name.to_ascii_uppercase());
            for (number, name) in (place * columns..).zip(table.columns.keys()) {
                code += &format!("const COLUMN_{} = {number}u;\n", name.to_ascii_uppercase());
            }
        }
        code
    }
}
