//! A map of cells, which users type or paint.

use indexmap::IndexMap;
use serde::Deserialize;

use super::check;
use crate::scene::Role;
use crate::{Error, Result, limits};

/// The kinds of cell that an environment's maps are made of.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    pub default: String,
    /// The first is what a fresh cell is.
    pub cells: IndexMap<String, Cell>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cell {
    pub doc: String,
    /// Any of them stands for it, in either letter case. The first is the usual one.
    symbols: String,
    pub role: Role,
    /// A map has exactly one.
    #[serde(default)]
    pub unique: bool,
}

impl Cell {
    pub fn symbol(&self) -> char {
        self.symbols.chars().next().expect("symbols are checked")
    }

    fn answers_to(&self, typed: char) -> bool {
        self.symbols.chars().any(|symbol| symbol.eq_ignore_ascii_case(&typed))
    }
}

/// Each cell's place among the kinds. The top row is first, and all rows are of one length.
pub type Map = Vec<Vec<usize>>;

impl Grid {
    pub(super) fn check(&self) -> Result<()> {
        if !(1..=limits::CELL_KINDS).contains(&self.cells.len()) {
            let message = format!("a grid needs 1 to {} kinds of cell", limits::CELL_KINDS);
            return Err(Error::new(message).at(["grid", "cells"]));
        }
        for (index, (name, cell)) in self.cells.iter().enumerate() {
            check::name(&["grid", "cells", name])?;
            let is_own =
                |symbol: char| symbol.is_ascii_graphic() && self.kind_of(symbol) == Some(index);
            if cell.symbols.is_empty() || !cell.symbols.chars().all(is_own) {
                let error = Error::new("a cell needs ASCII symbols that no other cell has");
                return Err(error.at(["grid", "cells", name, "symbols"]));
            }
        }
        self.read(&self.default).map(drop).map_err(|error| error.at(["grid", "default"]))
    }

    fn kind_of(&self, symbol: char) -> Option<usize> {
        self.cells.values().position(|cell| cell.answers_to(symbol))
    }

    /// Indentation and blank lines do not count, nor a space after every symbol.
    pub fn read(&self, text: &str) -> Result<Map> {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let map: Map =
            (1..).zip(lines).map(|(row, line)| self.read_row(row, line)).collect::<Result<_>>()?;
        let (width, most) = (map.first().map_or(0, Vec::len), limits::GRID_SIDE);
        if let Some(row) = map.iter().position(|row| row.len() != width) {
            let (row, found) = (row + 1, map[row].len());
            return Err(Error::new(format!(
                "row {row} of the map has {found} cells, and row 1 has {width}"
            )));
        }
        if width == 0 || width > most || map.len() > most {
            return Err(Error::new(format!("a map needs 1 to {most} rows and columns")));
        }
        for (kind, (name, cell)) in self.cells.iter().enumerate() {
            let count = map.iter().flatten().filter(|found| **found == kind).count();
            if cell.unique && count != 1 {
                let symbol = cell.symbol();
                return Err(Error::new(format!(
                    "a map needs one {name} (`{symbol}`), not {count}"
                )));
            }
        }
        Ok(map)
    }

    fn read_row(&self, row: usize, line: &str) -> Result<Vec<usize>> {
        let is_spaced = line.chars().skip(1).step_by(2).all(char::is_whitespace);
        let kind = |symbol: char| {
            self.kind_of(symbol).ok_or_else(|| {
                let legend =
                    self.cells.iter().map(|(name, cell)| format!("`{}` {name}", cell.symbol()));
                Error::new(format!(
                    "`{}` in row {row} of the map is no kind of cell",
                    symbol.escape_debug()
                ))
                .with_help(format!("there are: {}", legend.collect::<Vec<_>>().join(", ")))
            })
        };
        line.chars().step_by(1 + usize::from(is_spaced)).map(kind).collect()
    }

    pub fn write(&self, map: &Map) -> String {
        let symbol = |kind: &usize| self.cells[*kind].symbol();
        map.iter().flat_map(|row| row.iter().map(symbol).chain(['\n'])).collect()
    }
}
