//! Goes through the rows of a file that is too large to hold, a block at a time.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::cell::Cell;
use super::layout::{Row, Rows};
use super::{Decimal, Marks, Spreadsheet};
use crate::{Error, Result};

const BLOCK_BYTES: u64 = 1 << 20;
/// A spreadsheet writes a condition in its own language.
const TRUE: [&str; 8] = ["true", "t", "yes", "y", "wahr", "vrai", "verdadero", "vero"];
const FALSE: [&str; 7] = ["false", "f", "no", "n", "falsch", "faux", "falso"];

/// Reads as much of a file as tells its layout.
pub fn head_of(file: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(BLOCK_BYTES).read_to_end(&mut head).map(|_| head)
}

/// One row of values.
pub struct Line<'a> {
    sheet: &'a Spreadsheet<'a>,
    row: &'a Row,
    mark: Decimal,
    marks: &'a mut Marks,
}

impl Line<'_> {
    /// It counts from 1.
    pub fn row(&self) -> usize {
        self.row.line
    }

    pub fn text(&self, column: usize) -> Result<&str> {
        let text = Some(self.row.cell(column)).filter(|text| !text.is_empty());
        text.ok_or_else(|| self.sheet.gap(self.row(), column))
    }

    pub fn number(&mut self, column: usize) -> Result<f32> {
        let (row, text) = (self.row, self.row.cell(column));
        let cell = Cell::read(text).ok_or_else(|| self.sheet.not_a_number(row, column, text))?;
        self.marks.note(&cell, || (row.line, column, text.into()));
        cell.value(self.mark).ok_or_else(|| {
            self.fault(column, &format!("is no number with a decimal {}", self.mark.name()))
                .with_help("write all the numbers in one way")
        })
    }

    /// It is for a column that the file may do without, so a gap is no error.
    pub fn number_if_any(&mut self, column: usize) -> Option<f32> {
        let (row, text) = (self.row, self.row.cell(column));
        let cell = Cell::read(text)?;
        self.marks.note(&cell, || (row.line, column, text.into()));
        cell.value(self.mark)
    }

    pub fn flag(&self, column: usize) -> Result<bool> {
        let text = self.text(column)?;
        let is_among = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
        match Cell::read(text).and_then(|cell| cell.value(self.mark)) {
            Some(0.0) => Ok(false),
            Some(1.0) => Ok(true),
            None if is_among(&FALSE) => Ok(false),
            None if is_among(&TRUE) => Ok(true),
            _ => Err(self.fault(column, "is neither true nor false").with_help("write 1 or 0")),
        }
    }

    /// `cause` ends a sentence about the cell.
    pub fn fault(&self, column: usize, cause: &str) -> Error {
        self.sheet.fault(self.row(), column, self.row.cell(column), cause)
    }
}

impl Spreadsheet<'_> {
    /// The cells of the first rows of values, to show what a file holds.
    pub fn first_rows(&self, count: usize) -> Vec<Vec<String>> {
        let mut rows = Rows::of(&self.text, &self.layout);
        let cells = |row: &Row| (0..self.width()).map(|column| row.cell(column).into()).collect();
        std::iter::from_fn(|| rows.next().map(cells)).take(count).collect()
    }

    /// Visits each row of `file`, whose head this was read from. `columns` hold numbers, `optional` ones may, and
    /// `decimal` comes with the name of the setting that gives it.
    pub fn each_line(
        &self,
        file: impl Read,
        [columns, optional]: [&[usize]; 2],
        (decimal, setting): (Decimal, &str),
        mut visit: impl FnMut(&mut Line) -> Result<()>,
    ) -> Result<()> {
        let mark = if decimal == Decimal::Auto {
            self.likely_mark(&[columns, optional].concat())
        } else {
            decimal
        };
        let mut decoding = DecodeReaderBytesBuilder::new();
        let mut file = decoding.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(file);
        let (mut block, mut marks, mut first_gap) = (Vec::new(), Marks::default(), None);
        let (mut line, mut is_last) = (1, false);
        while !is_last {
            let read = (&mut file).take(BLOCK_BYTES).read_to_end(&mut block);
            let unreadable = |error| Error::new(format!("cannot read `{}`: {error}", self.name));
            is_last = read.map_err(unreadable)? == 0;
            let Some(end) = is_last.then_some(block.len()).or_else(|| end_of_rows(&block)) else {
                self.check_row_size(line, block.len())?;
                continue;
            };
            let text = str::from_utf8(&block[..end]).expect("the decoder gives UTF-8");
            let mut rows = Rows::from_line(text, &self.layout, line);
            while let Some(row) = rows.next() {
                if self.has_values(row, columns, &mut first_gap)? {
                    visit(&mut Line { sheet: self, row, mark, marks: &mut marks })?;
                }
            }
            line = rows.line();
            block.drain(..end);
        }
        if decimal == Decimal::Auto { self.decimal(marks, setting).map(drop) } else { Ok(()) }
    }

    fn check_row_size(&self, line: usize, bytes: usize) -> Result<()> {
        match bytes as u64 > 2 * BLOCK_BYTES {
            true => Err(Error::new(format!("row {line} of `{}` is over 2 MB long", self.name))),
            false => Ok(()),
        }
    }

    /// The first number of the head that can be read in only one way tells.
    fn likely_mark(&self, columns: &[usize]) -> Decimal {
        let mut rows = Rows::of(&self.text, &self.layout);
        while let Some(row) = rows.next() {
            for cell in columns.iter().filter_map(|column| Cell::read(row.cell(*column))) {
                match (cell.value(Decimal::Point), cell.value(Decimal::Comma)) {
                    (None, _) => return Decimal::Comma,
                    (_, None) => return Decimal::Point,
                    _ => {}
                }
            }
        }
        Decimal::Point
    }
}

/// Finds the end of a block's last whole row. Quotes may hold a line's end, unless they are never closed.
fn end_of_rows(block: &[u8]) -> Option<usize> {
    let mut is_quoted = block.iter().filter(|byte| **byte == b'"').count() % 2 == 1;
    let mut last = None;
    for (at, byte) in block.iter().enumerate().rev() {
        is_quoted ^= *byte == b'"';
        // A carriage return at the very end may have its line feed in the next block.
        if *byte == b'\n' || *byte == b'\r' && block.get(at + 1).is_some_and(|next| *next != b'\n')
        {
            if !is_quoted {
                return Some(at + 1);
            }
            last = last.or(Some(at + 1));
        }
    }
    last
}
