//! Run files, whole and damaged.

use std::io::{Cursor, Read};

use fastrand::Rng;
use rollick_core::experiment::Edit;
use rollick_core::log::{Entry, Phase, Row};
use rollick_core::metrics::Totals;
use rollick_core::run_file::{RunFile, metrics_csv, zip};
use rollick_core::{Experiment, Table, Value};

use crate::fuzz::mutated;
use crate::{EXAMPLE, assert_says, read};

pub(crate) const FORMAT_1: &[u8] = include_bytes!("../released/format-1.rollick");

/// Later versions may add settings, but must keep each of these.
pub(crate) fn assert_is_format_1(experiment: &Experiment) {
    fn assert_holds(found: &Value, wanted: &Value) {
        match wanted {
            Value::Table(table) => {
                table.iter().for_each(|(key, wanted)| assert_holds(&found[key], wanted))
            }
            _ => assert_eq!(found, wanted),
        }
    }
    let table = |text: &str| Value::Table(text.parse().unwrap());
    assert_holds(&table(&experiment.to_toml()), &table(include_str!("../released/format-1.toml")));
}

pub(crate) fn assert_same(a: &RunFile, b: &RunFile) {
    assert_eq!((&a.experiment, &a.metrics), (&b.experiment, &b.metrics));
    assert_eq!((&a.weights, &a.state), (&b.weights, &b.state));
    assert_eq!(format!("{:?}", a.manifest), format!("{:?}", b.manifest));
}

/// The released file, with one part changed.
fn with_part(name: &str, change: impl FnOnce(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let (mut archive, mut change) =
        (zip::ZipArchive::new(Cursor::new(FORMAT_1)).unwrap(), Some(change));
    let names = [
        "manifest.toml",
        "experiment.toml",
        "metrics.csv",
        "weights.safetensors",
        "state.safetensors",
    ];
    zip(&names.map(|part| {
        let mut bytes = Vec::new();
        archive.by_name(part).unwrap().read_to_end(&mut bytes).unwrap();
        (part, if part == name { change.take().unwrap()(bytes) } else { bytes })
    }))
}

fn with_text(name: &str, change: impl FnOnce(&str) -> String) -> Vec<u8> {
    with_part(name, |bytes| change(str::from_utf8(&bytes).unwrap()).into())
}

#[test]
fn a_run_file_of_format_1_opens_whole() {
    let file = RunFile::read(FORMAT_1).unwrap();
    assert_is_format_1(&file.experiment);
    assert_eq!((file.steps(), file.manifest.edits_made, file.manifest.runs.len()), (768, 1, 2));
    let count = |phase| file.metrics.iter().filter(|entry| entry.phase == phase).count();
    assert_eq!(Phase::ALL.map(count), [6, 4]);
    assert!(file.manifest.runs.iter().all(|run| run.account.evaluation.is_some()));
    assert!(file.weights.get("actor.linear0.weight", &[2, 8, 5]).is_ok());
}

#[test]
fn any_experiment_and_metrics_read_back_the_same() {
    let (released, mut rng) = (RunFile::read(FORMAT_1).unwrap(), Rng::with_seed(1));
    let experiments: Vec<_> =
        (0..600).filter_map(|_| read(&mutated(&mut rng, EXAMPLE), &["seeds=2"]).ok()).collect();
    assert!(experiments.len() > 20);
    for experiment in experiments {
        let mut number = || f32::from_bits(rng.u32(..) & 0xbfff_ffff);
        let mut entry = |(updates, phase): (u32, Phase)| {
            let prices = experiment.prices();
            let mut row = |run: u32| Row {
                measures: (run == 0).then(|| ("difficulty".into(), 0.3)).into_iter().collect(),
                run,
                steps: (10 * updates + run).into(),
                episodes: (updates != 1).then(|| Totals {
                    score: number(),
                    length: number(),
                    terms: prices.iter().map(|_| number()).collect(),
                    costs: (run == 1).then(|| ("hazard".into(), number())).into_iter().collect(),
                }),
                losses: [true, false, true, run == 0, false, false]
                    .map(|is_kept| (is_kept && phase == Phase::Training).then(&mut number)),
            };
            let rows = vec![row(0), row(1)];
            Entry::new(phase, updates, 0.125, prices, rows)
        };
        let metrics = [(1, Phase::Training), (2, Phase::Training), (2, Phase::Evaluation)]
            .map(&mut entry)
            .into();
        let mut file = RunFile { experiment, metrics, ..released.clone() };
        file.manifest.edits_made = 0;
        assert_same(&RunFile::read(&file.to_bytes()).unwrap(), &file);
    }
}

#[test]
fn a_loss_that_the_learner_lacks_is_an_empty_cell_and_a_cost_has_a_column() {
    let mut file = RunFile::read(FORMAT_1).unwrap();
    file.metrics.retain(|entry| entry.phase == Phase::Training);
    let row = &mut file.metrics[0].rows[0];
    let (terms, costs) = (vec![0.0; file.experiment.reward.len()], [("hazard".into(), 2.5)].into());
    row.episodes = Some(Totals { terms, costs, ..Totals::default() });
    row.losses = [None, Some(0.25), None, None, None, None];

    let text = metrics_csv(&file.metrics, file.experiment.seed);
    let mut table = csv::Reader::from_reader(&*text);
    let (header, first) =
        (table.headers().unwrap().clone(), table.records().next().unwrap().unwrap());
    let cell = |name| &first[header.iter().position(|found| found == name).expect(name)];
    assert_eq!(["policy_loss", "value_loss", "cost:hazard"].map(cell), ["", "0.25", "2.5"]);
    assert_same(&RunFile::read(&file.to_bytes()).unwrap(), &file);
}

#[test]
fn a_file_cut_anywhere_says_so() {
    for end in (0..FORMAT_1.len()).step_by(7) {
        assert_says(&RunFile::read(&FORMAT_1[..end]).unwrap_err(), &["cut short"]);
    }
}

#[test]
fn a_flipped_bit_is_noticed_or_harmless_with_no_large_allocation() {
    let (whole, mut rng) = (RunFile::read(FORMAT_1).unwrap(), Rng::with_seed(2));
    // The archive's directory, at its end, holds the sizes and offsets.
    let directory = FORMAT_1.len() - 340..FORMAT_1.len();
    let places: Vec<_> = directory.chain((0..300).map(|_| rng.usize(..FORMAT_1.len()))).collect();
    let memory = allocation_counter::measure(|| {
        for at in places {
            let mut bytes = FORMAT_1.to_vec();
            bytes[at] ^= 1 << rng.u8(..8);
            match RunFile::read(&bytes) {
                Ok(file) => assert_same(&file, &whole),
                Err(error) => assert_says(&error, &["run file"]),
            }
        }
    });
    assert!(memory.bytes_max < 4 << 20, "{memory:?}");
}

#[test]
fn a_part_that_was_edited_by_hand_never_panics() {
    let mut rng = Rng::with_seed(3);
    for part in ["manifest.toml", "metrics.csv"] {
        let refused = (0..150)
            .filter(|_| RunFile::read(&with_text(part, |text| mutated(&mut rng, text))).is_err());
        assert!((30..150).contains(&refused.count()));
    }
}

#[test]
fn a_part_that_unpacks_without_bound_is_refused() {
    let bomb = with_part("metrics.csv", |_| vec![b'\n'; 12 << 20]);
    assert_says(&RunFile::read(&bomb).unwrap_err(), &["metrics.csv", "unpacks to far more"]);
}

#[test]
fn a_file_from_a_newer_version_says_so() {
    let newer = with_text("manifest.toml", |_| "format = 2\nsomething = 'new'".into());
    assert_says(&RunFile::read(&newer).unwrap_err(), &["newer version"]);
}

#[test]
fn a_name_like_a_formula_starts_no_cell() {
    let file = RunFile::read(FORMAT_1).unwrap();
    let table = metrics_csv(&file.metrics, file.experiment.seed);
    let header = csv::Reader::from_reader(&*table).headers().unwrap().clone();
    assert!(header.iter().any(|cell| cell == "term:=1+1"));
    assert!(header.iter().all(|cell| cell.starts_with(char::is_alphabetic)));
}

#[test]
fn an_experiment_that_grows_as_it_is_filled_in_reads_back_from_all_that_is_written() {
    // A tab takes one byte as it is typed, and two as Rollick writes it.
    let edit = format!("[[edit]]\nupdate = 1\nset.score.expr = 'x{}'\n", "\t".repeat(1990));
    let text = format!("env = 'cartpole'\nseeds = 2\nseed = 7\n{}", edit.repeat(300));
    let experiment = read(&text, &[]).unwrap();
    let filled = experiment.to_file().unwrap();
    assert!(text.len() < 1 << 20 && filled.len() > 1 << 20);
    assert_eq!(read(&filled, &[]).unwrap(), experiment);
    let file = RunFile { experiment, ..RunFile::read(FORMAT_1).unwrap() };
    assert_same(&RunFile::read(&file.to_bytes()).unwrap(), &file);
}

#[test]
fn a_run_file_opens_after_edits_have_outgrown_an_experiment_file() {
    let mut file = RunFile::read(FORMAT_1).unwrap();
    let keys = ["score.expr", "reward.alive.expr", "reward.upright.potential"];
    let long = Value::from(format!("x{}", "\t".repeat(1990)));
    let set = Table::from_iter(keys.map(|key| (key.into(), long.clone())));
    file.experiment.edit = (0..360).map(|update| Edit { update, set: set.clone() }).collect();
    assert_says(&file.experiment.to_file().unwrap_err(), &["4 MB", "fewer edits"]);
    assert_eq!(RunFile::read(&file.to_bytes()).unwrap().experiment, file.experiment);
}

#[test]
fn a_part_that_shrinks_further_than_the_reader_allows_still_reads_back() {
    let mut file = RunFile::read(FORMAT_1).unwrap();
    file.manifest.adapter.driver = "a".repeat(9 << 20);
    assert_eq!(RunFile::read(&file.to_bytes()).unwrap().manifest.adapter, file.manifest.adapter);
}
