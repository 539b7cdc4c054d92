//! From what a user says of a file's columns, to the experiments that could learn from it.

use rollick_core::dataset::{Dataset, Preview};
use rollick_core::experiment::{Data, LearnerKind, Outside};
use rollick_core::message::{Exported, Prospect};
use rollick_core::spreadsheet::{Spreadsheet, head_of};
use rollick_core::{Error, Experiment, Plan, Result, Table, Value};

/// The keys of `[data]` that name one column, and those that name several.
const SINGLES: [&str; 5] = ["episode", "step", "reward", "terminated", "truncated"];
const LISTS: [&str; 3] = ["observations", "next_observations", "actions"];

pub(crate) fn columns(
    open: &Experiment,
    data: Data,
    choices: &[(String, String)],
    csv: &[u8],
) -> Result<Exported> {
    let head = head_of(&mut &csv[..]).expect("memory can be read");
    let mut preview = Preview::of(&Spreadsheet::read(&data.file, &head)?);
    let guesses = preview.keys.clone();
    let table = Table::try_from(&data).expect("it is a table");
    mark_named(&mut preview, &table);
    let mut overrides = Vec::new();
    for (name, value) in choices {
        match name.parse().ok().and_then(|place: usize| preview.keys.get_mut(place)) {
            Some(key) => key.clone_from(value),
            None => overrides.push(format!("data.{name}={value}").parse()?),
        }
    }
    let prospect = mapped(table, &preview, &guesses)
        .and_then(|data| prospect(open, data.changed(&overrides)?, csv));
    Ok(Exported::Columns(preview, prospect.map_err(reworded)))
}

/// A key that names its columns takes the place of what their names suggest.
fn mark_named(preview: &mut Preview, data: &Table) {
    for key in SINGLES.into_iter().chain(LISTS) {
        let all = data[key].as_array().map_or(std::slice::from_ref(&data[key]), Vec::as_slice);
        let named = Vec::from_iter(all.iter().filter_map(Value::as_str));
        let is_named = |header: &String| named.contains(&header.as_str());
        if !preview.headers.iter().any(is_named) {
            continue;
        }
        for (header, marked) in preview.headers.iter().zip(&mut preview.keys) {
            if is_named(header) {
                *marked = key.into();
            } else if marked == key {
                marked.clear();
            }
        }
    }
}

fn mapped(mut data: Table, preview: &Preview, guesses: &[String]) -> Result<Data> {
    let marked = |keys: &[String], key: &str| {
        let columns = preview.headers.iter().zip(keys).filter(|(_, marked)| *marked == key);
        Vec::from_iter(columns.map(|(header, _)| header.clone()))
    };
    for key in SINGLES {
        data[key] = match &marked(&preview.keys, key)[..] {
            [] => "".into(),
            [only] => only.as_str().into(),
            [first, second, ..] => {
                let message = format!("`{first}` and `{second}` are both marked as “{key}”");
                return Err(Error::new(message).with_help("only one column can be"));
            }
        };
    }
    for key in LISTS {
        let mut headers = marked(&preview.keys, key);
        // Left to the usual names, a next value is paired by its name and not by its place.
        if headers == marked(guesses, key) && headers.iter().all(|it| has_prefix(it, key)) {
            headers.clear();
        }
        data[key] = headers.into();
    }
    data["sha256"] = "".into();
    Ok(data.try_into().expect("each value has its setting's type"))
}

/// Whether a header is as in `observation:NAME`, for a key such as `observations`.
fn has_prefix(header: &str, key: &str) -> bool {
    header.split_once(':').is_some_and(|(prefix, _)| key.strip_suffix('s') == Some(prefix))
}

fn prospect(open: &Experiment, data: Data, csv: &[u8]) -> Result<Prospect> {
    let log = Dataset::read(&data, csv)?;
    let alone = Plan::new(alone(open, &data, &log)?)?;
    let sentences = log.summary(&alone, &log.bind_for_training(&alone)?).sentences;
    let mut experiments = vec![Ok(alone.experiment.to_toml())];
    if !open.environment().logged {
        experiments.push(in_world(open, data, &log).map(|experiment| experiment.to_toml()));
    }
    Ok(Prospect { sha256: log.sha256, sentences, experiments })
}

/// Another reading of the open experiment's file keeps its reward and its learner, if those still fit.
fn alone(open: &Experiment, data: &Data, log: &Dataset) -> Result<Experiment> {
    let source = |_: Outside| Ok(log.environment(data.file_name()));
    let parse = |text: String| Experiment::parse_saved(&text, &[], Some(&source))?.with_log(log);
    let is_same_file = open.environment().logged && open.data.file_name() == data.file;
    let kept = is_same_file.then(|| Experiment { data: data.clone(), ..afresh(open) }.to_toml());
    kept.and_then(|text| parse(text).ok()).map(Ok).unwrap_or_else(|| {
        let data = Value::try_from(data).expect("it is a table");
        parse(Table::from_iter([("data".into(), data)]).to_string())
    })
}

fn in_world(open: &Experiment, data: Data, log: &Dataset) -> Result<Experiment> {
    let mut experiment = afresh(open);
    if !experiment.learner.kind.takes_log() {
        let offline = LearnerKind::ALL.into_iter().find(|kind| kind.is_offline());
        experiment = experiment.with_learner(offline.expect("the list has one").name())?;
    }
    let plan = Plan::new(Experiment { data, ..experiment }.with_log(log)?)?;
    log.bind_for_training(&plan)?;
    Ok(plan.experiment)
}

/// What a run starts from is not carried over, since text cannot hold it.
fn afresh(open: &Experiment) -> Experiment {
    Experiment { start: Default::default(), teaching: Default::default(), ..open.unswept() }
}

/// The reader's help names settings, where this user has menus.
fn reworded(error: Error) -> Error {
    match error.key.last().map(String::as_str) {
        Some("observations" | "actions") if error.message.contains("say which") => {
            Error::new("say which columns were observed, and which hold the action")
        }
        Some("terminated") if error.message.contains("time limit") => error.with_help(
            "mark it as “terminated” if nothing more could be earned, or else as “truncated”",
        ),
        _ => error,
    }
}
