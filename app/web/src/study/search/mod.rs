//! Chooses what a search may change, and how hard it tries.

mod results;

use leptos::prelude::*;
use rollick_core::client::Job;
use rollick_core::experiment::sweep::short_value;
use rollick_core::search::{Effort, Knob, Search};
use rollick_core::{Experiment, Result};

use super::controls::{entry, fault, number, remove_button, whole};
use super::progress::{Size, job_fault, starter};
use super::settings::{name_of, picker, suggestion};
use crate::state::Settings;
use crate::study::state::{Row, Study};
use crate::ui::explained;

/// Each with its caption and label, in the order of `Effort`.
const EFFORTS: [(&str, &str); 4] = [
    ("population", "Population"),
    ("generations", "Generations"),
    ("seeds each", "Seeds each"),
    ("fresh seeds", "Fresh seeds"),
];

#[derive(Clone, Copy)]
pub(super) struct Form {
    rows: RwSignal<Vec<Row>>,
    effort: RwSignal<[String; 4]>,
}

impl Form {
    /// It begins with every weight, and again whenever the reward has other terms.
    pub(super) fn new() -> Self {
        let settings = Settings::get();
        let Effort { population, generations, seeds, final_seeds } = Effort::USUAL;
        let effort = [population, generations, seeds, final_seeds].map(|count| count.to_string());
        let form = Self { rows: RwSignal::default(), effort: RwSignal::new(effort) };
        let keys = Memo::new(move |_| Knob::keys(&settings.experiment.read()));
        Effect::new(move || {
            let (keys, experiment) = (keys.read(), settings.experiment.read_untracked());
            let weights = keys.iter().filter(|key| key.starts_with("reward."));
            form.rows.set(weights.map(|key| suggestion(&experiment, key)).collect());
        });
        form
    }

    fn search(self, experiment: &Experiment) -> Result<Search> {
        let knob = |row: &Row| {
            Knob::new(experiment, &row.key, Some([number(&row.from)?, number(&row.to)?]))
        };
        let knobs = self.rows.read().iter().map(knob).collect::<Result<_>>()?;
        let count = |at: usize| whole(&self.effort.read()[at]);
        let (population, generations) = (count(0)?, count(1)?);
        let effort = Effort { population, generations, seeds: count(2)?, final_seeds: count(3)? };
        Search::new(experiment, knobs, effort)
    }
}

pub(super) fn part(form: Form) -> AnyView {
    let (settings, study) = (Settings::get(), Study::get());
    let keys =
        Memo::new(move |_| Vec::from_iter(form.rows.read().iter().map(|row| row.key.clone())));
    let offered = Memo::new(move |_| {
        let mut offered = Knob::keys(&settings.experiment.read());
        offered.retain(|key| !keys.read().contains(key));
        offered
    });
    let add = Callback::new(move |key: String| {
        form.rows.write().push(suggestion(&settings.experiment.read_untracked(), &key))
    });
    let effort = move |at: usize| {
        let ((caption, label), value) = (EFFORTS[at], move || form.effort.read()[at].clone());
        entry(caption, label.into(), value, move |text| form.effort.write()[at] = text)
    };
    let planned = Memo::new(move |_| {
        let experiment = settings.experiment.read();
        let runs = form.search(&experiment)?.effort.runs();
        let each = experiment.updates() * experiment.steps_per_update();
        Result::Ok(Size { runs: runs as u32, steps: runs as f64 * each as f64 })
    });
    let start = Callback::new(move |()| {
        if let Ok(search) = untrack(|| form.search(&settings.experiment.read())) {
            study.start_search(search);
        }
    });
    let has_begun = Memo::new(move |_| study.with_search(|_| ()).is_some());

    view! {
        <For each=move || keys.get() key=String::clone children=move |key| row(form, key) />
        <div class="bar bar-start">{picker(offered, add)}</div>
        <div class="bar bar-start">{[0, 1, 2, 3].map(effort)}</div>
        {starter("Run the search", Memo::new(move |_| planned.get().ok()), Signal::derive(move || !has_begun.get()), start)}
        {fault(Signal::derive(move || planned.get().err()))}
        {job_fault(Job::Search)}
        {move || has_begun.get().then(results::results)}
    }
    .into_any()
}

fn row(form: Form, key: String) -> AnyView {
    let (settings, name, key) = (Settings::get(), name_of(&key), StoredValue::new(key));
    let is_own = move |row: &Row| row.key == *key.read_value();
    let field = |caption: &'static str, text: fn(&mut Row) -> &mut String| {
        let row = move || form.rows.get().into_iter().find(is_own).unwrap_or_default();
        let commit = move |typed: String| {
            let mut rows = form.rows.write();
            rows.iter_mut().filter(|row| is_own(row)).for_each(|row| text(row).clone_from(&typed));
        };
        entry(caption, format!("{name}: {caption}"), move || text(&mut row()).clone(), commit)
    };
    let now = move || settings.experiment.read().get(&key.read_value());
    let now = move || now().map(|value| format!("now {}", short_value(&value)));

    view! {
        <div class="study-row">
            <h3>{explained(&name)}</h3>
            {field("from", |row| &mut row.from)}
            {field("to", |row| &mut row.to)}
            <span class="grows muted figures">{now}</span>
            {remove_button(&name, move || form.rows.write().retain(|row| !is_own(row)))}
        </div>
    }
    .into_any()
}
