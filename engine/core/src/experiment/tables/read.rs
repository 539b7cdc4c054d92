//! From a CSV file to the rows of a table.

use std::sync::Arc;

use super::{Origin, Rows, TableData};
use crate::environment::DataTable;
use crate::number::{counted, significant};
use crate::spreadsheet::Spreadsheet;
use crate::{Environment, Error, Result, limits};

/// A column with one of these names counts the rows, so it is read only if it is asked for.
const CLOCKS: [&str; 11] =
    ["index", "id", "row", "t", "time", "step", "period", "date", "day", "week", "month"];

impl TableData {
    /// Reads each of `origins` from one file.
    pub fn read(
        origins: &[Origin],
        environment: &Environment,
        sheet: &Spreadsheet,
    ) -> Result<Self> {
        let read = |origin: &Origin| {
            let table = environment.tables.get(&origin.table);
            let table =
                table.ok_or_else(|| Error::new(format!("there is no table `{}`", origin.table)))?;
            Rows::read(origin.clone(), table, sheet).map(Arc::new)
        };
        origins.iter().map(read).collect::<Result<_>>().map(Self)
    }
}

impl Rows {
    fn read(origin: Origin, table: &DataTable, sheet: &Spreadsheet) -> Result<Self> {
        let places = pick(&origin, table, sheet)?;
        let check = |place: usize, value: f32| {
            let column = &table.columns[place];
            match column.allows(value) {
                true => Ok(()),
                false => {
                    let [low, high] = column.range.map(|end| significant(end.into(), 6));
                    Err(format!("is outside the table's range of {low} to {high}"))
                }
            }
        };
        let decimal_key = format!("env.tables.{}.decimal", origin.table);
        let values =
            sheet.numbers(&places, (origin.decimal, &decimal_key), limits::TABLE_VALUES, check)?;
        let headers = places.iter().map(|place| sheet.header(*place).into()).collect();
        Ok(Self { origin, headers, values })
    }
}

/// Returns the place in the file of each of the table's columns.
fn pick(origin: &Origin, table: &DataTable, sheet: &Spreadsheet) -> Result<Vec<usize>> {
    if !origin.columns.is_empty() {
        return origin.columns.iter().map(|name| sheet.column(name)).collect();
    }
    let numeric = sheet.numeric_columns();
    let found = Vec::from_iter(table.columns.keys().filter(|name| sheet.has_column(name)));
    if found.len() == table.columns.len() {
        return found.iter().map(|name| sheet.column(name)).collect();
    }
    // Several columns with other names may stand in any order, so only a file without names is taken by its order.
    let is_clock =
        |place: usize| CLOCKS.iter().any(|name| sheet.header(place).eq_ignore_ascii_case(name));
    let is_clear = !sheet.has_header() || matches!(numeric[..], [only] if !is_clock(only));
    if numeric.len() == table.columns.len() && is_clear {
        return Ok(numeric);
    }
    let (Origin { table: name, file, .. }, wanted) = (origin, table.columns.len());
    let missing =
        table.columns.keys().find(|name| !found.contains(name)).map_or("", String::as_str);
    let headers = Vec::from_iter(numeric.iter().map(|place| sheet.header(*place)));
    if headers.len() < wanted {
        let (found, wanted) = (counted(headers.len(), "column"), counted(wanted, "column"));
        let message =
            format!("`{file}` has {found} of numbers, and the table `{name}` needs {wanted}");
        return Err(Error::new(message).with_help(sheet.outline()));
    }
    let example = toml::Value::from(headers[headers.len() - wanted..].to_vec());
    let message = format!("`{file}` has no column `{missing}`, so say which to read");
    Err(Error::new(message).with_help(format!(
        "{}; set `env.tables.{name}.columns`, as to `{example}`",
        sheet.outline()
    )))
}
