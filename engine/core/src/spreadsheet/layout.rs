//! How a CSV file is laid out: its delimiter, its header and its first row of values.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::cell::Cell;
use crate::limits;
use crate::number::grouped;

/// A tie goes to the earlier, since a comma may also be part of a number.
const DELIMITERS: [u8; 4] = [b'\t', b';', b'|', b','];
/// No text has it, so each line is one cell.
const NO_DELIMITER: u8 = 0;
/// The layout is found from this many rows, and from no more bytes than this.
const SAMPLED_ROWS: usize = 200;
const SAMPLED_BYTES: usize = 1 << 20;
/// These stand where a value is missing, so a row with one of them is no header.
const MISSING: [&str; 9] = ["na", "n/a", "nan", "null", "none", "inf", "-inf", "-", "?"];
const TOTALS: [&str; 6] = ["total", "totals", "subtotal", "grand total", "sum", "summe"];

pub(super) struct Layout {
    pub(super) delimiter: u8,
    pub(super) has_header: bool,
    /// A column without a name has its number, from 1.
    pub(super) headers: Vec<String>,
    pub(super) numeric: Vec<usize>,
    /// The line of the first row of values.
    first_line: usize,
}

#[derive(Clone, Default)]
pub(super) struct Row {
    /// It counts from 1.
    pub(super) line: usize,
    /// The rest of the file went into its last cell.
    pub(super) has_open_quote: bool,
    cells: StringRecord,
}

impl Row {
    /// A cell past the end is empty.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", tidied)
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(tidied)
    }

    /// Counts the cells up to the last that is not empty.
    pub(super) fn extent(&self) -> usize {
        (0..self.cells.len()).rfind(|at| !self.cell(*at).is_empty()).map_or(0, |last| last + 1)
    }

    fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    fn has_number(&self) -> bool {
        self.cells().any(is_number)
    }

    pub(super) fn is_total(&self) -> bool {
        let label = self.cells().find(|cell| !cell.is_empty()).unwrap_or_default();
        TOTALS.iter().any(|total| label.trim_end_matches(':').eq_ignore_ascii_case(total))
    }

    /// A date, a mistyped number or a missing one counts too. Passing such a row over would lose it in silence.
    fn has_values(&self) -> bool {
        self.cells().any(|cell| {
            let letters = cell.chars().filter(|c| c.is_alphabetic()).count();
            is_number(cell)
                || cell.starts_with(|c: char| c.is_ascii_digit()) && letters <= 3
                || cell.starts_with('#')
                    && cell.len() > 3
                    && !cell.contains(|c: char| c.is_lowercase() || c == ' ')
                || MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing))
        })
    }
}

/// Quotes are still there if a space stood before them.
fn tidied(cell: &str) -> &str {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}\u{1a}".contains(c));
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

fn is_number(cell: &str) -> bool {
    Cell::read(cell).is_some()
}

/// The rows that are not empty, one at a time.
pub(super) struct Rows<'a> {
    text: &'a [u8],
    reader: Reader<&'a [u8]>,
    first_line: usize,
    row: Row,
    /// The lines before this byte have been counted.
    counted: usize,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, delimiter: u8, first_line: usize) -> Self {
        let (text, row) = (text.as_bytes(), Row { line: 1, ..Row::default() });
        let reader = ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text);
        Self { text, reader, first_line, row, counted: 0 }
    }

    /// It begins at the first row of values.
    pub(super) fn of(text: &'a str, layout: &Layout) -> Self {
        Self::new(text, layout.delimiter, layout.first_line)
    }

    /// `text` is a later part of the file, which begins at this line.
    pub(super) fn from_line(text: &'a str, layout: &Layout, line: usize) -> Self {
        Self { row: Row { line, ..Row::default() }, ..Self::of(text, layout) }
    }

    /// Once `next` has given `None`, this is the line that follows the text.
    pub(super) fn line(&self) -> usize {
        self.row.line
    }

    pub(super) fn next(&mut self) -> Option<&Row> {
        loop {
            // The reader's own count of lines leaves out the empty ones before a row.
            let from = self.reader.position().byte() as usize;
            let blank = self.text[from..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            let ends_line = |at: &usize| {
                self.text[*at] == b'\n'
                    || self.text[*at] == b'\r' && self.text.get(at + 1) != Some(&b'\n')
            };
            self.row.line += (self.counted..from + blank).filter(ends_line).count();
            self.counted = from + blank;
            if !self.reader.read_record(&mut self.row.cells).expect("text in memory can be read") {
                return None;
            }
            let whole = &self.text[from..self.reader.position().byte() as usize];
            self.row.has_open_quote = self.row.cells.as_slice().contains(['\n', '\r'])
                && whole.iter().filter(|byte| **byte == b'"').count() % 2 == 1;
            if self.row.line >= self.first_line && self.row.extent() > 0 {
                return Some(&self.row);
            }
        }
    }
}

fn sample(text: &str, delimiter: u8) -> Vec<Row> {
    let mut rows = Rows::new(&text[..text.floor_char_boundary(SAMPLED_BYTES)], delimiter, 1);
    let mut sample = Vec::from_iter(std::iter::from_fn(|| rows.next().cloned()).take(SAMPLED_ROWS));
    // Excel may name the delimiter on the first line.
    sample.retain(|row| row.line > 1 || !text.starts_with("sep="));
    sample
}

/// Returns the header, if there is one, and the place of the first row of values. A title may stand above both.
fn find_header(rows: &[Row]) -> (Option<&Row>, usize) {
    let Some(mut first) = rows.iter().position(Row::has_values) else {
        return (rows.iter().rev().max_by_key(|row| row.filled()), rows.len());
    };
    // A title may have numbers too, as in "Year,2024". It is then narrower than the header, or set off from it.
    let is_header_below_title = |at: &usize| {
        let (row, above) = (&rows[*at], &rows[first..*at]);
        let is_set_off = row.line > rows[*at - 1].line + 1
            && above
                .iter()
                .all(|title| title.cell(0).starts_with(|c: char| c.is_alphabetic() || c == '#'));
        !row.has_values()
            && row.filled() > 1
            && rows[*at + 1].has_number()
            && rows[..first].iter().all(|earlier| earlier.filled() < row.filled())
            && (is_set_off || above.iter().all(|title| title.filled() < row.filled()))
    };
    if let Some(header) = (first + 1..rows.len() - 1).find(is_header_below_title) {
        first = header + 1;
    }
    let candidates = (0..first).filter(|at| !rows[*at].has_values());
    let Some(mut header) = candidates.max_by_key(|at| rows[*at].filled()) else {
        return (None, first);
    };
    // A row such as "about 5", right below one that is as wide, is a mistyped value under its header.
    let has_digit = |row: &Row| row.cells.as_slice().contains(char::is_numeric);
    if let Some(above) = rows[..header].last()
        && (above.line + 1, above.filled()) == (rows[header].line, rows[header].filled())
        && has_digit(&rows[header])
        && !has_digit(above)
    {
        (header, first) = (header - 1, header);
    }
    (Some(&rows[header]).filter(|row| row.extent() > 1 || rows[first].extent() == 1), first)
}

/// Takes the delimiter under which most rows have several cells, with a number among them.
fn find_delimiter(text: &str) -> (u8, Vec<Row>) {
    let score =
        |rows: &[Row]| rows.iter().filter(|row| row.cells.len() > 1 && row.has_number()).count();
    let tried = DELIMITERS.into_iter().rev().map(|delimiter| (delimiter, sample(text, delimiter)));
    let (delimiter, rows) =
        tried.max_by_key(|(_, rows)| score(rows)).expect("there are delimiters");
    let lines = sample(text, NO_DELIMITER);
    let first = lines.iter().position(Row::has_number).unwrap_or(lines.len());
    let whole_numbers = lines.iter().filter(|line| line.has_number()).count();
    let is_one_column = match first.checked_sub(1) {
        _ if whole_numbers == 0 || whole_numbers < score(&rows) => false,
        _ if delimiter != b',' => whole_numbers > score(&rows),
        // Commas within one column of numbers are not quoted where semicolons would part the columns.
        Some(_) => rows
            .iter()
            .take_while(|row| !row.has_number())
            .last()
            .is_none_or(|header| header.cells.len() == 1),
        None => whole_numbers > score(&rows),
    };
    match (is_one_column, score(&rows)) {
        (true, _) => (NO_DELIMITER, lines),
        // No cell is a number, so the header alone can tell.
        (false, 0) => {
            let tried =
                DELIMITERS.into_iter().rev().map(|delimiter| (delimiter, sample(text, delimiter)));
            let widest = tried.max_by_key(|(_, rows)| rows.first().map(Row::extent));
            widest.expect("there are delimiters")
        }
        (false, _) => (delimiter, rows),
    }
}

impl Layout {
    /// An error is the end of a sentence that begins with the file's name.
    pub(super) fn find(text: &str) -> Result<Self, String> {
        let (delimiter, rows) = find_delimiter(text);
        let (header, first) = find_header(&rows);
        let Some(top) = rows.get(first) else {
            return Err(match rows.iter().find(|row| row.has_open_quote) {
                Some(row) => format!("has a `\"` in row {} that is never closed", row.line),
                None if rows.is_empty() => "is empty".into(),
                None => "has no rows of numbers".into(),
            });
        };
        let width = header.map_or(top.extent(), |header| header.cells.len());
        if width > limits::CSV_COLUMNS {
            return Err(format!(
                "has more than the limit of {} columns",
                grouped(limits::CSV_COLUMNS as u64)
            ));
        }
        let name = |column: usize| match header.map_or("", |header| header.cell(column)) {
            "" => (column + 1).to_string(),
            name => name.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        let is_numeric =
            |column: &usize| rows[first..].iter().any(|row| is_number(row.cell(*column)));
        Ok(Self {
            delimiter,
            has_header: header.is_some(),
            headers: (0..width).map(name).collect(),
            numeric: (0..width).filter(is_numeric).collect(),
            first_line: top.line,
        })
    }
}
