//! Tables: how they are declared, named and read, and how their rows travel.

use rollick_core::environment::Source;
use rollick_core::experiment::Effect;
use rollick_core::experiment::tables::TableData;
use rollick_core::message::Command;
use rollick_core::run_file::{RunFile, Shard, SweepFile};
use rollick_core::spreadsheet::Spreadsheet;
use rollick_core::{Experiment, Plan, Result, limits, link, wire};

use crate::run_files::FORMAT_1;
use crate::{accepted, assert_says, cartpole, refused, underlined};

const INVENTORY: &str = "[env]\nid = 'inventory'\ntables.demand = 'sales.csv'\n";
const WEATHER: &str = "[tables.weather]\ndoc = ''\ndefault = [[1, 2], [3, 4]]
    columns = { sun = { doc = '', range = [0, 9] }, wind_speed = { doc = '' } }";

/// Every file that it names has this text.
fn filled(mut experiment: Experiment, csv: &str) -> Result<Experiment> {
    let sheet = Spreadsheet::read("sales.csv", csv.as_bytes())?;
    experiment.table_data =
        TableData::read(&experiment.unread(), &experiment.environment(), &sheet)?;
    Ok(experiment)
}

fn values(experiment: &Experiment, table: &str) -> Vec<f32> {
    let plan = Plan::new(experiment.clone()).unwrap();
    plan.check_tables().unwrap();
    plan.table_values(table).into()
}

fn own(addition: &str) -> Source {
    let source = Source::template();
    Source { toml: format!("{}\n{addition}", source.toml), ..source }
}

#[test]
fn a_files_name_is_short_for_its_settings_and_keeps_the_others() {
    let filling = |sets: &[&str]| accepted(INVENTORY, sets).env.tables["demand"].clone();
    let both = filling(&["env.tables.demand.hold_out=0.25", "env.tables.demand=2024.csv"]);
    assert_eq!((&*both.file, both.hold_out), ("2024.csv", 0.25));
    assert_eq!(filling(&["env.tables.demand.columns=Sold, net"]).columns, ["Sold, net"]);
    assert_eq!(filling(&["env.tables.demand.columns=[Sold]"]).columns, ["Sold"]);
    assert_eq!(filling(&["env.tables.demand=false"]).file, "");
    assert_eq!([both.split(10), both.split(2)], [[0..7, 7..10], [0..1, 1..2]]);
    assert_eq!(filling(&[]).split(10), [0..10, 0..10]);
    assert!(!accepted("env = 'cartpole'", &[]).to_toml().contains("tables"));

    assert_says(&refused(INVENTORY, &["env.tables.demnd=a.csv"]), &["did you mean `demand`?"]);
    assert_says(&refused(INVENTORY, &["env.tables.demand.columns=[1, 2]"]), &["1 column, not 2"]);
    assert_says(&refused(&cartpole("env.tables.a = 'a.csv'"), &[]), &["has no tables"]);
    let edit = "[[edit]]\nupdate = 1\nset.env.tables.demand.hold_out = 0.5";
    assert_says(&refused(&format!("{INVENTORY}{edit}"), &[]), &["cannot change mid-run"]);
}

#[test]
fn a_wrong_declaration_is_shown_in_env_toml() {
    for (addition, blamed, phrase) in [
        (WEATHER.replace("[3, 4]", "[3]"), "[[1, 2], [3]]", "a number for each column"),
        (WEATHER.replace("[3, 4]", "[10, 4]"), "[[1, 2], [10, 4]]", "within"),
        (WEATHER.replace("sun", "'a = 1;'"), "'a = 1;'", "lower-case letters"),
        (
            format!("{WEATHER}\n[tables.b]\ndoc = ''\ncolumns.sun = {{ doc = '' }}"),
            "sun",
            "another table's",
        ),
    ] {
        let error = Experiment::of_source(&own(&addition)).unwrap_err();
        assert_eq!(underlined(&error), blamed, "{error}");
        assert_says(&error, &["env.toml", phrase]);
    }
}

#[test]
fn columns_are_found_by_name_and_by_order_only_where_that_is_clear() {
    let preset = Experiment::of_source(&own(WEATHER)).unwrap();
    assert_eq!(values(&preset, "weather"), [1.0, 2.0, 3.0, 4.0]);
    let named = preset.with("env.tables.weather", "sales.csv").unwrap();
    let picked = named.with("env.tables.weather.columns", vec!["b", "1"]).unwrap();
    for (experiment, csv) in
        [(&named, "Wind speed,day,Sun\n6,1,5"), (&named, "Mon,5,6"), (&picked, "a,b\n6,5")]
    {
        assert_eq!(
            values(&filled(experiment.clone(), csv).unwrap(), "weather"),
            [5.0, 6.0],
            "{csv}"
        );
    }
    let inventory = accepted(INVENTORY, &[]);
    assert_eq!(values(&filled(inventory.clone(), "Date,Sold\n1 May,5").unwrap(), "demand"), [5.0]);
    for (experiment, csv, phrase) in [
        (&named, "a,b\n6,5", "set `env.tables.weather.columns`"),
        (&named, "sun\n5", "1 column of numbers"),
        (&named, "sun,wind_speed\n5,1\n10,1", "row 3 of `sales.csv`, column `sun`, is outside"),
        (&inventory, "week,note\n1,a\n2,b", "no column `demand`"),
    ] {
        assert_says(&filled(experiment.clone(), csv).unwrap_err(), &[phrase]);
    }
}

#[test]
fn rows_that_are_missing_or_unfit_are_refused_and_other_rows_restart_a_run() {
    let plan = |experiment: Experiment| Plan::new(experiment).unwrap();
    let unread = accepted(INVENTORY, &["env.tables.demand.hold_out=0.5"]);
    assert_says(
        &plan(unread.clone()).check_tables().unwrap_err(),
        &["`sales.csv`", "not been read"],
    );
    let [one, two] = ["5", "5\n6"].map(|csv| plan(filled(unread.clone(), csv).unwrap()));
    assert_says(&one.check_tables().unwrap_err(), &["one row"]);
    assert_eq!((one.change_to(&two).0, two.change_to(&two).0), (Effect::Restart, Effect::Nothing));
}

#[test]
fn a_new_source_keeps_the_rows_that_still_fit() {
    let named = Experiment::of_source(&own(WEATHER)).unwrap().with("env.tables.weather", "w.csv");
    let before = filled(named.unwrap(), "5,6\n7,8").unwrap();
    let after = |addition: &str| before.with_source(&own(addition)).unwrap();
    assert_eq!(values(&after(&format!("{WEATHER}\n# Edited.")), "weather"), [5.0, 6.0, 7.0, 8.0]);
    assert!(after("[tables.weather]\ndoc = ''\ncolumns.sun.doc = ''").lacks_rows());
    assert!(after("").env.tables.is_empty());
}

#[test]
fn a_link_carries_a_small_table_to_the_bit_and_asks_for_a_large_one() {
    let rows =
        |count: usize| String::from_iter((0..count).map(|row| format!("{}\n", row as f32 / 7.0)));
    let shared = |experiment: &Experiment| link::read(&link::fragment(experiment), &[]).unwrap();
    let small = filled(accepted(INVENTORY, &[]), &rows(limits::LINKED_VALUES)).unwrap();
    assert_eq!(shared(&small), small);
    let large = filled(accepted(INVENTORY, &[]), &rows(limits::LINKED_VALUES + 1)).unwrap();
    assert_eq!(shared(&large).unread(), large.origins());

    let files = "sweep.env.tables.demand=['/home/ann/a/s.csv', '../b/s.csv']";
    let swept = shared(&filled(accepted("env = 'inventory'", &[files]), "5").unwrap());
    assert_eq!(Vec::from_iter(swept.origins().iter().map(|it| &*it.file)), ["s.csv", "2/s.csv"]);
    assert!(swept.unread().is_empty());
    assert_says(&refused(&format!("rows = [1]\n{INVENTORY}"), &[]), &["not as a link writes it"]);
}

#[test]
fn run_files_and_messages_keep_the_rows_of_every_variant() {
    let plain = filled(accepted(INVENTORY, &["seeds=2"]), "0.1\n6").unwrap();
    let Ok(Command::Load(arrived)) =
        wire::decode(&wire::encode(&Command::Load(plain.clone().into())))
    else {
        panic!("no load")
    };
    assert_eq!(*arrived, plain);

    let mut file = RunFile::read(FORMAT_1).unwrap();
    (file.experiment, file.manifest.edits_made) =
        (plain.with("seed", file.experiment.seed).unwrap(), 0);
    assert_eq!(RunFile::read(&file.to_bytes()).unwrap().experiment, file.experiment);

    let swept = accepted(INVENTORY, &["sweep.env.tables.demand.columns=['a', 'b']"]);
    let bytes =
        SweepFile::new(filled(swept, "a,b\n1,2").unwrap(), Shard::WHOLE).unwrap().to_bytes();
    let variants = SweepFile::read(&bytes).unwrap().experiment.variants().unwrap();
    assert_eq!(Vec::from_iter(variants.iter().map(|one| values(one, "demand"))), [[1.0], [2.0]]);
    assert_ne!(variants[0].batch_key(), variants[1].batch_key());
}
