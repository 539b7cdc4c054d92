//! The settings and values of a sweep.

use leptos::prelude::*;
use rollick_core::compare::FEWEST_RUNS;
use rollick_core::experiment::sweep::{WITHOUT, short_value};
use rollick_core::number::counted;
use rollick_core::{Experiment, Value};

use crate::state::Settings;
use crate::study::controls::{entry, fault, help, remove_button};
use crate::study::progress::{Size, starter};
use crate::study::settings::{doc_of, name_of, picker, suggestion, sweepable};
use crate::study::state::{Row, Spacing, Study, SweepForm};
use crate::ui::{explained, menu};

const SPACINGS: [(Spacing, &str); 6] = [
    (Spacing::List, "List"),
    (Spacing::Even, "Linear range"),
    (Spacing::Log, "Log range"),
    (Spacing::Random, "Random"),
    (Spacing::RandomLog, "Random, log"),
    (Spacing::Paired, "Paired list"),
];
/// Of a range's values.
const MOST_SHOWN: usize = 12;

pub(super) fn form() -> AnyView {
    let (settings, sweep, study) = (Settings::get(), SweepForm::get(), Study::get());
    let keys = Memo::new(move |_| {
        Vec::from_iter(sweep.draft.read().rows.iter().map(|row| row.key.clone()))
    });
    let offered = Memo::new(move |_| {
        let mut offered = sweepable(&settings.experiment.read());
        offered.retain(|key| !keys.read().contains(key));
        offered
    });
    let add = Callback::new(move |key: String| {
        let row = suggestion(&settings.experiment.read_untracked(), &key);
        sweep.edit(|draft| draft.rows.push(row));
    });
    let ablate = move |_| {
        let row = Row { key: WITHOUT.into(), list: Row::EVERY_TERM.into(), ..Row::default() };
        sweep.edit(|draft| {
            draft.rows.retain(|row| row.key != WITHOUT);
            draft.rows.push(row);
        });
    };
    let seeds = move || sweep.draft.read().seeds_for(&settings.experiment.read());
    let set_seeds = move |seeds| sweep.edit(|draft| draft.seeds = Some(seeds));
    let size = Memo::new(move |_| sweep.planned.read().as_ref().ok().map(size_of));
    let too_few = move || {
        let seeds = sweep.planned.read().as_ref().ok()?.seeds as usize;
        let text = format!(
            "With fewer than {FEWEST_RUNS} seeds, luck cannot be told from a real difference."
        );
        (seeds < FEWEST_RUNS).then(|| help(&text))
    };
    let edits = move || {
        let count = Some(sweep.draft.read().edits.len()).filter(|count| *count > 0)?;
        let remove = remove_button("the edits", move || sweep.edit(|draft| draft.edits.clear()));
        let text =
            format!("Every run makes the {} that this sweep came with.", counted(count, "edit"));
        Some(fixed_row("edits", text.into(), remove))
    };
    let is_wanted =
        Signal::derive(move || !keys.read().is_empty() && study.sweep.results.read().is_none());

    view! {
        <For each=move || keys.get() key=String::clone children=row />
        {edits}
        <div class="bar bar-start">
            {picker(offered, add)}
            <button class="small" title="Leave out each term of the reward in turn" on:click=ablate>"Add an ablation"</button>
            {entry("seeds", "Seeds of each variant".into(), seeds, set_seeds)}
        </div>
        {starter("Run the sweep", size, is_wanted, Callback::new(move |()| study.start_sweep()))}
        {fault(Signal::derive(move || sweep.planned.read().as_ref().err().cloned()))}
        {too_few}
    }
    .into_any()
}

fn size_of(experiment: &Experiment) -> Size {
    let budget = |of: &Experiment| (of.updates() * of.steps_per_update()) as i64;
    let swept = |key: &str| experiment.sweep.get(key).and_then(Value::as_array);
    let of_learner =
        |kind: &Value| Some(budget(&experiment.with("learner.kind", kind.clone()).ok()?));
    let budgets: Vec<_> = match (swept("steps"), swept("learner.kind")) {
        (Some(steps), _) => steps.iter().filter_map(Value::as_integer).collect(),
        (_, Some(kinds)) => {
            kinds.iter().map(|kind| of_learner(kind).unwrap_or(budget(experiment))).collect()
        }
        _ => vec![budget(experiment)],
    };
    let each = budgets.iter().sum::<i64>() as f64 / budgets.len() as f64;
    Size { runs: experiment.run_count(), steps: f64::from(experiment.run_count()) * each }
}

fn fixed_row(title: &str, text: Signal<String>, remove: AnyView) -> AnyView {
    view! { <div class="study-row"><h3>{explained(title)}</h3> <p class="grows muted">{text}</p> {remove}</div> }.into_any()
}

fn row(key: String) -> AnyView {
    let (sweep, name, doc) = (SweepForm::get(), name_of(&key), doc_of(&key));
    let key = StoredValue::new(key);
    let is_own = move |row: &Row| row.key == *key.read_value();
    let row = Memo::new(move |_| {
        sweep.draft.read().rows.iter().find(|row| is_own(row)).cloned().unwrap_or_default()
    });
    let change = move |change: &dyn Fn(&mut Row)| {
        sweep.edit(|draft| draft.rows.iter_mut().filter(|row| is_own(row)).for_each(change))
    };
    let remove = remove_button(&name, move || sweep.edit(|it| it.rows.retain(|row| !is_own(row))));
    let values = move || {
        let planned = sweep.planned.read();
        let values = planned.as_ref().ok()?.sweep.get(&*key.read_value())?.as_array()?;
        let shown =
            values.iter().filter(|value| !value.is_bool()).take(MOST_SHOWN).map(short_value);
        Some(Vec::from_iter(shown).join(", ") + if values.len() > MOST_SHOWN { ", …" } else { "" })
    };
    if *key.read_value() == WITHOUT {
        let text = move || {
            format!("The whole reward, and then without each of: {}", values().unwrap_or_default())
        };
        return fixed_row("ablation", Signal::derive(text), remove);
    }

    let title = explained(&name);
    let label = format!("Spacing of {name}");
    let field = move |caption: &'static str, text: fn(&mut Row) -> &mut String| {
        let commit = move |typed: String| change(&|row| text(row).clone_from(&typed));
        entry(caption, format!("{name}: {caption}"), move || text(&mut row.get()).clone(), commit)
    };
    let is_list = Memo::new(move |_| row.read().is_list());
    let fields = move || match is_list.get() {
        true => vec![field("values", |row| &mut row.list)],
        false => vec![
            field("from", |row| &mut row.from),
            field("to", |row| &mut row.to),
            field("count", |row| &mut row.count),
        ],
    };
    let choose = move |spacing| change(&|row| row.spacing = spacing);
    let note = move || {
        if let Ok(Some(remark)) = row.read().check_commas() {
            return remark;
        }
        match row.read().spacing {
        Spacing::List => doc.clone(),
        Spacing::Paired => "Its values go with those of other paired or random settings: first with first, and so on.".into(),
        _ => values().unwrap_or_default(),
    }
    };

    view! {
        <div class="study-row">
            <h3>{title}</h3>
            {menu(&label, SPACINGS, move || row.read().spacing, choose)}
            {fields}
            {remove}
            {move || help(&note())}
        </div>
    }
    .into_any()
}
