//! The metrics as CSV, with a row for each run at each update and evaluation.

use std::error::Error;
use std::ops::Range;

use csv::StringRecord;
use indexmap::IndexSet;

use crate::log::{Entry, LOSSES, Phase, Row};
use crate::metrics::{Measures, Prices, Totals};

const FIRST_COLUMNS: [&str; 8] =
    ["phase", "seed", "update", "steps", "seconds", "score", "episodic_return", "length"];
/// With these before it, a term's name is never taken for a formula or for another column.
const TERM: &str = "term:";
const WEIGHT: &str = "weight:";
const COST: &str = "cost:";
const MEASURE: &str = "measure:";

pub fn metrics_csv(entries: &[Entry], first_seed: u32) -> Vec<u8> {
    variants_csv(&[], &[(Vec::new(), first_seed, entries)])
}

/// Of several parts, each with its cells of the `further` columns, and its first seed.
pub fn variants_csv(further: &[String], parts: &[(Vec<String>, u32, &[Entry])]) -> Vec<u8> {
    let entries = || parts.iter().flat_map(|(.., entries)| *entries);
    let terms: IndexSet<_> = entries().flat_map(|entry| entry.prices.keys()).collect();
    let term_columns =
        terms.iter().flat_map(|name| [format!("{TERM}{name}"), format!("{WEIGHT}{name}")]);
    let rows = || entries().flat_map(|entry| &entry.rows);
    let cost_names: IndexSet<_> =
        rows().flat_map(|row| &row.episodes).flat_map(|means| means.costs.keys()).collect();
    let measure_names: IndexSet<_> = rows().flat_map(|row| row.measures.keys()).collect();
    let header = (FIRST_COLUMNS.iter().chain(&LOSSES).map(|name| name.to_string()))
        .chain(term_columns)
        .chain(cost_names.iter().map(|name| format!("{COST}{name}")))
        .chain(measure_names.iter().map(|name| format!("{MEASURE}{name}")))
        .chain(further.iter().cloned());

    let mut table = csv::Writer::from_writer(Vec::new());
    let mut write = |cells: Vec<String>| table.write_record(cells).expect("rows are of one length");
    write(header.collect());
    for (variant, first_seed, entry) in parts.iter().flat_map(|(variant, seed, entries)| {
        entries.iter().map(move |entry| (variant, seed, entry))
    }) {
        let weights = entry.weights();
        for Row { run, steps, episodes, losses, measures } in &entry.rows {
            let episodes = episodes.as_ref();
            let mut cells = vec![
                entry.phase.name().into(),
                (first_seed + run).to_string(),
                entry.at.updates.to_string(),
                steps.to_string(),
                format!("{:.3}", entry.at.seconds),
                cell(episodes.map(|means| means.score)),
                cell(episodes.map(|means| means.episodic_return(&weights) as f32)),
                cell(episodes.map(|means| means.length)),
            ];
            cells.extend(losses.map(cell));
            for index in terms.iter().map(|name| entry.prices.get_index_of(*name)) {
                cells.push(cell(index.zip(episodes).map(|(index, means)| means.terms[index])));
                cells.push(cell(index.map(|index| weights[index])));
            }
            let cost = |name: &&String| cell(episodes.and_then(|means| means.costs.get(*name)));
            cells.extend(cost_names.iter().map(cost));
            cells.extend(measure_names.iter().map(|name| cell(measures.get(*name))));
            cells.extend(variant.iter().cloned());
            write(cells);
        }
    }
    table.into_inner().expect("memory can be written to")
}

fn cell(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

type Read<T> = Result<T, Box<dyn Error>>;

pub(super) fn read(bytes: &[u8], seeds: Range<u32>) -> Read<Vec<Entry>> {
    let mut table = csv::Reader::from_reader(bytes);
    let header = table.headers()?.clone();
    let column = |name: &str| {
        let found = header.iter().position(|found| found == name);
        found.ok_or_else(|| format!("it has no column `{name}`"))
    };
    let term = |name: &str| {
        let [sum, weight] = [TERM, WEIGHT].map(|prefix| column(&format!("{prefix}{name}")));
        Ok((name.to_string(), sum?, weight?))
    };
    let term_names = header.iter().filter_map(|name| name.strip_prefix(TERM));
    let named = |prefix: &str| {
        let columns = header.iter().enumerate();
        columns.filter_map(|(at, name)| Some((name.strip_prefix(prefix)?.into(), at))).collect()
    };
    let columns = Columns {
        first: all(FIRST_COLUMNS.map(column))?,
        losses: all(LOSSES.map(column))?,
        terms: term_names.map(term).collect::<Read<_>>()?,
        costs: named(COST),
        measures: named(MEASURE),
    };

    let mut entries: Vec<Entry> = Vec::new();
    for record in table.records() {
        let entry = columns.entry(&record?, &seeds)?;
        match entries.last_mut() {
            Some(last)
                if (last.phase, last.at.updates) == (entry.phase, entry.at.updates)
                    && last.prices.iter().eq(&entry.prices) =>
            {
                last.rows.extend(entry.rows)
            }
            _ => entries.push(entry),
        }
    }
    entries.iter_mut().for_each(|entry| entry.merge(Vec::new()));
    Ok(entries)
}

fn all<T: Copy + Default, E, const N: usize>(results: [Result<T, E>; N]) -> Result<[T; N], E> {
    let mut values = [T::default(); N];
    for (value, result) in values.iter_mut().zip(results) {
        *value = result?;
    }
    Ok(values)
}

/// Where each thing stands in a row.
struct Columns {
    first: [usize; FIRST_COLUMNS.len()],
    losses: [usize; LOSSES.len()],
    /// A name, its sum and its weight.
    terms: Vec<(String, usize, usize)>,
    costs: Vec<(String, usize)>,
    measures: Vec<(String, usize)>,
}

impl Columns {
    /// With the one row.
    fn entry(&self, record: &StringRecord, seeds: &Range<u32>) -> Read<Entry> {
        let [phase, seed, updates, steps, seconds, score, _, length] =
            self.first.map(|at| &record[at]);
        let phase = Phase::ALL.into_iter().find(|known| known.name() == phase);
        let phase = phase.ok_or("a phase is unknown")?;
        let seed = Some(seed.parse()?).filter(|seed| seeds.contains(seed));
        let run = seed.ok_or("a seed is unknown")? - seeds.start;

        let paid = || self.terms.iter().filter(|(.., weight)| !record[*weight].is_empty());
        let prices = paid().map(|(name, _, weight)| Ok((name.clone(), record[*weight].parse()?)));
        let sums = paid().map(|(_, sum, _)| record[*sum].parse()).collect::<Result<_, _>>();
        let number = |at: usize| (!record[at].is_empty()).then(|| record[at].parse());
        let named = |columns: &[(String, usize)]| -> Read<Measures> {
            let filled = columns.iter().filter_map(|(name, at)| Some((name, number(*at)?)));
            filled.map(|(name, number)| Ok((name.clone(), number?))).collect()
        };
        let episodes = match score {
            "" => None,
            _ => Some(Totals {
                score: score.parse()?,
                length: length.parse()?,
                terms: sums?,
                costs: named(&self.costs)?,
            }),
        };
        let losses = all(self.losses.map(|at| number(at).transpose()))?;
        let measures = named(&self.measures)?;
        let rows = vec![Row { run, steps: steps.parse()?, episodes, losses, measures }];
        let prices = prices.collect::<Read<Prices>>()?;
        Ok(Entry::new(phase, updates.parse()?, seconds.parse()?, prices, rows))
    }
}
