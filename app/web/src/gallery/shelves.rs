//! What the gallery says of each example and preset, from `entries.txt`.

use rollick_core::{Experiment, gallery};

/// The file has a heading for each shelf, and under it a line for each entry: its id, what happens in it
/// and what it teaches.
const ENTRIES: &str = include_str!("entries.txt");

pub(super) struct Entry {
    pub(super) id: &'static str,
    pub(super) line: String,
    pub(super) teaches: Option<&'static str>,
    pub(super) experiment: Experiment,
}

/// Each shelf with its heading. Whatever the file leaves out goes on the last, with its own summary.
pub(super) fn shelves() -> Vec<(&'static str, Vec<Entry>)> {
    let mut all = Vec::from_iter(gallery::examples().chain(gallery::presets()));
    let mut entry = |row: &'static str| {
        let [id, line, teaches] = Vec::from_iter(row.split(" | "))[..] else { return None };
        let (_, experiment) = all.remove(all.iter().position(|(known, _)| *known == id)?);
        Some(Entry { id, line: line.into(), teaches: Some(teaches), experiment })
    };
    let shelf = |text: &'static str| {
        let mut rows = text.lines();
        Some((rows.next()?, Vec::from_iter(rows.filter_map(&mut entry))))
    };
    let mut shelves = Vec::from_iter(ENTRIES.split("# ").filter_map(shelf));
    let plain = |(id, experiment): (_, Experiment)| Entry {
        id,
        line: experiment.summary(),
        teaches: None,
        experiment,
    };
    shelves.last_mut().expect("there are shelves").1.extend(all.into_iter().map(plain));
    shelves
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn every_entry_says_what_it_teaches_and_no_line_is_left_over() {
        let entries = Vec::from_iter(shelves().into_iter().flat_map(|(_, entries)| entries));
        for Entry { id, teaches, .. } in &entries {
            assert!(teaches.is_some(), "`entries.txt` lacks {id}");
        }
        assert_eq!(entries.len(), ENTRIES.lines().filter(|row| row.contains('|')).count());
    }
}
