//! Reads columns of numbers from a CSV file, as programs and spreadsheets save one.
//!
//! A message counts rows as lines of the file, from 1, which is how a spreadsheet shows them.

mod cell;
mod layout;
mod stream;

use std::borrow::Cow;

use self::cell::Cell;
pub use self::cell::Decimal;
use self::layout::{Layout, Row, Rows};
pub use self::stream::{Line, head_of};
use crate::number::{counted, grouped};
use crate::{Error, Result, limits};

/// A message lists no more columns than this, and quotes no more characters of a cell.
const MOST_LISTED: usize = 12;
const MOST_QUOTED: usize = 40;

pub struct Spreadsheet<'a> {
    name: &'a str,
    text: Cow<'a, str>,
    layout: Layout,
}

impl<'a> Spreadsheet<'a> {
    /// Finds the header and the delimiter. Errors call the file `name`.
    pub fn read(name: &'a str, bytes: &'a [u8]) -> Result<Self> {
        limits::check_csv_size(name, bytes.len() as u64)?;
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.contains('\0') {
            return Err(Error::new(format!("`{name}` is not CSV text"))
                .with_help("in a spreadsheet, choose Save As, and then CSV"));
        }
        let layout =
            Layout::find(&text).map_err(|cause| Error::new(format!("`{name}` {cause}")))?;
        Ok(Self { name, text, layout })
    }

    /// Without one, the columns are named `1`, `2` and so on.
    pub fn has_header(&self) -> bool {
        self.layout.has_header
    }

    pub fn header(&self, column: usize) -> &str {
        &self.layout.headers[column]
    }

    pub fn width(&self) -> usize {
        self.layout.headers.len()
    }

    /// Lists the columns that have a number in their first rows.
    pub fn numeric_columns(&self) -> Vec<usize> {
        self.layout.numeric.clone()
    }

    pub fn has_column(&self, name: &str) -> bool {
        !self.columns_named(name).is_empty()
    }

    /// Letter case, spaces and punctuation count only where they tell two columns apart.
    fn columns_named(&self, name: &str) -> Vec<usize> {
        let all = || 0..self.layout.headers.len();
        let exact = Vec::from_iter(all().filter(|at| self.header(*at) == name.trim()));
        match exact.is_empty() && folded(name).next().is_some() {
            true => all().filter(|at| folded(self.header(*at)).eq(folded(name))).collect(),
            false => exact,
        }
    }

    /// Finds a column by its name, or else by its number from 1.
    pub fn column(&self, name: &str) -> Result<usize> {
        let file = self.name;
        let numbered = name.trim().parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        match (&self.columns_named(name)[..], numbered) {
            ([only], _) => Ok(*only),
            ([first, second, ..], _) => {
                let (first, second) = (first + 1, second + 1);
                Err(Error::new(format!(
                    "columns {first} and {second} of `{file}` are both named `{name}`"
                ))
                .with_help("rename one, or pick it by its number"))
            }
            ([], Some(place)) if place < self.layout.headers.len() => Ok(place),
            ([], _) => {
                Err(Error::new(format!("`{file}` has no column `{name}`"))
                    .with_help(self.outline()))
            }
        }
    }

    /// Says which columns it has, for the help of an error.
    pub fn outline(&self) -> String {
        let all = &self.layout.headers;
        let mut names = Vec::from_iter(all.iter().take(MOST_LISTED).map(|name| quoted(name)));
        names.extend(
            (all.len() > MOST_LISTED).then(|| format!("and {} more", all.len() - MOST_LISTED)),
        );
        let unnamed = if self.has_header() { "" } else { "it has no header, so " };
        format!("{unnamed}its columns are {}", names.join(", "))
    }

    /// Returns the values of these columns, row by row. Empty rows are passed over, and so are rows at the end
    /// that have none of these columns. `decimal` comes with the name of the setting that gives it. `check` gets
    /// each value after its place in `columns`, and may say what is wrong with it.
    pub fn numbers(
        &self,
        columns: &[usize],
        (decimal, setting): (Decimal, &str),
        most_values: usize,
        check: impl Fn(usize, f32) -> std::result::Result<(), String>,
    ) -> Result<Vec<f32>> {
        // Only the whole file can settle the mark, so a value that fails under this one is not yet an error.
        let read_with = |mark: Decimal| {
            let (mut values, mut marks, mut fault) = (Vec::new(), Marks::default(), None);
            self.each_cell(columns, |row, place, text| {
                if values.len() == most_values {
                    return Err(self.too_long(most_values));
                }
                let column = columns[place];
                let cell = Cell::read(text).ok_or_else(|| self.not_a_number(row, column, text))?;
                marks.note(&cell, || (row.line, column, text.into()));
                if fault.is_none() {
                    let cause = match cell.value(mark) {
                        Some(value) => check(place, value).err(),
                        None => Some(format!("is no number with a decimal {}", mark.name())),
                    };
                    fault = cause.map(|cause| self.fault(row.line, column, text, &cause));
                }
                values.push(cell.value(mark).unwrap_or_default());
                Ok(())
            })?;
            Ok((fault.map_or(Ok(values), Err), marks))
        };
        let (mut values, marks) = read_with(decimal)?;
        if decimal == Decimal::Auto && self.decimal(marks, setting)? == Decimal::Comma {
            values = read_with(Decimal::Comma)?.0;
        }
        if values.as_ref().is_ok_and(Vec::is_empty) {
            let header = quoted(self.header(columns[0]));
            return Err(Error::new(format!("`{}` has no values in {header}", self.name)));
        }
        values
    }

    fn each_cell(
        &self,
        columns: &[usize],
        mut visit: impl FnMut(&Row, usize, &str) -> Result<()>,
    ) -> Result<()> {
        let (mut rows, mut first_gap) = (Rows::of(&self.text, &self.layout), None);
        while let Some(row) = rows.next() {
            if self.has_values(row, columns, &mut first_gap)? {
                for (place, column) in columns.iter().enumerate() {
                    visit(row, place, row.cell(*column))?;
                }
            }
        }
        Ok(())
    }

    /// Refuses a row that is malformed, or that follows one with none of `columns`. `first_gap` is the line of that.
    fn has_values(
        &self,
        row: &Row,
        columns: &[usize],
        first_gap: &mut Option<usize>,
    ) -> Result<bool> {
        let (file, width, line) = (self.name, self.width(), row.line);
        if row.has_open_quote {
            let message = format!("row {line} of `{file}` has a `\"` that is never closed");
            return Err(Error::new(message));
        }
        if row.extent() > width {
            let (found, wanted) = (counted(row.extent(), "cell"), counted(width, "column"));
            let message = format!("row {line} of `{file}` has {found}, but the file has {wanted}");
            return Err(Error::new(message).with_help("a cell with a comma in it needs quotes"));
        }
        if columns.iter().all(|column| row.cell(*column).is_empty()) {
            first_gap.get_or_insert(line);
            return Ok(false);
        }
        if let Some(line) = *first_gap {
            return Err(self.gap(line, columns[0]));
        }
        if row.is_total() {
            return Err(Error::new(format!("row {line} of `{file}` is a total"))
                .with_help("delete that row"));
        }
        Ok(true)
    }

    /// Settles the decimal mark by the numbers that can be read in only one way.
    fn decimal(&self, marks: Marks, setting: &str) -> Result<Decimal> {
        let refuse =
            |(line, column, text): &Place, cause: &str| self.fault(*line, *column, text, cause);
        let delimiter = self.layout.delimiter;
        match (
            &marks.point,
            &marks.comma,
            marks.doubtful_comma.as_ref(),
            marks.doubtful_point.as_ref(),
        ) {
            (Some((line, _, text)), Some(comma), ..) => {
                let cause = format!(
                    "has a decimal comma, but {} in row {line} has a decimal point",
                    quoted(text)
                );
                Err(refuse(comma, &cause).with_help("write all the numbers in one way"))
            }
            (None, Some(_), ..) => Ok(Decimal::Comma),
            (Some(_), None, ..) | (None, None, None, None) => Ok(Decimal::Point),
            // Those who write decimal commas save with semicolons, and would have some numbers below 1,000.
            (None, None, None, Some(_))
                if delimiter == b',' || delimiter != b';' && !marks.has_whole =>
            {
                Ok(Decimal::Point)
            }
            (None, None, Some(doubtful), _) | (None, None, None, Some(doubtful)) => Err(refuse(
                doubtful,
                "may have a decimal mark, or its thousands set apart",
            )
            .with_help(format!(
                "set `{setting}` to `point` or `comma`, whichever marks decimals in this file"
            ))),
        }
    }

    fn fault(&self, line: usize, column: usize, text: &str, cause: &str) -> Error {
        let (file, text, header) = (self.name, quoted(text), quoted(self.header(column)));
        Error::new(format!("{text} in row {line} of `{file}`, column {header}, {cause}"))
    }

    fn too_long(&self, most_values: usize) -> Error {
        let (file, most) = (self.name, grouped(most_values as u64));
        Error::new(format!("`{file}` has more than the limit of {most} values to read"))
            .with_help("keep fewer rows, or sum them over longer periods")
    }

    fn gap(&self, line: usize, column: usize) -> Error {
        let (file, header) = (self.name, quoted(self.header(column)));
        Error::new(format!("row {line} of `{file}` has no value in column {header}"))
            .with_help("fill it in, or delete the row")
    }

    fn not_a_number(&self, row: &Row, column: usize, text: &str) -> Error {
        let error = self.fault(row.line, column, text, "is not a number");
        match text {
            "" => self.gap(row.line, column),
            _ if text.ends_with('%') => {
                error.with_help("write a share as in 0.05, or leave out the `%`")
            }
            _ => error.with_help("write a number there, or delete the row"),
        }
    }
}

/// A cell's line, column and text.
type Place = (usize, usize, String);

/// The first cell of each kind that bears on the decimal mark.
#[derive(Default)]
struct Marks {
    point: Option<Place>,
    comma: Option<Place>,
    doubtful_point: Option<Place>,
    doubtful_comma: Option<Place>,
    has_whole: bool,
}

impl Marks {
    fn note(&mut self, cell: &Cell, place: impl FnOnce() -> Place) {
        let first = match (cell.value(Decimal::Point), cell.value(Decimal::Comma)) {
            (Some(_), None) => &mut self.point,
            (None, _) => &mut self.comma,
            _ if cell.mark == Some(',') => &mut self.doubtful_comma,
            _ if cell.mark == Some('.') => &mut self.doubtful_point,
            _ => return self.has_whole = true,
        };
        first.get_or_insert_with(place);
    }
}

/// A name without its letter case, spaces and punctuation.
pub fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(MOST_QUOTED).collect();
    let rest = if shown.len() < text.len() { "…" } else { "" };
    format!("`{}{rest}`", shown.replace(['\n', '\r', '`'], " "))
}
